subroutine past_the_end(n, a, b)
  real a(n), b(n)
  !$acc parallel loop ! findings
  do i = 1, n
    a(i) = b(i+1) ! want: error out-of-bounds
  end do
end

subroutine reversal(n, a)
  real a(n)
  !$acc parallel loop ! findings
  do i = 1, n
    a(i) = a(n+1-i) ! want: error race
  end do
end

subroutine far_apart(n, a)
  real a(n+100)
  !$acc parallel loop ! findings
  do i = 1, n
    a(i) = a(i+100) ! want: error race
  end do
end

subroutine rare_branch(n, mode, limit, a)
  real a(0:n), limit
  !$acc parallel loop ! findings
  do i = 1, n
    if (mode == 37 .and. limit < -5) a(i) = a(i-1) ! want: error race
  end do
end

subroutine counting(n, a, hits)
  integer hits
  real a(n)
  !$acc parallel loop ! findings
  do i = 1, n
    if (a(i) < 0) hits = hits + 1 ! want: error race
  end do
end

subroutine wrong_operator(n, a, p)
  real(8) a(n), p
  !$acc parallel loop reduction(+:p) ! findings
  do i = 1, n
    p = a(i) - p ! want: error serial-mismatch
  end do
end

subroutine lost(n, a)
  real a(n)
  !$acc parallel loop copyin(a) ! findings
  do i = 1, n
    a(i) = 2 * a(i) ! want: error copy-discarded
  end do
end

subroutine too_large(n, a)
  real(8) a(10000,n)
  !$acc parallel loop copy(a) ! findings; want: error ldm-overflow
  do j = 1, n
    a(:,j) = 0
  end do
end

subroutine through_a_callee(n, m, a)
  real a(n,m)
  !$acc parallel loop ! findings
  do j = 1, m
    call accumulate(n, a(1,j))
  end do
end

subroutine accumulate(n, column)
  real column(n)
  common /totals/ total
  total = total + sum(column) ! want: error race
end

subroutine host(n, a)
  real a(n)
  call inner
contains
  subroutine inner
    !$acc parallel loop ! findings
    do i = 2, n
      a(i) = a(i-1) ! want: error race
    end do
  end subroutine
end

subroutine rarely_skipped(n, u, v)
  real u(n), v(n)
  !$acc parallel loop copyout(v) ! findings; want: error copy-unwritten
  do i = 1, n
    if (u(i) < 1e5) v(i) = u(i)
  end do
end

subroutine lost_after_updates(n, a, b, c)
  real a(n), b(n), c(n)
  !$acc parallel loop copyin(a, b, c) ! findings
  do i = 1, n
    c(i) = a(i) ! want: warning copy-discarded
    b(i) = 0 ! want: error copy-discarded
    b(i) = b(i) + c(i)
  end do
end

subroutine even_sizes_only(n, a)
  real a(n)
  !$acc parallel loop ! findings
  do i = 1, n, 2
    a(n+1-i) = a(2) + 1 ! want: error race
  end do
end
