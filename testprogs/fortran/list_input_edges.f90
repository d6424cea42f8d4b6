! Input that is laid out oddly, and input that is wrong and must not pass.
program list_input_edges
  implicit none
  integer :: steps, mesh(2, 2), status
  logical :: f, t
  character(4) :: tag
  character(12) :: word
  complex :: z
  namelist /run/ steps, mesh, f, t, tag
  call try([character(20) :: '&run steps', '', ' = 3 /'])
  call try([character(20) :: '&run mesh = 1, 2', 'steps ! how many', '= 4 /'])
  call try([character(20) :: '&run f = t', 't', '= t /'])
  call try([character(20) :: '$run steps = 5 $END'])
  call try([character(20) :: '&run steps = 6', '&next steps = 7 /'])
  call try([character(20) :: '&run mesh(2) = 1 /'])
  call try([character(20) :: '&run', 'tag(1:3:2) = "a" /'])
  word = '(nan(1),2)'
  read(word, *) z
  print *, isnan(real(z)), aimag(z)
  word = '(1,2)3'
  read(word, *, iostat=status) z
  print *, status
  word = '"ab"cd'
  read(word, *, iostat=status) tag
  print *, status
contains
  subroutine try(lines)
    character(*) :: lines(:)
    steps = 0; mesh = 0; f = .false.; t = .false.
    open(10, status='scratch')
    write(10, '(a)') lines
    rewind(10)
    read(10, run, iostat=status)
    close(10)
    print '(i4, 5i2, 2l2)', status, steps, mesh, f, t
  end subroutine
end program
