! What the calls in the tree add to a routine's verdict.
subroutine shift(n, from, to)
  real from(n), to(n)
  !$acc parallel loop ! findings
  do i = 2, n
    to(i) = from(i-1) ! want: error race
  end do
end

subroutine scale_into(n, from, to)
  real from(n), to(n)
  !$acc parallel loop ! proved
  do i = 1, n
    to(i) = 2 * from(i)
  end do
end

subroutine stale_copy(n, from, to)
  real from(n), to(n)
  !$acc parallel loop copyin(from) copy(to) ! findings
  do i = 1, n
    to(i) = 2 * from(i) ! want: error serial-mismatch
    to(i) = to(i) + from(i)
  end do
end

subroutine overwritten_by_a_copy(n, kept, changed)
  integer(2) kept(3, n), changed(3, n)
  !$acc parallel loop copy(kept) ! findings
  do i = 1, n
    do j = 2, 3
      changed(1, i) = kept(j, i) + 5_2
    end do
    kept(3, i) = 0 ! want: error serial-mismatch
  end do
end

subroutine weighted(n, a, total, weight)
  real(8) a(n), total, weight
  !$acc parallel loop reduction(+:total) ! findings
  do i = 1, n
    total = total + a(i) * weight ! want: error serial-mismatch
  end do
end

subroutine offset_by(n, k, a)
  real a(2*n)
  !$acc parallel loop ! findings
  do i = 1, n
    a(i) = a(i+k) ! want: error race, want: note race
  end do
end

subroutine caller(n, u, small, d, s)
  real u(2*n)
  integer(2) small(3, n)
  real(8) d(n), s
  call shift(n, u, u)
  call scale_into(n, u, u)
  call stale_copy(n, u, u)
  call overwritten_by_a_copy(n, small, small)
  call weighted(n, d, s, s)
  call offset_by(n, 1, u)
end

subroutine grow(n)
  n = n + 2
end

subroutine size_changed_by_a_callee(n, a)
  real a(n)
  call grow(n)
  !$acc parallel loop ! findings
  do i = 1, n
    a(i) = 0 ! want: error out-of-bounds
  end do
end

subroutine grow_common
  common /sizes/ m
  m = m + 1
end

subroutine common_size_changed(a)
  common /sizes/ m
  real a(m)
  call grow_common
  !$acc parallel loop ! findings
  do i = 1, m
    a(i) = 0 ! want: error out-of-bounds
  end do
end

subroutine passed_as_a_procedure(n, from, to)
  real from(n), to(n)
  !$acc parallel loop ! findings
  do i = 2, n
    to(i) = from(i-1) ! want: error race
  end do
end

subroutine apply(kernel, n, u, v)
  real u(n), v(n)
  call kernel(n, u, v)
end

subroutine behind_a_pointer(n, from, to)
  real from(n), to(n)
  !$acc parallel loop ! findings
  do i = 2, n
    to(i) = from(i-1) ! want: error race
  end do
end

subroutine indirect_caller(n, u)
  real, target :: u(n)
  real, pointer :: p(:)
  external passed_as_a_procedure
  call apply(passed_as_a_procedure, n, u, u)
  call point
  call behind_a_pointer(n, u, p)
contains
  subroutine point
    p => u
  end subroutine
end
