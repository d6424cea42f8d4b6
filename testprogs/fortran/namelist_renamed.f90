! A namelist knows a renamed variable by its first name, as in gfortran.
module grid
  integer :: cells = 3
end module

program namelist_renamed
  use grid, only: n => cells
  character(20) :: text = '&sizes cells=8 /'
  namelist /sizes/ n
  read (text, sizes)
  write (*, sizes)
end program
