! A condition must be one that a real caller meets, and each fault that it leaves is reported.
subroutine only_for_no_shift(n, k, a)
  real a(n)
  !$acc parallel loop ! findings
  do i = 1, n - k
    a(i+k) = a(i) ! want: error race
  end do
end

subroutine before_the_start(n, a, b)
  real a(n), b(n)
  !$acc parallel loop ! findings
  do i = 1, n
    b(i) = a(mod(i, n)) ! want: error out-of-bounds
  end do
end

subroutine rare_count(n, a, bad)
  real(8) a(n)
  integer bad
  !$acc parallel loop ! findings
  do i = 1, n
    if (a(i) > 1d5) bad = bad + 1 ! want: error race
  end do
end

subroutine equal_scratch(n, a)
  real a(n), w(2)
  !$acc parallel loop ! findings
  do i = 1, n
    w(1) = 1 ! want: error race
    a(i) = a(i) + w(1)
  end do
end

subroutine small_table(n, a)
  real a(4)
  !$acc parallel loop ! clean "n <= 4"
  do i = 1, n
    a(i) = 0
  end do
end

subroutine never_asks(n, a, b)
  real a(n)
  real, optional :: b(n)
  !$acc parallel loop ! clean "b is present"
  do i = 1, n
    a(i) = b(i)
  end do
end

subroutine quadruple(n, a, hits)
  real(16) a(n)
  integer hits
  !$acc parallel loop ! findings
  do i = 1, n
    if (a(i) > 0) hits = hits + 1 ! want: error race
  end do
end

subroutine passes_an_expression(n, a)
  real a(n)
  !$acc parallel loop ! proved
  do i = 1, n
    if (a(i) > 1) call add_to(a(i), 2 * i)
  end do
end

subroutine add_to(x, k)
  x = x + k
end

subroutine second_pass(n, a)
  real a(n)
  k = 0
5 continue
  !$acc parallel loop ! findings
  do i = 1, n - 1
    a(i+k) = a(i) + 1 ! want: error race
  end do
  k = k + 1
  if (k < 2) go to 5
end

subroutine shortened(n, b)
  real b(n)
  real, allocatable :: w(:)
  allocate (w(n))
  w = b(2:n)
  !$acc parallel loop ! findings
  do i = 1, n
    w(i) = b(i) ! want: error out-of-bounds
  end do
end

subroutine half_a_string(n, from, to)
  character(8) from(n), to(n), t
  t = ' '
  !$acc parallel loop ! findings
  do i = 1, n
    t(1:4) = from(i)(1:4)
    to(i) = t ! want: error serial-mismatch
    t(5:8) = from(i)(5:8)
  end do
end

subroutine last_atomic_store(n, k)
  !$acc parallel loop ! clean "order of the atomic operations on k"
  do i = 1, n
    !$acc atomic write
    k = i
  end do
end

subroutine atomic_count(n, k)
  !$acc parallel loop ! proved
  do i = 1, n
    !$acc atomic update
    k = k + i
  end do
end

subroutine random_order(n, a)
  real a(n)
  !$acc parallel loop ! clean "order of the calls"
  do i = 1, n
    call random_number(a(i))
  end do
end

subroutine pointed_at_one_array(n, shared)
  type cell
    real, pointer :: v(:)
  end type
  type(cell) cells(n)
  real, target :: shared(4)
  do i = 1, n
    cells(i)%v => shared
  end do
  !$acc parallel loop ! findings
  do i = 1, n
    cells(i)%v(1) = i ! want: error race
  end do
end

subroutine optional_behind_tests(n, a, b, c, d, wanted)
  real a(n)
  real, optional :: b(n), c(n), d(n)
  logical wanted
  if (.not. present(b)) return
  !$acc parallel loop ! proved
  do i = 1, n
    a(i) = b(i)
    if (wanted .and. present(c)) a(i) = c(i)
  end do
  if (present(d)) a(1) = 0
  !$acc parallel loop ! clean "d is present where"
  do i = 1, n
    a(i) = d(i)
  end do
end

subroutine optional_behind_the_wrong_test(n, a, c)
  real a(n)
  real, optional :: c(n)
  if (present(c)) return
  !$acc parallel loop ! findings
  do i = 1, n
    a(i) = c(i) ! want: error out-of-bounds
  end do
end

subroutine normalised_too_early(n, a)
  real a(n)
  !$acc parallel ! findings
  t = sum(a)
  !$acc loop
  do i = 1, n
    a(i) = a(i)/t ! want: error race
  end do
  !$acc end parallel
end

subroutine scaled_by_the_ghost_cell(n, a)
  real a(0:n)
  !$acc parallel ! clean "which every CPE runs"
  t = a(0)
  !$acc loop
  do i = 1, n
    a(i) = a(i)/t
  end do
  !$acc end parallel
end

subroutine vector_subscript(n, a, b)
  real a(n), b(n)
  !$acc parallel loop ! findings
  do i = 1, n - 1
    a([i, i + 1]) = b(i) ! want: error race
  end do
end

subroutine tested_too_early(n, a, b)
  real a(n), b(n)
  !$acc parallel ! findings
  if (a(1) > 0) then
    !$acc loop
    do i = 1, n
      a(i) = -b(i) ! want: error race
    end do
  end if
  !$acc end parallel
end

subroutine shift_set_by_another_name(n, a, b)
  real a(n), b(n)
  equivalence (k, l)
  k = 0
  l = 1
  !$acc parallel loop ! findings
  do i = 1, n
    a(i) = b(i + k) ! want: error out-of-bounds
  end do
end

subroutine shift_set_through_a_pointer(n, a, b)
  real a(n), b(0:n)
  integer, target :: k
  integer, pointer :: p
  p => k
  k = 1
  p = -1
  !$acc parallel loop ! proved
  do i = 1, n
    a(i) = b(i + k)
  end do
end

subroutine shapes(n, m, a, u, v)
  real a(n), u(n, m), v(n, m)
  !$acc parallel loop ! proved
  do j = 1, m
    u(2:n, j) = v(1:n - 1, j)
  end do
  !$acc parallel loop ! findings
  do j = 1, m
    u(2:n, j) = v(1:n, j) ! want: error runtime
  end do
  !$acc parallel loop ! clean "n = m"
  do j = 1, m
    u(1, j) = dot_product(a(1:n), v(1:m, j))
  end do
end

subroutine narrowed_sum(n, b, s)
  real(8) b(n), s
  !$acc parallel loop reduction(+:s) ! findings
  do i = 1, n
    s = real(s) + b(i) ! want: error serial-mismatch
  end do
end
