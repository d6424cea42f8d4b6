program flag
  implicit none
  logical :: found
  integer :: i
  found = .false.
  !$acc parallel loop
  do i = 1, 100
    if (mod(i, 40) == 0) found = .true. ! want: note directive "found is assigned" want: warning race "found"
  end do
  print *, found
end program
