program nan
  implicit none
  real(8) :: rho(64), u(64), e(64), total
  integer :: i, step, never
  rho = 1
  rho(17) = 0
  !$acc parallel loop copyin(rho) copyout(u)
  do i = 1, 64
    u(i) = (rho(i) - 0.5d0 * rho(i)) / rho(i)
  end do
  e = 2 * u
  total = 0
  do i = 1, 64
    total = total + e(i)
  end do
  step = 3
  print *, total
end program
