! Private copies of an automatic array, an allocatable, and one that is too large for LDM.
program private_arrays
  implicit none
  integer :: r(70)
  call fill(6, r)
  print *, r(1), r(70), sum(r)
contains
  subroutine fill(n, r)
    integer, intent(in) :: n
    integer, intent(out) :: r(:)
    integer :: automatic(n), large(30000), start(3), i, k
    integer, allocatable :: heap(:)
    allocate(heap(0:n))
    start = [1, 2, 3]
    !$acc parallel loop private(automatic, heap, large) firstprivate(start)
    do i = 1, size(r)
      automatic = [(i * k, k = 1, n)]
      heap = i
      large(30000) = start(2)
      r(i) = total(automatic) + total(heap) + large(30000)
    end do
  end subroutine
  integer function total(x)
    integer, intent(in) :: x(:)
    total = sum(x)
  end function
end program
