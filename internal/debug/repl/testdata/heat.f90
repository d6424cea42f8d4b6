program heat
  implicit none
  integer, parameter :: n = 8, m = 128
  type cell
    integer :: id
    real :: w(2)
  end type
  real(8) :: u(n,m), v(n,m), total
  real(8), allocatable :: extra(:)
  type(cell) :: c
  character(8) :: name
  integer :: i, j
  name = 'heat'
  c = cell(7, [0.5, 1.5])
  do j = 1, m
    do i = 1, n
      u(i,j) = i + 10*j
    end do
  end do
  v = 0
  call smooth(n, m, u, v)
  allocate(extra(3))
  extra = v(1:3,2)
  total = sum(v)
  print *, total
end program

subroutine smooth(n, m, u, v)
  implicit none
  integer :: n, m, i, j
  real(8) :: u(n,m), v(n,m), t
  !$acc parallel loop copyin(u) copyout(v)
  do j = 1, m
    do i = 1, n
      t = 2*u(i,j)
      v(i,j) = t + 1
    end do
  end do
  !$acc end parallel loop
end subroutine
