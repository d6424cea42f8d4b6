! A namelist writes a renamed variable by its first name, as gfortran 12 does, and reads it by either.
module grid
  type cell
    integer :: n = 0
  end type
  type(cell) :: cells(2, 2)
end module

program namelist_renamed
  use grid, only: mesh => cells
  character(60) :: text = '&sizes cells(2,1)%n=8, mesh(1,2)%n=9 /'
  namelist /sizes/ mesh
  read (text, sizes)
  write (*, sizes)
end program
