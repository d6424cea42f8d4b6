program equal_values
  implicit none
  integer :: found(1), i
  found = 0
  !$acc parallel loop
  do i = 1, 100
    if (mod(i, 9) == 0) found(1) = 1 ! want: warning race "found\(1\)"
  end do
  print *, found
end program
