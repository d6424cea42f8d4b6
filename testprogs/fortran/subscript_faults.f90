! Findings name elements as the source does.
program subscript_faults
  implicit none
  type cell
    real :: v(2, 3)
    real, allocatable :: extra(:)
  end type
  type(cell) :: cells(4)
  real :: a(0:3, 2)
  character(3) :: words(2)
  integer :: n

  n = 4
  allocate (cells(2)%extra(3))
  a(n, 1) = 0                  ! want: error out-of-bounds "a\(4,1\)"
  cells(1)%v(1, n) = 0         ! want: error out-of-bounds "cells\(1\)%v\(1,4\)"
  cells(2)%extra(n) = 0        ! want: error out-of-bounds "cells\(2\)%extra\(4\)"
  a(1:n, 2) = 0                ! want: error out-of-bounds "a\(4,2\)"
  words(1)(2:n) = 'abc'        ! want: error out-of-bounds "words\(1\)\(:4\)"
  if (n <= 3 .and. a(n, 1) > 0) print *, 'the guard protects the subscript'
  allocate (cells(2)%extra(1)) ! want: error runtime "cells\(2\)%extra is allocated already"
end program
