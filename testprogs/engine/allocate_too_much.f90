program p
  real(8), allocatable :: a(:)
  allocate(a(2000000000))  ! want: error runtime "no room for the 16000000000 bytes of a"
end
