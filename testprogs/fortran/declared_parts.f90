! A dummy that is not polymorphic gets only the declared part of each element.
program declared_parts
  type base
    integer :: n
  end type
  type, extends(base) :: extended
    integer :: more = -1
  end type
  class(base), allocatable :: items(:)
  allocate(extended :: items(3))
  items%n = [1, 2, 3]
  call explicit(items)
  call adjacent(items)
  print *, items%n
contains
  subroutine explicit(list)
    type(base) :: list(3)
    list%n = 10 * list%n
  end subroutine
  subroutine adjacent(list)
    type(base), contiguous :: list(:)
    print *, list%n
  end subroutine
end program
