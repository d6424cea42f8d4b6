program namelists
  implicit none
  type settings
    integer :: steps = 1
    real :: weights(2) = 0.5
  end type
  type(settings) :: run
  integer :: grid(0:1, 2) = 1
  real(8) :: dt = 0.1d0
  complex :: z = (1, 2)
  logical :: verbose = .false.
  character(6) :: names(2) = ['it''s', 'b   ']
  character(60) :: lines(4)
  character(80) :: message
  integer :: status
  namelist /input/ grid, dt, z, verbose, names, run

  write (*, nml=input)
  lines(1) = '&other dt=9 /'
  lines(2) = ' &INPUT grid(1,1)=7, 8, dt = 1d-3 ! a comment'
  lines(3) = 'verbose=.true. names(2)="x y", z=(3,4)'
  lines(4) = 'run%weights=2*4., run%steps=5 /'
  read (lines, nml=input)
  write (*, input)
  lines(1) = '&input typo=1 /'
  read (lines, nml=input, iostat=status, iomsg=message)
  print *, status, trim(message)
end program
