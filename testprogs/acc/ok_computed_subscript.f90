! The subscripts follow the index through scalars, so the arrays are still cut.
program computed_subscript
  implicit none
  real(8) :: u(200, 0:101), v(200, 100)
  integer :: i, j, above, mirror
  u = reshape([(real(mod(i, 13), 8), i = 1, size(u))], shape(u))
  !$acc parallel loop copyin(u) copyout(v)
  do j = 1, 100
    above = j + 1
    mirror = 101 - j
    do i = 1, 200
      v(i, mirror) = u(i, above) - 2 * u(i, j)
    end do
  end do
  print '(2f10.1)', v(3, 1), sum(v)
end program
