! An assumed-shape array that is not contiguous is gathered and scattered.
program strided_argument
  implicit none
  integer :: a(9, 140), i
  a = reshape([(i, i = 1, 1260)], shape(a))
  call negate(a(9:1:-2, 2:140:2))
  print *, a(1, 2), a(2, 2), a(1, 3), sum(a)
contains
  subroutine negate(x, scale)
    integer, intent(inout) :: x(:, :)
    integer, intent(in), optional :: scale
    integer :: i, j
    !$acc parallel loop copy(x) tile(3)
    do j = 1, size(x, 2)
      do i = 1, size(x, 1)
        x(i, j) = -x(i, j)
        if (present(scale)) x(i, j) = x(i, j) * scale
      end do
    end do
  end subroutine
end program
