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
