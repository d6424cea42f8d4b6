! The run goes on after the finding, in main memory.
program overflow_tile
  implicit none
  real(8) :: a(512, 100), b(512, 100)
  integer :: i, j
  a = 1
  !$acc parallel loop tile(16) copyin(a) copyout(b) ! want: error ldm-overflow "131072 bytes"
  do j = 1, 100
    do i = 1, 512
      b(i, j) = a(i, j) + 1
    end do
  end do
  print '(f9.1)', sum(b)
end program
