! Sequential, direct and stream access, with the failures that a program can catch.
program scratch_files
  implicit none
  integer :: u, i, n, status, values(3)
  real(8) :: x
  logical :: yes
  character(12) :: word
  character(40) :: message

  open (newunit=u, status='scratch')
  write (u, '(i2, f6.2, a)') (i, i * 1.25, ' row', i = 1, 3)
  backspace u
  read (u, *) i, x, word
  print *, i, x, word
  read (u, *, iostat=status, iomsg=message) i
  print *, status, trim(message)
  rewind u
  read (u, '(a)', advance='no', size=n, eor=10) message
  print *, 'not reached'
10 print *, n, trim(message)
  read (u, '(2x, i6)', iostat=status) i
  print *, status
  close (u)

  open (11, status='scratch', form='unformatted')
  write (11) 3, [4, 5, 6]
  write (11) 2.5d0
  rewind 11
  read (11) n, (values(i), i = 1, n)
  read (11, iostat=status) x, i
  print *, values, x, status

  inquire (iolength=n) values, x
  open (12, status='scratch', access='direct', recl=n)
  write (12, rec=3) values, x
  write (12, rec=1) 2 * values
  read (12, rec=3) i
  inquire (12, nextrec=u, recl=n, form=word, opened=yes)
  print *, i, u, n, word, yes

  open (13, status='scratch', access='stream')
  write (13) 'abcdef', 7
  read (13, pos=3) word(1:4), i
  inquire (13, pos=n)
  print *, word(1:4), i, n

  open (14, file='no such file', status='old', iostat=status, iomsg=message)
  inquire (file='no such file', exist=yes)
  print *, status, message, yes
end program
