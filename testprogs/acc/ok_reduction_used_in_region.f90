program reduction_used_in_region
  implicit none
  integer :: a(150), i, total
  a = [(i, i = 1, 150)]
  total = 100
  !$acc parallel
  !$acc loop reduction(+:total)
  do i = 1, 150
    total = total + a(i)
  end do
  !$acc loop
  do i = 1, 150
    a(i) = total - a(i)
  end do
  !$acc end parallel
  print *, total, a(150)
end program
