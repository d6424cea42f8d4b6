! N time steps of two regions that each do very little.
program regions
  implicit none
  integer, parameter :: cells = 256
  real(8) :: u(0:cells+1), flux(0:cells)
  integer :: i, step
  u = 0
  u(100:140) = 1
  do step = 1, N
    !$omp parallel do
    !$acc parallel loop
    do i = 0, cells
      flux(i) = 0.01d0 * (u(i) - u(i+1)) + 1d-9
    end do
    !$omp parallel do
    !$acc parallel loop
    do i = 1, cells
      u(i) = u(i) + flux(i-1) - flux(i)
    end do
  end do
  print '(es16.8)', sum(u*u)
end program
