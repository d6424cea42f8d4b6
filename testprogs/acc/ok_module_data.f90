module grid
  implicit none
  integer :: n, i
  real(8) :: h, t
  real(8), allocatable :: x(:), y(:)
contains
  subroutine square()
    !$acc parallel loop copyin(x, h) copyout(y) tile(16)
    do i = 1, n
      t = x(i) * h
      y(i) = t * t
    end do
  end subroutine
end module

! The loop's index and its temporary are module variables.
program module_data
  use grid
  n = 500
  h = 0.5d0
  allocate(x(n), y(n))
  x = [(real(i, 8), i = 1, n)]
  call square()
  print '(f14.2)', sum(y)
end program
