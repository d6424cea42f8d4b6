! The iterations meet only if n is twice an odd number.
subroutine twice_odd(n, a, lo, hi)
  integer hi
  real a(lo:hi,lo:hi)
  !$acc parallel loop ! findings
  do j = 1, n, 2
    do i = 1, j
      a(j-1,2*j) = a(i+1,n) + 1 ! want: error race
    end do
  end do
end

subroutine even_size(n, a)
  real a(n)
  !$acc parallel loop ! findings
  do i = 1, n, 2
    a(i) = a(n-1) + 1 ! want: error race
  end do
end

subroutine red_black(n, a)
  real a(0:n+1)
  !$acc parallel loop ! proved
  do i = 1, n, 2
    a(i) = a(i-1) + a(i+1)
  end do
end
