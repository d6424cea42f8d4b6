! Small routines with assumed-shape or constant arguments are inlined, and lose their descriptors.
module stencils
contains
  integer function weighted(v)
    integer, intent(in) :: v(0:)
    weighted = v(0) + 10 * v(1) + 100 * v(ubound(v, 1)) + size(v)
  end function
  integer function beyond(v)
    integer, intent(in) :: v(:)
    beyond = v(4)   ! want: error out-of-bounds "v.4."
  end function
  subroutine add(n, x, y)
    integer :: n, x(n), y(n), i
    do i = 1, n
      y(i) = y(i) + x(i) * n
    end do
    n = n + 0
  end subroutine
end module

program inlined_sections
  use stencils
  integer :: a(20,3), sums(3), i, none, three
  a = reshape([(mod(i * i, 17), i = 1, 60)], [20, 3])
  sums = 0
  none = 0
  three = 3
  do i = 3, 18
    sums(1) = sums(1) + weighted(a(i-2:i+2,2))
    sums(2) = sums(2) + weighted(a(i+2:i-2:-2,1))
    sums(3) = sums(3) + weighted(a(i,:))
    call add(three, a(i,1), sums)
    call add(none, a(i,1), sums)
  end do
  print '(3i8)', sums
  do i = 5, none
    sums(1) = a(i,1)
  end do
  print '(i3)', i
  do i = 1, 10
    sums(1) = beyond(a(i:i+2,1))
  end do
end program
