! flags: --i8
program bundled_modules
  use ieee_arithmetic
  use openacc
  implicit none
  include 'omp_lib.h'
  character(80) :: host
  integer :: clock(3), day(3)
  real :: start

  print *, int2(3d0), int2(-4_8), int2((5.5, 1.0)), kind(int2(1))
  print *, ieee_class(ieee_value(1.0, ieee_signaling_nan)) == ieee_signaling_nan, ieee_class(ieee_value(1d0, ieee_quiet_nan)) == &
    ieee_quiet_nan, ieee_class(ieee_value(1d0, ieee_positive_denormal)) == ieee_positive_subnormal
  start = secnds(0.0)
  print *, secnds(start) < 100, secnds(start + 1000) > 80000
  call sleep(0_8)
  call itime(clock)
  call idate(day)
  call acc_async_wait_all()
  print *, clock(1) < 24, day(2) <= 12, day(3) > 1900, hostnm(host), omp_get_num_threads()
end program
