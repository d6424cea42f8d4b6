! Pointers that start at a target, and a function that returns a procedure.
module targets
  implicit none
  type leaf
    integer :: id = 1
  end type
  type(leaf), target, save :: last
  type node
    integer :: id = 1
    type(leaf), pointer :: next => last
    procedure(twice), pointer, nopass :: step => twice
  end type
  real, target :: grid(0:3, 2) = reshape([1, 2, 3, 4, 5, 6, 7, 8], [4, 2])
  character(5), target :: word = 'hello'
  real, pointer :: whole(:,:) => grid, row(:) => grid(3:1:-2, 2), cell => grid(1, 1)
  character(:), pointer :: part => word(2:4)
  class(leaf), pointer :: polymorphic => last
  procedure(twice), pointer :: action => twice
  integer, parameter :: size_of = 4
  type sized
    integer :: size_of = size_of
  end type
contains
  integer function twice(n)
    integer, intent(in) :: n
    twice = 2 * n
  end function
  integer function square(n)
    integer, intent(in) :: n
    square = n * n
  end function
  function choose(squares) result(chosen)
    logical, intent(in) :: squares
    procedure(twice), pointer :: chosen
    chosen => twice
    if (squares) chosen => square
  end function
  subroutine apply(f)
    procedure(twice) :: f
    print *, f(5)
  end subroutine
  subroutine locals
    type(node) :: fresh
    type(node), allocatable :: heap(:)
    allocate(heap(2))
    print *, fresh%next%id, heap(2)%step(4)
    fresh = node(2, null())
    print *, associated(fresh%next), fresh%step(1)
  end subroutine
end module

program initial_targets
  use targets
  integer, target :: n
  integer, pointer :: p => n
  type(node) :: many(3)
  type(sized) :: s
  n = 6
  last%id = 9
  print *, p, lbound(whole), row, cell, part, polymorphic%id, action(2), s
  print *, many(3)%next%id, many(2)%step(3), associated(many(1)%next, last)
  call locals
  action => choose(.true.)
  print *, action(3)
  call apply(choose(.false.))
  stop 0, quiet=n > 0
end program
