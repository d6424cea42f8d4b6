! A program is told that there are no flags, and ends if it reads one anyway.
program ieee_refused
  use, intrinsic :: ieee_exceptions
  logical :: raised
  print *, ieee_support_flag(ieee_overflow)
  call ieee_get_flag(ieee_overflow, raised) ! want: error unsupported "ieee_get_flag is not supported"
end program
