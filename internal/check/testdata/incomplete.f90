subroutine needs_little(n, a)
  use absent, only: timer, factor
  real a(n)
  call timer(n)
  call undefined(a)
  !$acc parallel loop ! proved
  do i = 1, n
    a(i) = 0
  end do
  !$acc parallel loop ! unchecked "module absent"
  do i = 1, n
    a(i) = factor
  end do
  !$acc parallel loop ! unchecked "helper is called"
  do i = 1, n
    call helper(a(i))
  end do
  call limits(last)
  !$acc parallel loop ! unchecked "line 18: limits is called"
  do i = 1, last
    a(i) = 0
  end do
  !$acc parallel loop copy(a ! unchecked "incomplete.f90:23" want: error compile
  do i = 1, n
    a(i) = 0
  end do
end

subroutine needs_a_header(a)
  include 'sizes.h'
  real a(*)
  !$acc parallel loop ! unchecked "sizes.h.*-I"
  do i = 1, n
    a(i) = 0
  end do
end
