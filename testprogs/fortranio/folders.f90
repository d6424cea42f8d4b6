character(4096) :: start, here
integer :: status
logical :: exists
interface
  integer function mkdir(path, mode) bind(c)
    character :: path(*)
    integer, value :: mode
  end function
end interface
status = getcwd(start)
status = mkdir('run' // achar(0), 511)
status = chdir('run')
print *, status, getcwd(here)
print *, trim(here(len_trim(start) + 1:))
open (1, file='a')
write (1, *) 1
close (1)
print *, rename('a', 'b'), chdir('a'), chdir(start)
inquire (file='run/b', exist=exists)
call unlink('run/b')
call unlink('run/b', status)
print *, exists, status
end
