program saved_in_callee
  implicit none
  integer :: a(100), i
  integer, external :: cube
  !$acc parallel loop
  do i = 1, 100
    a(i) = cube(i)
  end do
end program

integer function cube(i)
  !$acc routine
  integer :: i
  integer :: square = 0
  square = i * i ! want: error race "square"
  cube = square * i
end function
