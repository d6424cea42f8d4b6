! t looks as if it could come from an earlier iteration, but never does.
program conditional_temporary
  implicit none
  integer :: a(5, 100), b(100), i, k, t, previous
  a = reshape([(mod(i * 7, 11), i = 1, 500)], [5, 100])
  !$acc parallel loop
  do i = 1, 100
    if (a(1, i) > 4) t = a(2, i)
    b(i) = 0
    if (a(1, i) > 4) b(i) = t
    do k = 1, 5
      if (k > 1) b(i) = b(i) + abs(a(k, i) - previous)
      previous = a(k, i)
    end do
  end do
  print *, b(1), b(2), sum(b)
end program
