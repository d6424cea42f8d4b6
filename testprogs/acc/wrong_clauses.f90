program wrong_clauses
  implicit none
  integer :: a(10, 10), i, j
  !$acc parallel loop copyot(a) ! want: error compile "unknown clause"
  do j = 1, 10
    !$acc loop copyin(a) ! want: error compile "loop does not take the clause copyin"
    do i = 1, 10
      a(i, j) = 0
    end do
  end do
end program
