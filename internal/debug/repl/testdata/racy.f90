program racy
  implicit none
  integer :: a(200), b(8), i, k
  a = 1
  !$acc parallel loop
  do i = 2, 200
    a(i) = a(i-1) + 1
  end do
  k = 0
  do i = 1, 9
    b(i) = i
  end do
  print *, 10 / k
end program
