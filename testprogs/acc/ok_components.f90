! Each iteration writes one component, and reads another of its neighbours.
program components
  implicit none
  type cell
    real(8) :: old, new
    integer :: visits
  end type
  type(cell) :: c(0:101)
  integer :: i
  do i = 0, 101
    c(i) = cell(real(i * i, 8), 0d0, 0)
  end do
  !$acc parallel loop
  do i = 1, 100
    c(i)%new = c(i+1)%old - c(i-1)%old
    c(i)%visits = c(i)%visits + 1
  end do
  print '(f10.1, i5)', sum(c%new), sum(c%visits)
end program
