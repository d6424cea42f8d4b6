program wrong_loops
  implicit none
  integer :: a(10, 10), i, j
  !$acc parallel loop collapse(2)
  do j = 1, 10
    do i = 1, j ! want: error compile "cannot depend on the outer index j"
      a(i, j) = 0
    end do
  end do
  !$acc parallel loop collapse(2) ! want: error compile "nothing between them"
  do j = 1, 10
    a(1, j) = 1
    do i = 2, 10
      a(i, j) = 0
    end do
  end do
  !$acc parallel loop tile(k:2) ! want: error compile "k is not the index of a loop"
  do j = 1, 10
    if (a(1, j) == 0) exit ! want: error compile "leaves a loop that is spread"
  end do
end program
