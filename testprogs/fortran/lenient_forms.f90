! A blank before a semicolon, a variable with the name of its type, and shapes that only the run knows.
module cells
  type cell
    integer :: n = 3
  end type
end module

module shows
  use cells
contains
  subroutine show(other)
    type(cell) :: other, cell
    print *, cell%n, other%n
  end subroutine
end module

program lenient_forms
  use shows
  integer :: k = 1, order(3) = [3, 1, 2], i, halves(2) = 0
  real :: x = 1
  if (k > 0) then ; k = 2 ; else ; k = 3 ; end if
  do i = 1, 2 ; k = k + i ; end do ; print *, k
  call show(cell(5))
  print '(*(i0,:,1x))', reshape([(i, i = 1, 10)], [2, 3, 2], [0], order)
  if (kind(x) == 8) halves = transfer(x, halves)
  print *, halves
end program
