module grid
  use sizes
  implicit none
  private
  public :: n, field, setup, calls
  real(wp), allocatable :: field(:)
  integer :: calls = 10
contains
  subroutine setup
    allocate (field(n))
    field = weights
    calls = calls + 1
  end subroutine
end module
