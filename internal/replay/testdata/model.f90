module state
  real(8), allocatable :: source(:)
  procedure(half), pointer :: weight
contains
  real(8) function half()
    half = 0.5d0
  end function
end module

subroutine setup(n)
  use state
  allocate (source(n + 1))
  source = 4
  weight => half
end subroutine

real(8) function relax(u, n)
  use state
  real(8) :: u(n), w, table
  integer :: steps
  common /counts/ steps, pad, table(2)
  w = weight()
  !$acc parallel loop
  do i = 2, n
    u(i) = w * (u(i) + source(i))
  end do
  steps = steps + 1
  relax = u(2) + steps
end function
