module containers
  implicit none
  type point
    real :: x = 1, y = 2
  end type
  type bag
    character(:), allocatable :: name
    type(point), allocatable :: items(:)
  end type
  type link
    integer :: value
    type(link), pointer :: next => null()
  end type
  interface operator(+)
    module procedure add
  end interface
  interface assignment(=)
    module procedure from_number
  end interface
  type(point), parameter :: origin = point(0, 0)
  type(point) :: defaults(2)
contains
  elemental type(point) function add(a, b)
    type(point), intent(in) :: a, b
    add = point(a%x + b%x, a%y + b%y)
  end function

  elemental subroutine from_number(p, n)
    type(point), intent(out) :: p
    integer, intent(in) :: n
    p%x = n
  end subroutine
end module

program derived_types
  use containers
  implicit none
  type(bag) :: a, b
  type(link), pointer :: head => null(), new
  real, target :: flat(6)
  real, pointer :: grid(:, :), column(:)
  integer, allocatable :: from(:), to(:)
  integer :: i, status

  a = bag('first', [origin, defaults + point(y=5)])
  b = a
  b%items(2:) = [7, 8]
  b%name = b%name // ' copy'
  print *, a%name, a%items%y, b%name, b%items

  do i = 1, 3
    allocate (new)
    new = link(i, head)
    head => new
  end do
  do while (associated(head))
    print *, head%value
    new => head
    head => head%next
    deallocate (new)
  end do

  flat = [(i, i = 1, 6)]
  grid(0:1, 1:3) => flat
  column => grid(1, :)
  column = -column
  print *, flat, associated(column, flat(2::2)), is_contiguous(column)

  allocate (from(-1:1), source=4)
  allocate (from(2), stat=status)
  call move_alloc(from, to)
  print *, status /= 0, allocated(from), lbound(to), to

  i = 1
  associate (chosen => a%items(i), doubled => 2 * flat)
    i = 2
    chosen%x = doubled(3)
  end associate
  block
    real :: i(size(a%items))
    i = a%items%x
    print *, i
  end block
end program
