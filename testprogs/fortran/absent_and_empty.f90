! What is absent, unallocated or masked out must not be used.
program absent_and_empty
  implicit none
  type :: cell
    real(8) :: mass
  end type
  class(cell), allocatable :: unset
  integer :: grid(3, 4), total, counted, base
  logical :: wet(4)
  call report(grid)
  call report(grid, 2, 0.5, 12)
  print *, storage_size(unset)
  base = 10
  print *, selected_real_kind(6, radix=10), selected_real_kind(6, radix=base), selected_real_kind(9, radix=base - 8)
  grid = 7
  total = 12
  do counted = 0, 2, 2
    wet = [counted > 0, .false., counted > 1, .false.]
    where (wet) grid(1, :) = 1 + total / counted + grid(1, 1) / 7
    print *, grid(1, :)
  end do
contains
  subroutine report(a, dim, imaginary, digits)
    integer :: a(:, :)
    integer, optional :: dim, digits
    real, optional :: imaginary
    print *, size(a, dim), cmplx(1.5, imaginary), selected_real_kind(digits, 10)
  end subroutine
end program
