program unfetched_accumulate
  implicit none
  real(8) :: y(10, 70), x(10, 70)
  integer :: i, j
  x = 1
  y = 2
  !$acc parallel loop copyin(x) copyout(y)
  do j = 1, 70
    do i = 1, 10
      y(i, j) = y(i, j) + x(i, j) ! want: error copy-unfetched "reads y\(1,1\)"
    end do
  end do
end program
