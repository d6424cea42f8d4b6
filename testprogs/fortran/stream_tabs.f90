! A newline in a stream file starts a record. The text follows the standard; gfortran 12 misplaces these tabs.
program stream_tabs
  implicit none
  character(8) :: lines(2)
  open(10, status='scratch', access='stream', form='formatted')
  write(10, '(a,t2,a)') 'one' // new_line('a') // 'tho', 'w'
  rewind(10)
  read(10, '(a)') lines
  print '(a3)', lines
end program
