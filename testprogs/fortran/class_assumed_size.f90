! A polymorphic array of assumed size is passed on where it lies.
module cells
  type cell
    integer :: n
  end type
contains
  subroutine outer(a)
    class(cell) :: a(*)
    call inner(a)
  end subroutine

  subroutine inner(a)
    type(cell) :: a(3)
    print *, a
  end subroutine
end module

program class_assumed_size
  use cells
  type(cell) :: a(3) = [cell(4), cell(5), cell(6)]
  call outer(a)
end program
