module sizes
  integer, parameter :: wp = kind(1d0), n = 2
  real(wp), parameter :: weights(n) = [0.25_wp, 0.75_wp]
end module
