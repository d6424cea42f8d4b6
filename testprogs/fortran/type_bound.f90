module shapes
  implicit none
  type, abstract :: figure
  contains
    procedure(measure), deferred :: area
    procedure :: smaller
    generic :: operator(<) => smaller
  end type
  abstract interface
    real function measure(self)
      import figure
      class(figure), intent(in) :: self
    end function
  end interface
  type, extends(figure) :: square
    real :: side = 1
  contains
    procedure :: area => square_area
  end type
  type, extends(square) :: frame
    real, allocatable :: holes(:)
  contains
    procedure :: area => frame_area
  end type
  type holder
    class(figure), allocatable :: it
  end type
  type noisy
    integer :: id
  contains
    final :: announce
  end type
contains
  real function square_area(self)
    class(square), intent(in) :: self
    square_area = self%side**2
  end function

  real function frame_area(self)
    class(frame), intent(in) :: self
    frame_area = self%square%area() - sum(self%holes)
  end function

  logical function smaller(a, b)
    class(figure), intent(in) :: a, b
    smaller = a%area() < b%area()
  end function

  subroutine announce(self)
    type(noisy) :: self
    print *, 'finalized', self%id
  end subroutine

  subroutine show(x)
    class(*), intent(in) :: x
    select type (x)
    type is (real)
      print *, 'real', x
    type is (character(*))
      print *, 'string ', x
    class default
      print *, 'something else'
    end select
  end subroutine
end module

program type_bound
  use shapes
  implicit none
  type(holder) :: all(3)
  procedure(measure), pointer :: unset => null()
  class(*), allocatable :: anything
  integer :: i

  allocate (square :: all(1)%it)
  allocate (all(2)%it, source=frame(3, [1.0, 0.5]))
  all(3) = all(2)
  do i = 1, 2
    select type (it => all(i)%it)
    class is (square)
      print *, 'some square', it%side
    type is (frame)
      it%holes = 4
    end select
  end do
  print *, (all(i)%it%area(), i = 1, 3), all(2)%it < all(3)%it, same_type_as(all(1)%it, all(2)%it), associated(unset)
  allocate (anything, source=2.5)
  call show(anything)
  anything = 'text'
  call show(anything)
  call show(all(1)%it)
  block
    type(noisy) :: local
    local%id = 5
  end block
end program
