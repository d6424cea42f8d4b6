! Forces among N bodies, with a function call for each pair.
module gravity
  implicit none
contains
  real(8) function pull(dx, dy, dz, mass)
    !$acc routine
    real(8), intent(in) :: dx, dy, dz, mass
    real(8) :: r2
    r2 = dx*dx + dy*dy + dz*dz + 0.01d0
    pull = mass / (r2 * sqrt(r2))
  end function
end module

program nbody
  use gravity
  implicit none
  real(8) :: p(3,N), v(3,N), mass(N), dx, dy, dz, ax, ay, az, f
  integer :: i, j, step
  do i = 1, N
    p(:,i) = [mod(i, 17), mod(i, 19), mod(i, 23)] * 1d0
    v(:,i) = 0
    mass(i) = 1 + mod(i, 3)
  end do
  do step = 1, 4
    !$omp parallel do private(dx, dy, dz, ax, ay, az, f)
    !$acc parallel loop copy(v)
    do i = 1, N
      ax = 0; ay = 0; az = 0
      do j = 1, N
        dx = p(1,j) - p(1,i); dy = p(2,j) - p(2,i); dz = p(3,j) - p(3,i)
        f = pull(dx, dy, dz, mass(j))
        ax = ax + f*dx; ay = ay + f*dy; az = az + f*dz
      end do
      v(1,i) = v(1,i) + 1d-3*ax; v(2,i) = v(2,i) + 1d-3*ay; v(3,i) = v(3,i) + 1d-3*az
    end do
    p = p + 1d-3*v
  end do
  print '(es16.8)', sum(v*v)
end program
