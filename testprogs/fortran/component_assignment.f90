! Intrinsic assignment calls the type-bound assignments of components.
module counted
  implicit none
  type copy
    integer :: generation = 0
  contains
    procedure :: assign_copy
    generic :: assignment(=) => assign_copy
  end type
  type, extends(copy) :: labelled
    character(2) :: label = '--'
  end type
  type holder
    integer :: id = 0
    type(copy) :: one, row(2)
    real, allocatable :: values(:)
    character(:), allocatable :: name
    integer, pointer :: shared(:) => null()
    procedure(twice), pointer, nopass :: action => null()
  end type
  type maker
    procedure(made), pointer, nopass :: make => null()
  end type
  type, extends(holder) :: outer
    type(holder) :: inner(2)
  end type
contains
  elemental subroutine assign_copy(to, from)
    class(copy), intent(inout) :: to
    type(copy), intent(in) :: from
    to%generation = from%generation + 1
  end subroutine

  type(maker) function made()
    made = maker(null())
  end function

  integer function twice(n)
    integer, intent(in) :: n
    twice = 2 * n
  end function
end module

program component_assignment
  use counted
  implicit none
  integer, target :: numbers(3) = [4, 5, 6]
  type(holder) :: a, b, several(3)
  type(holder), allocatable :: grown(:)
  type(outer) :: x, y
  type(labelled) :: p, q
  a%id = 7
  a%values = [1.0, 2.0]
  a%name = 'first'
  a%shared => numbers(::2)
  a%action => twice
  b%values = [9.0]
  b = a
  a%values = 0
  print *, b%id, b%one, b%row, b%values, b%name, b%shared, b%action(4)
  b = b
  print *, b%one, b%values
  several = b
  several(2:) = several(:2)
  print *, several%one%generation, several(3)%name
  grown = several(2:)
  print *, grown%one%generation, grown(2)%values
  x%id = 3
  x%inner(2) = a
  y = x
  print *, y%id, y%one, y%inner(1)%row, y%inner(2)%row, y%inner(2)%name, allocated(y%values)
  p%label = 'ab'
  q = p
  print *, q
end program
