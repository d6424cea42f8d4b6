! No subscript cuts a, so each CPE writes all of it back over the others' columns.
program whole_array_to_callee
  real(8) :: a(4, 64) = 0
  !$acc parallel loop copy(a) ! want: error race "writes its own copy"
  do j = 1, 64
    call set_column(a, j)
  end do
end program

subroutine set_column(a, j)
  real(8) :: a(4, 64)
  a(:, j) = j
end subroutine
