! 1003 is no multiple of the tile, and the array goes on past the loop.
program short_last_tile
  implicit none
  integer :: a(1010), b(1010), i
  a = [(i, i = 1, 1010)]
  b = -1
  !$acc parallel loop tile(8) copyin(a) copyout(b)
  do i = 1, 1003
    b(i) = 2 * a(i)
  end do
  print *, b(1000:1005), sum(b)
end program
