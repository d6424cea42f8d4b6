program local_scratch
  implicit none
  integer :: a(20, 90), i, j, row(20)
  a = reshape([(i, i = 1, 1800)], [20, 90])
  !$acc parallel loop local(row) copy(a)
  do j = 1, 90
    do i = 1, 20
      row(21 - i) = a(i, j)
    end do
    a(:, j) = row
  end do
  print *, a(1, 1), a(20, 90)
end program
