program namelist_of_structures
  implicit none
  type probe
    integer :: id = 0
    real :: at(2) = 0
  end type
  type(probe) :: probes(3)
  character(80) :: input
  namelist /setup/ probes

  input = '&setup probes(2) = 5, 1.5, 2.5  probes(1:3:2)%id = 7, 9  probes(3)%at(2) = 4 /'
  read (input, setup)
  print *, probes
end program
