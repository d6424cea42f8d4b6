program discarded_result
  implicit none
  integer :: a(100), i
  a = 1
  !$acc parallel loop copyin(a)
  do i = 1, 100
    a(i) = 2 * a(i) ! want: error copy-discarded "a\(7\)"
  end do
  print *, a(7)
end program
