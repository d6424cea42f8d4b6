! These names only ask the compiler for features, and so have no effect.
module ieee_features
  implicit none
  type ieee_features_type
    integer, private :: unused = 0
  end type
  type(ieee_features_type), parameter :: ieee_datatype = ieee_features_type(), &
    ieee_denormal = ieee_datatype, ieee_subnormal = ieee_datatype, ieee_divide = ieee_datatype, &
    ieee_halting = ieee_datatype, ieee_inexact_flag = ieee_datatype, ieee_inf = ieee_datatype, &
    ieee_invalid_flag = ieee_datatype, ieee_nan = ieee_datatype, ieee_rounding = ieee_datatype, &
    ieee_sqrt = ieee_datatype, ieee_underflow_flag = ieee_datatype
end module
