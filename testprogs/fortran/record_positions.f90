! Tabs and spaces in records that take several statements to write.
program record_positions
  implicit none
  character(40) :: line
  integer :: ios
  write(*, '(a,t1,a)', advance='no') '........', 'ab'
  write(*, '(a)') 'cd'
  write(*, '(a,t12,a,t6,a)', advance='no') 'left', 'right', 'm'
  write(*, '(a)') 'n'
  write(*, '(a,3x)', advance='no') 'gap'
  write(*, '(a)') 'end'
  write(*, '(a)', advance='no') 'abc'
  write(*, '(t4,a)') 'd'
  write(*, '(a)', advance='no') 'abc'
  write(*, '(tl2,a)') 'd'
  open(10, status='scratch')
  write(10, '(a,t1,a)', advance='no') '........', 'ab'
  write(10, '(a)', advance='no') 'cd'
  write(10, '(t2,a)') 'e'
  write(10, '(a,tl4)', advance='no') '12345678'
  write(10, '(a)') 'x'
  write(10, '(a,t2,a)', advance='no') '12345678', 'y'
  rewind(10)
  do
    read(10, '(a)', iostat=ios) line
    if (ios /= 0) exit
    print '(3a)', '[', trim(line), ']'
  end do
  write(*, '(i2,$)') 1, 2, 3
  write(*, '(a)') '!'
  close(10)
  open(10, status='scratch', recl=2_8**32)
  call position
  write(10, '(i1)') 1, 2
  call position
  backspace(10)
  call position
  rewind(10)
  call position
contains
  subroutine position
    inquire(10, position=line)
    print '(a)', trim(line)
  end subroutine
end program
