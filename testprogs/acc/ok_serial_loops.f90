! Recurrences that are not spread keep their order.
program serial_loops
  implicit none
  integer :: a(100), b(100), c(100), i, last
  a = 1; b = 1; c = 1
  !$acc parallel loop seq
  do i = 2, 100
    a(i) = a(i) + a(i-1)
  end do
  !$acc parallel loop auto
  do i = 2, 100
    b(i) = b(i-1) + a(i)
  end do
  !$acc kernels
  do i = 2, 100
    c(i) = c(i-1) + 2
    last = c(i)
  end do
  !$acc end kernels
  print *, a(100), b(100), last
end program
