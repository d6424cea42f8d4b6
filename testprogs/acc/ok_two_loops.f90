! Both loops are dealt alike, so each CPE reads only what it wrote itself.
program two_loops
  implicit none
  integer :: a(200), b(200), i, total
  total = 0
  !$acc parallel
  !$acc loop
  do i = 1, 200
    a(i) = i
  end do
  !$acc loop reduction(+:total)
  do i = 1, 200
    b(i) = 2 * a(i)
    total = total + b(i)
  end do
  !$acc end parallel
  print *, total
end program
