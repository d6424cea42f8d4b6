program upwind
  real(8) :: u(0:1000), old(0:1000)
  integer :: i
  u = [(sin(0.01d0 * i), i = 0, 1000)]
  old = u
  !$acc parallel loop
  do i = 1, 1000
    u(i) = old(i) - 0.5d0 * (old(i) - u(i-1))
  end do
end program
