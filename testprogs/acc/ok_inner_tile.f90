! The shape of the centre's matrix product: a tiled inner loop, swapin and tilemask.
program inner_tile
  implicit none
  integer, parameter :: n = 99
  integer(8) :: a(n, n), b(n, n), c(n, n)
  integer :: i, j, k
  do j = 1, n
    do i = 1, n
      a(i, j) = i + 2 * j
      b(i, j) = i - j
    end do
  end do
  !$acc parallel loop copyin(b) copyout(c) swapin(a(dimension order:2,1))
  do j = 1, n
    !$acc loop tile(2) annotate(tilemask(c))
    do i = 1, n
      c(i, j) = 0
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
  print *, c(1, 1), c(n, 2), sum(c)
end program
