! A row is not contiguous, and its descriptor has the strides of the original.
program row_to_callee
  implicit none
  integer :: b(80, 5), i
  !$acc parallel loop copyout(b) ! want: note directive "cannot be followed into LDM"
  do i = 1, 80
    call fill(b(i, :), i)
  end do
  print *, b(80, 5), sum(b)
contains
  subroutine fill(row, start)
    integer, intent(out) :: row(:)
    integer, intent(in) :: start
    integer :: k
    row = [(start + k, k = 1, size(row))]
  end subroutine
end program
