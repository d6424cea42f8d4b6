! Only CPE code calls this, so it is CPE code too.
subroutine insist(n)
  if (n /= 7) n = 0
end
