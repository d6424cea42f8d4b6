! Arithmetic always rounds to the nearest, and underflows gradually. Asking for another mode ends the program.
module ieee_arithmetic
  use ieee_exceptions
  implicit none
  intrinsic :: ieee_support_datatype, ieee_support_denormal, ieee_support_subnormal, ieee_support_divide
  intrinsic :: ieee_support_inf, ieee_support_io, ieee_support_nan, ieee_support_sqrt, ieee_support_standard
  intrinsic :: ieee_support_underflow_control, ieee_selected_real_kind, ieee_unsupported
  intrinsic :: ieee_copy_sign, ieee_logb, ieee_next_after, ieee_next_down, ieee_next_up, ieee_rem, ieee_rint
  intrinsic :: ieee_scalb, ieee_signbit, ieee_unordered
  private :: ieee_unsupported, same_rounding, other_rounding
  private :: class4, class8, value4, value8, is_nan4, is_nan8, is_finite4, is_finite8
  private :: is_negative4, is_negative8, is_normal4, is_normal8, same_class, other_class
  private :: class16, value16, is_nan16, is_finite16, is_negative16, is_normal16, high_half

  type ieee_class_type
    integer, private :: which
  end type
  type(ieee_class_type), parameter :: ieee_other_value = ieee_class_type(0)
  type(ieee_class_type), parameter :: ieee_signaling_nan = ieee_class_type(1)
  type(ieee_class_type), parameter :: ieee_quiet_nan = ieee_class_type(2)
  type(ieee_class_type), parameter :: ieee_negative_inf = ieee_class_type(3)
  type(ieee_class_type), parameter :: ieee_negative_normal = ieee_class_type(4)
  type(ieee_class_type), parameter :: ieee_negative_denormal = ieee_class_type(5)
  type(ieee_class_type), parameter :: ieee_negative_zero = ieee_class_type(6)
  type(ieee_class_type), parameter :: ieee_positive_zero = ieee_class_type(7)
  type(ieee_class_type), parameter :: ieee_positive_denormal = ieee_class_type(8)
  type(ieee_class_type), parameter :: ieee_positive_normal = ieee_class_type(9)
  type(ieee_class_type), parameter :: ieee_positive_inf = ieee_class_type(10)
  type(ieee_class_type), parameter :: ieee_negative_subnormal = ieee_negative_denormal
  type(ieee_class_type), parameter :: ieee_positive_subnormal = ieee_positive_denormal

  type ieee_round_type
    integer, private :: which
  end type
  type(ieee_round_type), parameter :: ieee_other = ieee_round_type(0), ieee_down = ieee_round_type(1), &
    ieee_nearest = ieee_round_type(2), ieee_to_zero = ieee_round_type(3), ieee_up = ieee_round_type(4), &
    ieee_away = ieee_round_type(5)

  interface operator(==)
    module procedure same_class, same_rounding
  end interface
  interface operator(/=)
    module procedure other_class, other_rounding
  end interface
  interface ieee_class
    module procedure class4, class8, class16
  end interface
  interface ieee_value
    module procedure value4, value8, value16
  end interface
  interface ieee_is_nan
    module procedure is_nan4, is_nan8, is_nan16
  end interface
  interface ieee_is_finite
    module procedure is_finite4, is_finite8, is_finite16
  end interface
  interface ieee_is_negative
    module procedure is_negative4, is_negative8, is_negative16
  end interface
  interface ieee_is_normal
    module procedure is_normal4, is_normal8, is_normal16
  end interface
contains
  elemental logical function same_rounding(a, b)
    type(ieee_round_type), intent(in) :: a, b
    same_rounding = a%which == b%which
  end function

  elemental logical function other_rounding(a, b)
    type(ieee_round_type), intent(in) :: a, b
    other_rounding = a%which /= b%which
  end function

  pure logical function ieee_support_rounding(round_value, x)
    type(ieee_round_type), intent(in) :: round_value
    type(*), intent(in), optional :: x(..)
    ieee_support_rounding = round_value == ieee_nearest
  end function

  subroutine ieee_get_rounding_mode(round_value, radix)
    type(ieee_round_type), intent(out) :: round_value
    integer, intent(in), optional :: radix
    round_value = ieee_nearest
  end subroutine

  subroutine ieee_set_rounding_mode(round_value, radix)
    type(ieee_round_type), intent(in) :: round_value
    integer, intent(in), optional :: radix
    if (round_value /= ieee_nearest) call ieee_unsupported('a rounding mode other than ieee_nearest')
  end subroutine

  subroutine ieee_get_underflow_mode(gradual)
    logical, intent(out) :: gradual
    gradual = .true.
  end subroutine

  subroutine ieee_set_underflow_mode(gradual)
    logical, intent(in) :: gradual
    if (.not. gradual) call ieee_unsupported('abrupt underflow')
  end subroutine

  elemental logical function same_class(a, b)
    type(ieee_class_type), intent(in) :: a, b
    same_class = a%which == b%which
  end function

  elemental logical function other_class(a, b)
    type(ieee_class_type), intent(in) :: a, b
    other_class = a%which /= b%which
  end function

  elemental logical function is_nan4(x)
    real(4), intent(in) :: x
    is_nan4 = isnan(x)
  end function

  elemental logical function is_finite4(x)
    real(4), intent(in) :: x
    is_finite4 = abs(x) <= huge(x)
  end function

  elemental logical function is_negative4(x)
    real(4), intent(in) :: x
    is_negative4 = transfer(x, 0_4) < 0 .and. .not. isnan(x)
  end function

  elemental logical function is_normal4(x)
    real(4), intent(in) :: x
    is_normal4 = x == 0 .or. abs(x) >= tiny(x) .and. abs(x) <= huge(x)
  end function

  elemental type(ieee_class_type) function class4(x)
    real(4), intent(in) :: x
    integer :: grade
    grade = count([x /= 0, abs(x) >= tiny(x), abs(x) > huge(x)])
    class4%which = merge(6 - grade, 7 + grade, is_negative4(x))
    if (isnan(x)) class4 = merge(ieee_quiet_nan, ieee_signaling_nan, btest(transfer(x, 0_4), digits(x) - 2))
  end function

  elemental real(4) function value4(x, class)
    real(4), intent(in) :: x
    type(ieee_class_type), intent(in) :: class
    integer(4), parameter :: one = transfer(1.0_4, 0_4), inf = transfer(huge(x), 0_4) + 1
    integer(4), parameter :: small = transfer(tiny(x), 0_4) / 2
    integer(4), parameter :: bits(0:10) = [0_4, inf + 1, inf + small, inf, one, small, 0_4, 0_4, small, one, inf]
    value4 = transfer(bits(class%which), x)
    if (class%which >= 3 .and. class%which <= 6) value4 = -value4
  end function

  elemental logical function is_nan8(x)
    real(8), intent(in) :: x
    is_nan8 = isnan(x)
  end function

  elemental logical function is_finite8(x)
    real(8), intent(in) :: x
    is_finite8 = abs(x) <= huge(x)
  end function

  elemental logical function is_negative8(x)
    real(8), intent(in) :: x
    is_negative8 = transfer(x, 0_8) < 0 .and. .not. isnan(x)
  end function

  elemental logical function is_normal8(x)
    real(8), intent(in) :: x
    is_normal8 = x == 0 .or. abs(x) >= tiny(x) .and. abs(x) <= huge(x)
  end function

  elemental type(ieee_class_type) function class8(x)
    real(8), intent(in) :: x
    integer :: grade
    grade = count([x /= 0, abs(x) >= tiny(x), abs(x) > huge(x)])
    class8%which = merge(6 - grade, 7 + grade, is_negative8(x))
    if (isnan(x)) class8 = merge(ieee_quiet_nan, ieee_signaling_nan, btest(transfer(x, 0_8), digits(x) - 2))
  end function

  elemental real(8) function value8(x, class)
    real(8), intent(in) :: x
    type(ieee_class_type), intent(in) :: class
    integer(8), parameter :: one = transfer(1.0_8, 0_8), inf = transfer(huge(x), 0_8) + 1
    integer(8), parameter :: small = transfer(tiny(x), 0_8) / 2
    integer(8), parameter :: bits(0:10) = [0_8, inf + 1, inf + small, inf, one, small, 0_8, 0_8, small, one, inf]
    value8 = transfer(bits(class%which), x)
    if (class%which >= 3 .and. class%which <= 6) value8 = -value8
  end function

  ! The half of a real(16) that holds its sign and exponent.
  elemental integer(8) function high_half(x)
    real(16), intent(in) :: x
    integer(8) :: halves(2)
    halves = transfer(x, halves)
    high_half = halves(2)
  end function

  elemental logical function is_nan16(x)
    real(16), intent(in) :: x
    is_nan16 = isnan(x)
  end function

  elemental logical function is_finite16(x)
    real(16), intent(in) :: x
    is_finite16 = abs(x) <= huge(x)
  end function

  elemental logical function is_negative16(x)
    real(16), intent(in) :: x
    is_negative16 = high_half(x) < 0 .and. .not. isnan(x)
  end function

  elemental logical function is_normal16(x)
    real(16), intent(in) :: x
    is_normal16 = x == 0 .or. abs(x) >= tiny(x) .and. abs(x) <= huge(x)
  end function

  elemental type(ieee_class_type) function class16(x)
    real(16), intent(in) :: x
    integer :: grade
    grade = count([x /= 0, abs(x) >= tiny(x), abs(x) > huge(x)])
    class16%which = merge(6 - grade, 7 + grade, is_negative16(x))
    if (isnan(x)) class16 = merge(ieee_quiet_nan, ieee_signaling_nan, btest(high_half(x), digits(x) - 2 - 64))
  end function

  elemental real(16) function value16(x, class)
    real(16), intent(in) :: x
    type(ieee_class_type), intent(in) :: class
    integer(8), parameter :: small = 2_8**47, one = 16383 * 2 * small, inf = 32767 * 2 * small
    integer(8), parameter :: bits(0:10) = [0_8, inf + 1, inf + small, inf, one, small, 0_8, 0_8, small, one, inf]
    integer(8) :: high
    high = bits(class%which)
    if (class%which >= 3 .and. class%which <= 6) high = ibset(high, 63)
    value16 = transfer([0_8, high], x)
  end function
end module
