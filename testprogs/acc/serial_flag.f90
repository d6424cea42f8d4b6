! flags: --serial
program serial_flag
  implicit none
  integer :: a(100), i
  a = 1
  !$acc parallel loop copyout(a)
  do i = 2, 100
    a(i) = a(i) + a(i-1)
  end do
  print *, a(100)
end program
