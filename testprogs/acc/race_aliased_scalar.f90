! The divisor is an element of the array that is being divided.
program aliased_scalar
  implicit none
  real(8) :: a(100), total
  a = 2
  call divide(100, a, a(1))
  a = 2
  call divide_and_add(100, a, a(90), total)
end program

subroutine divide(n, a, s)
  integer :: n, i
  real(8) :: a(n), s
  !$acc parallel loop
  do i = 1, n
    a(i) = a(i) / s ! want: error race
  end do
end subroutine

subroutine divide_and_add(n, a, s, total)
  integer :: n, i
  real(8) :: a(n), s, total
  total = 0
  !$acc parallel loop reduction(+:total)
  do i = 1, n
    a(i) = a(i) / s ! want: error race
    total = total + a(i)
  end do
end subroutine
