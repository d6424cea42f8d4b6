! The halo of the first and last tile lies outside the array, and is never used.
program halo
  implicit none
  integer, parameter :: n = 300
  real(8) :: x(n), y(n), t
  integer :: i
  x = [(real(mod(i * i, 17), 8), i = 1, n)]
  !$acc parallel loop tile(7) copyin(x) copyout(y)
  do i = 1, n
    t = 2 * x(i)
    if (i > 1) t = t - x(i-1)
    if (i < n - 1) t = t - x(i+2)
    y(i) = t
  end do
  print '(4f10.1)', y(1), y(8), y(n), sum(y)
end program
