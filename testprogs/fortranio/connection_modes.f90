! What delim=, recl= and the name of a file do to the transfers that follow.
program connection_modes
  implicit none
  character(4) :: s = 'ab', words(4) = ['x ', 'x ', "y'", 'z ']
  character(4) :: numbers(5) = [character(4) :: '.', '-.', '.e5', '-.5', 'inf']
  character(24) :: lines(5), name
  integer :: i = 3, j, k, status
  real :: x
  namelist /group/ s, words, i

  write(*, nml=group, delim='none')
  write(lines, nml=group, delim='none', decimal='comma')
  print '(a, "|")', lines

  open(10, status='scratch', form='unformatted', recl=10)
  write(10, iostat=status) 1, 2
  print *, status
  write(10, iostat=status) 1, 2, 3
  print *, status
  close(10)

  open(10, file='record.bin' // achar(0) // 'unseen', form='unformatted', status='replace')
  inquire(10, name=name)
  write(10) 1, 2, 3
  call flush(77)
  call flush()
  open(11, file='record.bin', form='unformatted', recl=8, action='read')
  read(11, iostat=status) i, j, k
  print *, name, status, i, j
  close(11)
  close(10, status='delete')

  do i = 1, size(numbers)
    read(numbers(i), *, iostat=status) x
    print *, numbers(i), status
  end do
end
