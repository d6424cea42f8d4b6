module particles
  type :: point
    integer :: id
  end type
end module

program parent_components
  use particles, spot => point
  implicit none
  type, extends(spot) :: ion
    integer :: charge
  end type
  type, extends(ion) :: tracer
    integer :: age
  end type
  type :: pair
    sequence
    integer :: first, second
  end type
  type(tracer) :: t
  type(pair), target :: pairs(2) = [pair(1, 2), pair(3, 4)]
  type(pair), pointer :: typed(:)
  class(*), pointer :: untyped(:)
  t = tracer(ion=ion(spot=spot(1), charge=2), age=3)
  print *, t, t%spot, t%ion%spot%id
  t = tracer(age=6, ion=ion(4, 5))
  print *, t
  untyped => pairs
  typed => untyped
  print *, typed%second
end program
