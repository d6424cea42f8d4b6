! A dam breaks on N x N cells of shallow water, with Rusanov fluxes and a time step from the fastest wave.
module water
  implicit none
  real(8), parameter :: gravity = 9.81d0
contains
  pure function flux(left, right, along) result(f)
    !$acc routine seq
    real(8), intent(in) :: left(3), right(3)
    integer, intent(in) :: along
    real(8) :: f(3), u_left, u_right, fastest
    u_left = left(along) / left(1)
    u_right = right(along) / right(1)
    fastest = max(abs(u_left) + sqrt(gravity * left(1)), abs(u_right) + sqrt(gravity * right(1)))
    f = (u_left * left + u_right * right - fastest * (right - left)) / 2
    f(along) = f(along) + gravity * (left(1)**2 + right(1)**2) / 4
  end function
end module

program shallow
  use water
  implicit none
  real(8), allocatable :: q(:,:,:), east(:,:,:), north(:,:,:)
  real(8) :: fastest, ratio
  integer :: i, j, step
  allocate(q(3, 0:N+1, 0:N+1), east(3, 0:N, 0:N), north(3, 0:N, 0:N))
  q = 0
  q(1, :, :) = 1
  q(1, N/4:N/2, N/3:N/2) = 3
  do step = 1, 20
    fastest = 0
    !$omp parallel do reduction(max:fastest)
    !$acc parallel loop reduction(max:fastest)
    do j = 0, N
      do i = 0, N
        east(:, i, j) = flux(q(:, i, j), q(:, i+1, j), 2)
        north(:, i, j) = flux(q(:, i, j), q(:, i, j+1), 3)
        fastest = max(fastest, maxval(abs(q(2:3, i, j))) / q(1, i, j) + sqrt(gravity * q(1, i, j)))
      end do
    end do
    ratio = 0.4d0 / fastest
    !$omp parallel do
    !$acc parallel loop
    do j = 1, N
      do i = 1, N
        q(:, i, j) = q(:, i, j) - ratio * (east(:, i, j) - east(:, i-1, j) + north(:, i, j) - north(:, i, j-1))
      end do
    end do
  end do
  print '(es18.10)', sum(q**2)
end program
