! The dependence stays inside one tile, and so inside LDM.
program in_tile
  implicit none
  integer :: a(0:8), i
  a = 1
  !$acc parallel loop tile(8) copy(a)
  do i = 1, 8
    a(i) = a(i-1) + 1 ! want: error race "a\(1\)"
  end do
end program
