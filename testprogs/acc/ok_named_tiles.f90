program named_tiles
  implicit none
  integer :: a(3, 37, 11), b(3, 37, 11), table(3), i, k, e
  a = reshape([(i, i = 1, 3 * 37 * 11)], shape(a))
  table = [2, 3, 5]
  !$acc parallel loop collapse(2) tile(e:2, k:16) copyin(a, table) copyout(b) annotate(entire(table); readonly(table))
  do e = 1, 11
    do k = 1, 37
      do i = 1, 3
        b(i, k, e) = a(i, k, e) * table(i)
      end do
    end do
  end do
  print *, b(3, 37, 11), sum(b)
end program
