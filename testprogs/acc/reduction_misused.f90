program reduction_misused
  implicit none
  integer :: running(100), total, most, i
  total = 0
  most = 0
  !$acc parallel loop reduction(+:total, most)
  do i = 1, 100
    total = total + i
    running(i) = total ! want: warning race "only this CPE's partial result"
    most = max(most, i) ! want: warning directive "updated with max, but .* combined with \+"
  end do
  print *, running(2), running(65), total
end program
