subroutine set(x, y)
  real(8) x, y
  if (x < 0) x = y
end

real function half(x)
  real(8) x
  half = x / 2
end
