! Conjugate gradients for a pressure on N x N x N points, with coefficients that vary and a mask of solid cells.
program pressure
  implicit none
  real(8), allocatable, dimension(:,:,:) :: x, r, p, q, porosity
  logical, allocatable :: fluid(:,:,:)
  real(8) :: square, last, curvature, alpha
  integer :: i, j, k, step
  allocate(x(N, N, N), r(N, N, N), q(N, N, N), fluid(N, N, N))
  allocate(p(0:N+1, 0:N+1, 0:N+1), porosity(0:N+1, 0:N+1, 0:N+1))
  x = 0; p = 0; porosity = 1
  do concurrent (i = 1:N, j = 1:N, k = 1:N)
    fluid(i, j, k) = mod(i * j + k, 17) /= 0
    porosity(i, j, k) = 1 + mod(i + j + k, 3)
    r(i, j, k) = merge(mod(i + 2 * k, 5) - 2, 0, fluid(i, j, k))
  end do
  square = sum(r**2)
  last = square
  do step = 1, 30
    call direct(square / last)
    alpha = square / curvature
    last = square
    square = 0
    !$omp parallel do collapse(2) private(i) reduction(+:square)
    !$acc parallel loop collapse(2) reduction(+:square)
    do k = 1, N
      do j = 1, N
        do i = 1, N
          x(i, j, k) = x(i, j, k) + alpha * p(i, j, k)
          r(i, j, k) = r(i, j, k) - alpha * q(i, j, k)
          square = square + r(i, j, k)**2
        end do
      end do
    end do
  end do
  print '(es14.6)', sum(x**2)
contains
  subroutine direct(beta)
    real(8), intent(in) :: beta
    real(8) :: own, total
    integer :: i, j, k, d
    !$omp parallel do
    !$acc parallel loop
    do k = 1, N
      p(1:N, 1:N, k) = r(:, :, k) + beta * p(1:N, 1:N, k)
    end do
    total = 0
    !$omp parallel do collapse(2) private(i, d, own) reduction(+:total)
    !$acc parallel loop collapse(2) reduction(+:total)
    do k = 1, N
      do j = 1, N
        do i = 1, N
          q(i, j, k) = 0
          if (.not. fluid(i, j, k)) cycle
          own = porosity(i, j, k)
          do d = -1, 1, 2
            q(i, j, k) = q(i, j, k) + (own + porosity(i+d, j, k)) * (p(i, j, k) - p(i+d, j, k)) &
                       + (own + porosity(i, j+d, k)) * (p(i, j, k) - p(i, j+d, k)) &
                       + (own + porosity(i, j, k+d)) * (p(i, j, k) - p(i, j, k+d))
          end do
          total = total + p(i, j, k) * q(i, j, k)
        end do
      end do
    end do
    curvature = total
  end subroutine
end program
