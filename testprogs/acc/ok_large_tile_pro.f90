! flags: --chip sw26010-pro
program large_tile_pro
  implicit none
  real(8) :: a(512, 100), b(512, 100)
  integer :: j
  a = 1
  !$acc parallel loop tile(16) copyin(a) copyout(b)
  do j = 1, 100
    b(:, j) = a(:, j) + 1
  end do
  print '(f9.1)', sum(b)
end program
