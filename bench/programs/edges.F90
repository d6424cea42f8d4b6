! Fluxes along the edges of a mesh of N nodes, in colours whose edges share no node.
program edges
  implicit none
  integer, parameter :: colours = 4
  integer, allocatable :: ends(:,:,:)
  real(8), allocatable :: q(:,:), change(:,:)
  real(8) :: flux
  integer :: colour, e, a, b, m, step
  allocate(ends(2, N/2, colours), q(3, N), change(3, N))
  do colour = 1, colours
    do e = 1, N/2
      ends(:, e, colour) = [2*e - 1, 2 * (1 + mod(e + 50 * colour**2, N/2))]
    end do
  end do
  do a = 1, N
    q(:, a) = mod(a * [1, 2, 3], 11)
  end do
  do step = 1, 10
    change = 0
    do colour = 1, colours
      !$omp parallel do private(a, b, m, flux)
      !$acc parallel loop
      do e = 1, N/2
        a = ends(1, e, colour); b = ends(2, e, colour)
        do m = 1, 3
          flux = 0.05d0 * (q(m, b) - q(m, a))
          change(m, a) = change(m, a) + flux
          change(m, b) = change(m, b) - flux
        end do
      end do
    end do
    q = q + change
  end do
  print '(es16.8)', sum(q*q)
end program
