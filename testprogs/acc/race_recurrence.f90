program recurrence
  implicit none
  integer :: a(100), i
  a = 1
  !$acc parallel loop
  do i = 2, 100
    a(i) = a(i) + a(i-1) ! want: error race "i=2 .* writes a\(2\), which iteration i=3"
  end do
end program
