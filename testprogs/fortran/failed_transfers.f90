program failed_transfers
  implicit none
  integer :: first = 0, second = 0, unit = 0, status, values(5), i

  open (newunit=unit, file='no such file', status='old', iostat=status)
  print *, unit, status /= 0
  open (10, status='scratch')
  write (10, '(a)') '123', '7 8'
  rewind 10
  read (10, '(2i2)', advance='no', iostat=status) first, second
  print *, first, second, is_iostat_eor(status)
  values = 0
  read (10, *, end=20) (values(i), i = 1, 5)
20 print *, values
end program
