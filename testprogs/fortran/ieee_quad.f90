! Each class of real(16) can be made, and is recognised.
program ieee_quad
  use ieee_arithmetic
  implicit none
  type(ieee_class_type), parameter :: classes(9) = [ieee_quiet_nan, ieee_negative_inf, ieee_negative_normal, &
    ieee_negative_denormal, ieee_negative_zero, ieee_positive_zero, ieee_positive_denormal, ieee_positive_normal, &
    ieee_positive_inf]
  real(16) :: x(9)
  x = 1
  x = ieee_value(x, classes)
  print *, ieee_class(x) == classes
  print *, ieee_is_nan(x)
  print *, ieee_is_finite(x)
  print *, ieee_is_negative(x)
  print *, ieee_is_normal(x)
  print *, x([2, 5, 9])
  print *, ieee_class(tiny(x) / 4) == ieee_positive_denormal, ieee_class(-huge(x)) == ieee_negative_normal
end program
