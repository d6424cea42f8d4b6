! Some iterations use the value that an earlier one left.
program carried_scalar
  implicit none
  integer :: a(100), i, latest
  latest = 0
  !$acc parallel loop
  do i = 1, 100
    if (mod(i, 10) == 1) latest = i ! want: error race "assigns latest, and iteration i=\d+ .* reads it"
    a(i) = latest
  end do
end program
