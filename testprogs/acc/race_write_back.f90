! No tile cuts b, so every CPE writes all of it back.
program write_back
  implicit none
  integer :: b(100), to(100), i
  to = [(101 - i, i = 1, 100)]
  b = 0
  !$acc parallel loop copyin(to) copy(b)
  do i = 1, 100
    b(to(i)) = i ! want: error race "assigns b\(\d+\), and CPE \d+ writes its own copy"
  end do
end program
