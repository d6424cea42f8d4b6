! The files are named so that each comes before the modules that it uses.
program main
  use grid
  use grid, only: cells => n
  implicit none
  real :: n = 0.5
  call setup
  print *, cells, n, field, calls
end program
