program cray_pointers
  implicit none
  real(8) :: field(4, 3), column(4), cell
  pointer (column_at, column), (cell_at, cell)
  integer :: j

  do j = 1, 3
    column_at = loc(field(:, j))
    column = j
  end do
  cell_at = loc(field) + 5 * sizeof(cell)
  cell = -1
  print *, sum(field, 1)
end program
