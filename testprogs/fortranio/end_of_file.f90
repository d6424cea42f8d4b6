! ERR= does not catch the end of a file.
program end_of_file
  integer :: n
  open (10, status='scratch')
  print *, 'before'
  read (10, *, err=9) n ! want: error runtime "READ fails on unit 10: end of file"
9 print *, 'after'
end program
