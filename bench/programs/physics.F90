! Convection, condensation and radiation in N columns of an atmosphere.
module moist
  implicit none
  integer, parameter :: levels = 32
  real(8), parameter :: latent = 2.5d6, cp = 1004d0, rv = 461d0
  type column
    real(8) :: p(levels), t(levels), q(levels), cloud(levels)
    real(8) :: rain
    integer :: top
  end type
contains
  pure real(8) function saturation(t, p)
    !$acc routine seq
    real(8), intent(in) :: t, p
    saturation = 0.622d0 * 611.2d0 * exp(17.67d0 * (t - 273.15d0) / (t - 29.65d0)) / p
  end function

  subroutine convect(c)
    !$acc routine seq
    type(column), intent(inout) :: c
    real(8) :: parcel, moved
    integer :: k
    parcel = c%t(1) + 2
    c%top = 1
    do k = 2, levels
      parcel = parcel - 2.9d0 + 60 * saturation(parcel, c%p(k))
      if (parcel < c%t(k)) exit
      moved = 0.02d0 * (c%q(k-1) - c%q(k))
      c%q(k-1) = c%q(k-1) - moved
      c%q(k) = c%q(k) + moved
      c%top = k
    end do
  end subroutine

  subroutine condense(c)
    !$acc routine seq
    type(column), intent(inout) :: c
    real(8) :: qs, change, fall
    integer :: k, round
    do k = levels, 1, -1
      do round = 1, 5
        qs = saturation(c%t(k), c%p(k))
        change = max((c%q(k) - qs) / (1 + latent**2 * qs / (cp * rv * c%t(k)**2)), -c%cloud(k))
        if (abs(change) < 1d-8) exit
        c%q(k) = c%q(k) - change
        c%cloud(k) = c%cloud(k) + change
        c%t(k) = c%t(k) + latent / cp * change
      end do
      fall = 0.1d0 * max(c%cloud(k) - 1d-4, 0d0)
      c%cloud(k) = c%cloud(k) - fall
      c%rain = c%rain + fall
    end do
  end subroutine

  subroutine radiate(c)
    !$acc routine seq
    type(column), intent(inout) :: c
    real(8) :: up(0:levels), clear
    integer :: k
    up(0) = 5.67d-8 * c%t(1)**4
    do k = 1, levels
      clear = exp(-20 * c%q(k) - 300 * c%cloud(k))
      up(k) = up(k-1) * clear + (1 - clear) * 5.67d-8 * c%t(k)**4
    end do
    c%t = c%t + 2d-3 * (up(0:levels-1) - up(1:levels)) - 0.05d0
  end subroutine
end module

program physics
  use moist
  implicit none
  type(column), allocatable :: air(:)
  integer :: i, k, step
  allocate(air(N))
  do i = 1, N
    do k = 1, levels
      air(i)%p(k) = 1d5 * exp(-0.045d0 * (k - 1))
      air(i)%t(k) = 285 + mod(i, 19) - 2.4d0 * (k - 1)
      air(i)%q(k) = (0.7d0 + 0.05d0 * mod(i + k, 9)) * saturation(air(i)%t(k), air(i)%p(k))
    end do
    air(i)%cloud = 0
    air(i)%rain = 0
  end do
  do step = 1, 12
    !$omp parallel do
    !$acc parallel loop copy(air)
    do i = 1, N
      call convect(air(i))
      call condense(air(i))
      call radiate(air(i))
    end do
  end do
  print '(es18.10)', sum(air%rain * air%top)
end program
