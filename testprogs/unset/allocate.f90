subroutine bump(n)
  n = n + 1
end subroutine

subroutine total(u, n)
  real(8) :: u(n), s, most
  !$acc parallel loop reduction(+:s) ! want: warning uninitialized "never set"
  do i = 1, n
    s = s + u(i)
  end do
  if (n < 0) print *, s
end subroutine

program allocate
  integer, allocatable :: owner(:)
  real(8), allocatable :: u(:), sums(:)
  integer :: calls
  allocate(owner(64), u(64), sums(2))
  u = 1
  call bump(calls)
  print *, calls ! want: error uninitialized "from calls"
  !$acc parallel loop copyin(owner)
  do i = 1, 64
    if (owner(i) == 1) u(i) = 2 ! want: error uninitialized "from owner decides a branch"
  end do
  !$acc parallel loop reduction(+:sums) ! want: error uninitialized "from sums decides the result of this reduction"
  do i = 1, 64
    sums(1) = sums(1) + u(i)
  end do
  print *, sums(1)
  if (size(u) < 0) call total(u, 64)
end program
