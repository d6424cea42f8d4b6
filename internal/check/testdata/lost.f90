! Values that stay on the CPEs, and the ways in which later code may read them.
module lost_state
  real :: shown, unseen_until_set
  namelist /report/ shown
end module

subroutine by_an_argument(n, a, last)
  real a(n), last
  !$acc parallel loop ! findings
  do i = 1, n
    last = 2 * a(i) ! want: warning race
    a(i) = last
  end do
end

subroutine by_a_callee(n, a, r)
  real a(n)
  t = 0
  !$acc parallel loop ! findings
  do i = 1, n
    t = 2 * a(i) ! want: error race
    a(i) = t
  end do
  call keep(t, r)
end

subroutine keep(x, r)
  r = x
end

subroutine reset(x)
  x = 0
end

subroutine callee_only_sets(n, a)
  real a(n)
  !$acc parallel loop ! proved
  do i = 1, n
    t = 2 * a(i)
    a(i) = t
  end do
  call reset(t)
  a(1) = t
end

subroutine by_a_contained_routine(n, a, r)
  real a(n), t
  t = 0
  !$acc parallel loop ! findings
  do i = 1, n
    t = 2 * a(i) ! want: error race
    a(i) = t
  end do
  call finish
contains
  subroutine finish
    r = t
  end subroutine
end

subroutine by_a_namelist(n, a)
  use lost_state
  real a(n)
  !$acc parallel loop ! findings
  do i = 1, n
    shown = 2 * a(i) ! want: warning race
    a(i) = shown
  end do
  write (*, report)
end

subroutine by_a_jump_back(n, a, r)
  real a(n)
  t = 0
  k = 0
10 r = r + t
  !$acc parallel loop ! findings
  do i = 1, n
    t = 2 * a(i) ! want: error race
    a(i) = t
  end do
  k = k + 1
  if (k < 2) go to 10
end

subroutine by_another_name(n, a, r)
  real a(n), t, u
  equivalence (t, u)
  !$acc parallel loop ! findings
  do i = 1, n
    t = 2 * a(i) ! want: error race
    a(i) = t
  end do
  r = u
end

subroutine by_a_pointer(n, a, r)
  real a(n)
  real, target :: t
  real, pointer :: p
  p => t
  t = 0
  !$acc parallel loop ! findings
  do i = 1, n
    t = 2 * a(i) ! want: warning race
    a(i) = t
  end do
  r = p
end

subroutine by_the_next_call(n, a, r)
  real a(n)
  real, save :: t = 0
  r = t
  !$acc parallel loop ! findings
  do i = 1, n
    t = 2 * a(i) ! want: warning race
    a(i) = t
  end do
end

subroutine work_array_read_later(n, a, r)
  real a(n), w(2)
  w = 0
  !$acc parallel loop local(w) ! findings
  do i = 1, n
    w(1) = a(i) ! want: error serial-mismatch
    w(2) = 2 * w(1)
    a(i) = w(2)
  end do
  call keep(w(2), r)
end
