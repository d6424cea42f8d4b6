program column_to_callee
  implicit none
  integer :: a(6, 80), b(6, 80), i, j
  a = reshape([(i, i = 1, 480)], shape(a))
  !$acc parallel loop copyin(a) copyout(b)
  do j = 1, 80
    call running_sum(6, a(1, j), b(1, j))
  end do
  print *, b(6, 1), b(6, 80)
end program

subroutine running_sum(n, x, y)
  integer :: n, x(n), y(n), i
  y(1) = x(1)
  do i = 2, n
    y(i) = y(i-1) + x(i)
  end do
end subroutine
