! swsim reports the usual exceptions as findings, and keeps no flags. So a
! program may set flags and modes, but ends if it asks whether a flag is raised.
module ieee_exceptions
  implicit none
  intrinsic :: ieee_support_flag, ieee_support_halting, ieee_unsupported
  private :: ieee_unsupported, halts

  type ieee_flag_type
    integer, private :: which
  end type
  type(ieee_flag_type), parameter :: ieee_overflow = ieee_flag_type(1), ieee_divide_by_zero = ieee_flag_type(2), &
    ieee_invalid = ieee_flag_type(3), ieee_underflow = ieee_flag_type(4), ieee_inexact = ieee_flag_type(5)
  type(ieee_flag_type), parameter :: ieee_usual(3) = [ieee_overflow, ieee_divide_by_zero, ieee_invalid]
  type(ieee_flag_type), parameter :: ieee_all(5) = [ieee_usual, ieee_underflow, ieee_inexact]

  type ieee_status_type
    logical, private :: halts(5)
  end type
  type ieee_modes_type
    logical, private :: halts(5)
  end type

  logical :: halts(5) = .false.
  !$omp threadprivate(halts)
contains
  elemental subroutine ieee_get_flag(flag, flag_value)
    type(ieee_flag_type), intent(in) :: flag
    logical, intent(out) :: flag_value
    call ieee_unsupported('ieee_get_flag')
  end subroutine

  elemental subroutine ieee_set_flag(flag, flag_value)
    type(ieee_flag_type), intent(in) :: flag
    logical, intent(in) :: flag_value
  end subroutine

  elemental subroutine ieee_get_halting_mode(flag, halting)
    type(ieee_flag_type), intent(in) :: flag
    logical, intent(out) :: halting
    halting = halts(flag%which)
  end subroutine

  impure elemental subroutine ieee_set_halting_mode(flag, halting)
    type(ieee_flag_type), intent(in) :: flag
    logical, intent(in) :: halting
    if (halting .and. flag%which > size(ieee_usual)) call ieee_unsupported('halting on ieee_underflow or ieee_inexact')
    halts(flag%which) = halting
  end subroutine

  subroutine ieee_get_status(status_value)
    type(ieee_status_type), intent(out) :: status_value
    status_value%halts = halts
  end subroutine

  subroutine ieee_set_status(status_value)
    type(ieee_status_type), intent(in) :: status_value
    halts = status_value%halts
  end subroutine

  subroutine ieee_get_modes(modes)
    type(ieee_modes_type), intent(out) :: modes
    modes%halts = halts
  end subroutine

  subroutine ieee_set_modes(modes)
    type(ieee_modes_type), intent(in) :: modes
    halts = modes%halts
  end subroutine
end module
