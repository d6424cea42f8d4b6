! Implicit diffusion down each column, with the residual of the solution.
program tridiagonal
  implicit none
  integer, parameter :: nz = 12, ny = 80
  real(8) :: rhs(nz, ny), x(nz, ny), weight(nz), upper(nz), norm
  integer :: j, k
  do k = 1, nz
    weight(k) = 2.5d0 + 0.125d0 * k
  end do
  do j = 1, ny
    do k = 1, nz
      rhs(k, j) = mod(j * k, 11)
    end do
  end do
  !$acc parallel loop copyin(rhs, weight) copyout(x) local(upper)
  do j = 1, ny
    upper(1) = -1 / weight(1)
    x(1, j) = rhs(1, j) / weight(1)
    do k = 2, nz
      upper(k) = -1 / (weight(k) + upper(k - 1))
      x(k, j) = -(rhs(k, j) + x(k - 1, j)) * upper(k)
    end do
    call substitute(nz, upper, x(1, j))
  end do
  norm = 0
  !$acc parallel loop copy(rhs) copyin(x(1:nz, j), weight) reduction(+:norm)
  do j = 1, ny
    do k = 2, nz - 1
      rhs(k, j) = rhs(k, j) - weight(k) * x(k, j) + x(k - 1, j) + x(k + 1, j)
      norm = norm + x(k, j)**2
    end do
  end do
  print '(f0.3, 1x, f0.3)', norm, sum(abs(rhs))
end program

subroutine substitute(n, upper, x)
  !$acc routine seq
  implicit none
  integer :: n, k
  real(8) :: upper(n), x(n)
  do k = n - 1, 1, -1
    x(k) = x(k) - upper(k) * x(k + 1)
  end do
end subroutine
