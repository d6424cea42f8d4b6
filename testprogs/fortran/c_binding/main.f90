program c_binding
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: output_unit
  use, intrinsic :: ieee_arithmetic
  implicit none
  type, bind(c) :: pair
    integer(c_int) :: count
    real(c_double) :: weight
  end type
  interface
    type(c_ptr) function ramp(p, step) bind(c, name='make_ramp')
      import
      type(pair), intent(in) :: p
      real(c_float), value :: step
    end function
    integer(c_size_t) function strlen(text) bind(c)
      import
      character(kind=c_char) :: text(*)
    end function
  end interface
  real(c_double), pointer :: values(:)
  type(c_ptr) :: address

  address = ramp(pair(3, 10), 0.5)
  call c_f_pointer(address, values, [3])
  write (output_unit, *) values, c_associated(address, c_loc(values)), strlen('four' // c_null_char)
  values(1) = ieee_value(values(1), ieee_negative_inf)
  print *, ieee_is_finite(values), ieee_class(values(1)) == ieee_negative_inf
end program
