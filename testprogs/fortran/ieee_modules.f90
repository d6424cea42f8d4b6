! The functions and modes of the IEEE modules.
program ieee_modules
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: ieee_features, only: ieee_inf
  implicit none
  integer, parameter :: wp = ieee_selected_real_kind(12)
  real(wp) :: x = 10.5, nan
  real :: y = -4
  type(ieee_round_type) :: mode
  type(ieee_status_type) :: status
  logical :: halting(3)
  nan = ieee_value(x, ieee_quiet_nan)
  print *, wp, ieee_support_nan(1.0), ieee_support_inf(), ieee_support_datatype(x), ieee_support_rounding(ieee_nearest, x)
  print *, ieee_copy_sign(x, y), ieee_copy_sign(y, x), ieee_logb(x), ieee_logb(y)
  print *, ieee_rem(x, y), ieee_rint(x), ieee_scalb(y, 3)
  print *, ieee_next_after(x, y), ieee_next_after(y, x), ieee_next_after(y, y), ieee_next_after(0.0, y)
  print *, ieee_unordered(nan, y), ieee_unordered(x, y), ieee_is_nan(ieee_next_after(x, nan))
  call ieee_get_rounding_mode(mode)
  call ieee_set_rounding_mode(mode)
  call ieee_set_flag(ieee_all, .false.)
  call ieee_get_status(status)
  call ieee_set_halting_mode(ieee_overflow, .true.)
  call ieee_get_halting_mode(ieee_usual, halting)
  print *, mode == ieee_nearest, mode /= ieee_up, halting
  call ieee_set_status(status)
  call ieee_get_halting_mode(ieee_usual, halting)
  print *, halting
end program
