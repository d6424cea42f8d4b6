! Products of a vector with a sparse matrix of N uneven rows, in CSR form.
program sparse
  implicit none
  integer, allocatable :: start(:), column(:)
  real(8), allocatable :: entry(:), x(:), y(:)
  integer :: i, j, used, step
  allocate(start(N+1), column(24*N), entry(24*N), x(N), y(N))
  used = 0
  do i = 1, N
    start(i) = used + 1
    do j = 1, 8 + mod(7*i, 17)
      used = used + 1
      column(used) = 1 + mod(i + 37*j*j, N)
      entry(used) = 1d0 / (8 + j)
    end do
    x(i) = mod(i, 10)
  end do
  start(N+1) = used + 1
  do step = 1, 20
    call multiply(N, start, column, entry, x, y)
    call multiply(N, start, column, entry, y, x)
  end do
  print '(es16.8)', sum(x)
end program

subroutine multiply(m, start, column, entry, x, y)
  implicit none
  integer :: m, start(m+1), column(*), i, j
  real(8) :: entry(*), x(m), y(m), s
  !$omp parallel do private(s)
  !$acc parallel loop
  do i = 1, m
    s = 0
    do j = start(i), start(i+1) - 1
      s = s + entry(j) * x(column(j))
    end do
    y(i) = s
  end do
end subroutine
