program array_reduction
  implicit none
  integer :: counts(0:9), i, bin
  counts = 1
  !$acc parallel loop reduction(+:counts)
  do i = 1, 1000
    bin = mod(i * i, 10)
    counts(bin) = counts(bin) + 1
  end do
  print '(10i5)', counts
end program
