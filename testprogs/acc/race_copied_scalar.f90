program copied_scalar
  implicit none
  integer :: total, i
  total = 0
  !$acc parallel loop copy(total)
  do i = 1, 100
    total = total + i ! want: error race "total"
  end do
end program
