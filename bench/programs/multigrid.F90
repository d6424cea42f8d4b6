! Two-grid cycles for Poisson's equation on a square of side N, which is even.
module grids
  implicit none
contains
  subroutine smooth(n, u, f, h2)
    integer, intent(in) :: n
    real(8), intent(inout) :: u(0:n, 0:n)
    real(8), intent(in) :: f(0:n, 0:n), h2
    integer :: colour, i, j
    do colour = 0, 1
      !$omp parallel do private(i)
      !$acc parallel loop
      do j = 1, n - 1
        do i = 1 + mod(j + colour, 2), n - 1, 2
          u(i, j) = 0.25d0 * (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1) + h2 * f(i, j))
        end do
      end do
    end do
  end subroutine
end module

program multigrid
  use grids
  implicit none
  real(8), allocatable :: u(:,:), f(:,:), error(:,:), defect(:,:)
  integer :: round, sweep, i, j
  allocate(u(0:N, 0:N), f(0:N, 0:N), error(0:N/2, 0:N/2), defect(0:N/2, 0:N/2))
  u = 0; f = 1; defect = 0
  do round = 1, 8
    call smooth(N, u, f, 1d0)
    !$omp parallel do private(i)
    !$acc parallel loop
    do j = 1, N/2 - 1
      do i = 1, N/2 - 1
        defect(i, j) = 0.5d0 * (f(2*i, 2*j) - 4 * u(2*i, 2*j) + u(2*i-1, 2*j) + u(2*i+1, 2*j) + u(2*i, 2*j-1) + u(2*i, 2*j+1))
      end do
    end do
    error = 0
    do sweep = 1, 4
      call smooth(N/2, error, defect, 4d0)
    end do
    !$omp parallel do private(i)
    !$acc parallel loop
    do j = 1, N - 1
      do i = 1, N - 1
        u(i, j) = u(i, j) + 0.25d0 * (error(i/2, j/2) + error((i+1)/2, j/2) + error(i/2, (j+1)/2) + error((i+1)/2, (j+1)/2))
      end do
    end do
  end do
  print '(es16.8)', sum(u)
end program
