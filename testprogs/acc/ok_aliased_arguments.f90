! One array is passed twice to be read, and two halves of another are passed apart.
program aliased_arguments
  implicit none
  integer :: a(200), i
  a = [(i, i = 1, 200)]
  call combine(100, a(1), a(1), a(101))
  print *, a(100), a(101), a(200)
end program

subroutine combine(n, x, y, z)
  implicit none
  integer :: n, x(n), y(n), z(n), i
  !$acc parallel loop copyin(x, y) copyout(z)
  do i = 1, n
    z(i) = x(i) + y(n + 1 - i)
  end do
end subroutine
