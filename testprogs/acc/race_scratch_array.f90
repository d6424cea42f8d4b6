program scratch_array
  implicit none
  integer :: a(4, 100), row(4), i, j
  a = reshape([(i, i = 1, 400)], shape(a))
  !$acc parallel loop
  do j = 1, 100
    do i = 1, 4
      row(5 - i) = a(i, j) ! want: error race "row\(4\)"
    end do
    a(:, j) = row
  end do
end program
