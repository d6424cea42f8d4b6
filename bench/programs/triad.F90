! The STREAM triad on N elements, through LDM in tiles.
program triad
  implicit none
  real(8), allocatable :: a(:), b(:), c(:)
  real(8) :: s
  integer :: i, step
  allocate(a(N), b(N), c(N))
  do i = 1, N
    b(i) = mod(i, 100)
    c(i) = 0.5d0
  end do
  do step = 1, 60
    s = step
    !$omp parallel do
    !$acc parallel loop tile(1024) copyin(b, c) copyout(a)
    do i = 1, N
      a(i) = b(i) + s * c(i)
    end do
  end do
  print '(es16.8)', sum(a)
end program
