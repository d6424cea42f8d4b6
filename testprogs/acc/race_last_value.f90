program last_value
  implicit none
  integer :: a(100), i, t
  t = -1
  !$acc parallel loop
  do i = 1, 100
    t = i * i ! want: error race "t is read after the region"
    a(i) = t
  end do
  print *, t
end program
