! Preconditioned conjugate gradients for implicit heat conduction on a square of side N.
module solver
  implicit none
  real(8), allocatable :: kx(:,:), ky(:,:), diagonal(:,:)
contains
  real(8) function dot(a, b)
    real(8), intent(in) :: a(0:, 0:), b(0:, 0:)
    real(8) :: total
    integer :: i, j
    total = 0
    !$omp parallel do private(i) reduction(+:total)
    !$acc parallel loop reduction(+:total)
    do j = 1, N
      do i = 1, N
        total = total + a(i, j) * b(i, j)
      end do
    end do
    dot = total
  end function

  subroutine apply(p, w)
    real(8), intent(in) :: p(0:, 0:)
    real(8), intent(inout) :: w(0:, 0:)
    integer :: i, j
    !$omp parallel do private(i)
    !$acc parallel loop
    do j = 1, N
      do i = 1, N
        w(i, j) = diagonal(i, j) * p(i, j) - kx(i, j) * p(i-1, j) - kx(i+1, j) * p(i+1, j) &
                                           - ky(i, j) * p(i, j-1) - ky(i, j+1) * p(i, j+1)
      end do
    end do
  end subroutine

  subroutine solve(u, r)
    real(8), intent(inout) :: u(0:, 0:), r(0:, 0:)
    real(8), allocatable :: p(:,:), w(:,:)
    real(8) :: alpha, beta, old, new
    integer :: i, j, iteration
    allocate(p(0:N+1, 0:N+1), w(0:N+1, 0:N+1))
    p = 0
    w = 0
    p(1:N, 1:N) = r(1:N, 1:N) / diagonal
    old = dot(r, p)
    do iteration = 1, 50
      call apply(p, w)
      alpha = old / dot(p, w)
      new = 0
      !$omp parallel do private(i) reduction(+:new)
      !$acc parallel loop reduction(+:new)
      do j = 1, N
        do i = 1, N
          u(i, j) = u(i, j) + alpha * p(i, j)
          r(i, j) = r(i, j) - alpha * w(i, j)
          new = new + r(i, j)**2 / diagonal(i, j)
        end do
      end do
      if (new < 1d-20) exit
      beta = new / old
      old = new
      !$omp parallel do private(i)
      !$acc parallel loop
      do j = 1, N
        do i = 1, N
          p(i, j) = r(i, j) / diagonal(i, j) + beta * p(i, j)
        end do
      end do
    end do
  end subroutine
end module

program gradients
  use solver
  implicit none
  real(8), allocatable :: u(:,:), heat(:,:)
  integer :: i, j
  allocate(kx(N+1, N+1), ky(N+1, N+1), diagonal(N, N), u(0:N+1, 0:N+1), heat(0:N+1, 0:N+1))
  u = 0
  heat = 0
  do j = 1, N + 1
    do i = 1, N + 1
      kx(i, j) = 20 + mod(i + 2 * j, 7)
      ky(i, j) = 20 + mod(3 * i + j, 5)
      heat(i, j) = mod(i / 16 + j / 16, 3)
    end do
  end do
  diagonal = 1 + kx(1:N, 1:N) + kx(2:N+1, 1:N) + ky(1:N, 1:N) + ky(1:N, 2:N+1)
  call solve(u, heat)
  print '(es18.10)', dot(u, u)
end program
