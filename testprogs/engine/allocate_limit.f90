! The real machine has 8 GB. It refuses the first array, and only swsim the second.
program p
  real(8), allocatable :: a(:)
  allocate(a(2000000000), stat=i)
  print *, i /= 0
  allocate(a(410000000), stat=i)  ! want: error limit "3280000000 bytes of a"
  print *, 'not reached'
end
