! The second loop reads what other CPEs wrote in the first.
program assumed_barrier
  implicit none
  integer :: a(100), b(100), i
  !$acc parallel
  !$acc loop
  do i = 1, 100
    a(i) = i ! want: warning race "only a barrier"
  end do
  !$acc loop
  do i = 1, 100
    b(i) = a(101 - i)
  end do
  !$acc end parallel
  print *, b(1), b(100)
end program
