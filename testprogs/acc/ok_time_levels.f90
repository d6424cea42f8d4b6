! One array holds both time levels, chosen by scalars that the region only reads.
program time_levels
  implicit none
  integer :: u(4, 0:101, 2), old, new, step, j
  u = 0
  u(:, 50, 1) = 1
  do step = 1, 6
    old = 2 - mod(step, 2)
    new = 3 - old
    !$acc parallel loop copy(u)
    do j = 1, 100
      u(:, j, new) = u(:, j-1, old) + u(:, j+1, old)
    end do
  end do
  print '(7i4)', u(2, 44:56:2, new)
end program
