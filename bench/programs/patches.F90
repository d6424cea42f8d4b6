! Burgers' equation with limited fluxes, on a periodic square of N x N patches with ghost cells.
module fluxes
  implicit none
  integer, parameter :: m = 16
contains
  elemental real(8) function limited(left, right)
    !$acc routine seq
    real(8), intent(in) :: left, right
    limited = 0
    if (left * right > 0) limited = sign(min(2 * abs(left), 2 * abs(right), 0.5d0 * abs(left + right)), left)
  end function

  pure real(8) function face_flux(a, b, c, d)
    !$acc routine seq
    real(8), intent(in) :: a, b, c, d
    real(8) :: left, right
    left = b + 0.5d0 * limited(b - a, c - b)
    right = c - 0.5d0 * limited(c - b, d - c)
    face_flux = 0.25d0 * (left**2 + right**2) - 0.5d0 * max(abs(left), abs(right)) * (right - left)
  end function

  subroutine advance(u, courant)
    !$acc routine seq
    real(8), intent(inout) :: u(-1:m+2, -1:m+2)
    real(8), intent(in) :: courant
    real(8) :: fx(0:m, m), fy(m, 0:m)
    integer :: i, j
    do j = 1, m
      do i = 0, m
        fx(i, j) = face_flux(u(i-1, j), u(i, j), u(i+1, j), u(i+2, j))
      end do
    end do
    do j = 0, m
      do i = 1, m
        fy(i, j) = face_flux(u(i, j-1), u(i, j), u(i, j+1), u(i, j+2))
      end do
    end do
    u(1:m, 1:m) = u(1:m, 1:m) - courant * (fx(1:m, :) - fx(0:m-1, :) + fy(:, 1:m) - fy(:, 0:m-1))
  end subroutine
end module

program patches
  use fluxes
  implicit none
  real(8), allocatable :: u(:,:,:)
  integer, allocatable :: next(:,:)
  integer :: p, x, y, i, j, step
  allocate(u(-1:m+2, -1:m+2, N * N), next(4, N * N))
  u = 0
  do p = 1, N * N
    x = mod(p - 1, N)
    y = (p - 1) / N
    next(:, p) = 1 + [modulo(x - 1, N) + y * N, mod(x + 1, N) + y * N, x + modulo(y - 1, N) * N, x + mod(y + 1, N) * N]
    do j = 1, m
      do i = 1, m
        u(i, j, p) = 0.3d0 + sin(0.11d0 * (x * m + i)) * cos(0.07d0 * (y * m + j))
      end do
    end do
  end do
  do step = 1, 20
    !$omp parallel do private(i, j)
    !$acc parallel loop
    do p = 1, N * N
      do j = 1, m
        do i = 1, 2
          u(i-2, j, p) = u(m+i-2, j, next(1, p))
          u(m+i, j, p) = u(i, j, next(2, p))
          u(j, i-2, p) = u(j, m+i-2, next(3, p))
          u(j, m+i, p) = u(j, i, next(4, p))
        end do
      end do
    end do
    !$omp parallel do
    !$acc parallel loop copy(u)
    do p = 1, N * N
      call advance(u(:, :, p), 0.15d0)
    end do
  end do
  print '(es18.10)', sum(u(1:m, 1:m, :)**2)
end program
