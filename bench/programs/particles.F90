! N particles of a derived type, each pushed by the field around it.
program particles
  implicit none
  integer, parameter :: cells = 256
  type particle
    real(8) :: x, y, u, v
  end type
  type(particle), allocatable :: p(:)
  real(8) :: field(0:cells, 0:cells), a, b, force
  integer :: i, j, k, step
  allocate(p(N))
  field = reshape([(mod(k, 7) - 3, k = 1, size(field))], shape(field))
  do k = 1, N
    p(k) = particle(mod(k, 251) + 0.25d0, mod(k, 241) + 0.5d0, 0.3d0, -0.2d0)
  end do
  do step = 1, 20
    !$omp parallel do private(i, j, a, b, force)
    !$acc parallel loop
    do k = 1, N
      i = int(p(k)%x); a = p(k)%x - i
      j = int(p(k)%y); b = p(k)%y - j
      force = (1-a) * ((1-b) * field(i,j) + b * field(i,j+1)) + a * ((1-b) * field(i+1,j) + b * field(i+1,j+1))
      p(k)%u = p(k)%u + 0.01d0 * force
      p(k)%v = p(k)%v - 0.01d0 * force
      p(k)%x = modulo(p(k)%x + p(k)%u, dble(cells))
      p(k)%y = modulo(p(k)%y + p(k)%v, dble(cells))
    end do
  end do
  print '(es16.8)', sum(p%u**2 + p%v**2)
end program
