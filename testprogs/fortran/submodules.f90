! Separate module procedures, in both forms, in nested submodules and in the module itself.
module shapes
  implicit none
  integer, parameter :: sides = 3
  integer, private :: calls = 0
  type shape
    real :: width = 2
  contains
    procedure :: area
  end type
  interface
    real module function area(self)
      class(shape), intent(in) :: self
    end function
    module subroutine fill(n, list, label)
      use iso_fortran_env, only: wide => int64
      integer, intent(in) :: n
      integer(wide), intent(out) :: list(n * sides)
      character(*), optional :: label
    end subroutine
    recursive module function factorial(n) result(f)
      integer, intent(in) :: n
      integer :: f
    end function
    module integer function count_calls()
    end function
  end interface
  interface twice
    elemental module function twice_real(x)
      real, intent(in) :: x
      real :: twice_real
    end function
  end interface
contains
  module procedure count_calls
    count_calls = calls
  end procedure
end module

submodule (shapes) base
  integer :: offset = 10
  integer, parameter :: sides = 99
  interface
    module subroutine note
    end subroutine
  end interface
contains
  real module function area(self)
    class(shape), intent(in) :: self
    call note
    area = self%width**2
  end function
  module procedure fill
    integer :: wide
    wide = sides
    call each
    if (present(label)) label = 'filled'
  contains
    subroutine each
      list = [(i + offset + wide, i = 1, size(list))]
    end subroutine
  end procedure fill
end submodule base

submodule (shapes:base) leaf
contains
  module procedure note
    calls = calls + 1
    offset = offset + 1
  end procedure
  module procedure factorial
    f = 1
    if (n > 1) f = n * factorial(n - 1)
  end procedure
  module procedure twice_real
    twice_real = 2 * x
  end procedure
end submodule

program submodules
  use shapes
  type(shape) :: s
  integer(8) :: list(6)
  character(8) :: label
  print *, s%area()
  call fill(2, list, label)
  print '(*(i0,:,1x))', list, factorial(5), count_calls()
  print *, label, twice([1.0, 2.0])
end program
