! Vertical mixing in N x N columns of an ocean, with module arrays, a varying depth and a test that stops on bad data.
module state
  implicit none
  integer, parameter :: levels = 40
  integer :: nx, ny
  real(8), allocatable :: temp(:,:,:), salt(:,:,:), dz(:)
  integer, allocatable :: bottom(:,:)
  real(8) :: dt = 600
contains
  elemental real(8) function density(t, s)
    !$acc routine seq
    real(8), intent(in) :: t, s
    density = 999.8d0 + t * (0.068d0 + t * (-9.1d-3 + 1d-4 * t)) + s * (0.82d0 - 4d-3 * t) - 5.7d-3 * s * sqrt(s)
  end function

  subroutine diffuse(wet, kappa, x)
    !$acc routine seq
    integer, intent(in) :: wet
    real(8), intent(in) :: kappa(0:wet)
    real(8), intent(inout) :: x(:)
    real(8) :: upper(wet), pivot
    integer :: k
    pivot = dz(1) + kappa(1)
    x(1) = dz(1) * x(1) / pivot
    do k = 2, wet
      upper(k) = -kappa(k-1) / pivot
      pivot = dz(k) + kappa(k-1) + kappa(k) + kappa(k-1) * upper(k)
      if (pivot <= 0) stop 'the matrix is singular'
      x(k) = (dz(k) * x(k) + kappa(k-1) * x(k-1)) / pivot
    end do
    do k = wet - 1, 1, -1
      x(k) = x(k) - upper(k+1) * x(k+1)
    end do
  end subroutine

  subroutine mix
    real(8) :: rho(levels), kappa(0:levels)
    integer :: i, j, k, wet
    !$omp parallel do private(i, k, wet, rho, kappa)
    !$acc parallel loop private(rho, kappa)
    do j = 1, ny
      do i = 1, nx
        wet = bottom(i, j)
        if (wet < 2) cycle
        rho(:wet) = density(temp(i, j, :wet), salt(i, j, :wet))
        kappa = 0
        do k = 1, wet - 1
          kappa(k) = dt * merge(0.1d0, 1d-4, rho(k) > rho(k+1)) * 2 / (dz(k) + dz(k+1))
        end do
        call diffuse(wet, kappa, temp(i, j, :))
        call diffuse(wet, kappa, salt(i, j, :))
      end do
    end do
  end subroutine
end module

program ocean
  use state
  implicit none
  integer :: i, j, k, step
  nx = N; ny = N
  allocate(temp(nx, ny, levels), salt(nx, ny, levels), dz(levels), bottom(nx, ny))
  do k = 1, levels
    dz(k) = 10 + 2 * k
    do j = 1, ny
      do i = 1, nx
        temp(i, j, k) = 20 - 0.4d0 * k + mod(i + j * k, 3)
        salt(i, j, k) = 35 + 0.01d0 * mod(i * k + j, 7)
        bottom(i, j) = min(mod(i + 3 * j, 53), levels)
      end do
    end do
  end do
  do step = 1, 12
    call mix
  end do
  print '(es18.10)', sum(temp * salt)
end program
