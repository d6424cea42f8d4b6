program missing_reduction
  implicit none
  real(8) :: total, most
  integer :: i
  total = 0
  most = 0
  !$acc parallel loop
  do i = 1, 100
    total = total + i ! want: error race "total"
    if (i > most) most = i ! want: error race "most"
  end do
  print '(f7.1)', most * 0 + total * 0
end program
