! Hyperviscosity within N spectral elements of 4 x 4 points.
module derivatives
  implicit none
  integer, parameter :: np = 4, levels = 16
  type element
    real(8) :: inverse(np, np, 2, 2), jacobian(np, np), t(np, np, levels)
  end type
contains
  pure function gradient(s, d, e) result(g)
    !$acc routine seq
    real(8), intent(in) :: s(np, np), d(np, np)
    type(element), intent(in) :: e
    real(8) :: g(np, np, 2), dx(np, np), dy(np, np)
    dx = matmul(d, s)
    dy = matmul(s, transpose(d))
    g(:, :, 1) = e%inverse(:, :, 1, 1) * dx + e%inverse(:, :, 2, 1) * dy
    g(:, :, 2) = e%inverse(:, :, 1, 2) * dx + e%inverse(:, :, 2, 2) * dy
  end function

  pure function divergence(v, d, e) result(div)
    !$acc routine seq
    real(8), intent(in) :: v(np, np, 2), d(np, np)
    type(element), intent(in) :: e
    real(8) :: div(np, np), a(np, np), b(np, np)
    a = e%jacobian * (e%inverse(:, :, 1, 1) * v(:, :, 1) + e%inverse(:, :, 1, 2) * v(:, :, 2))
    b = e%jacobian * (e%inverse(:, :, 2, 1) * v(:, :, 1) + e%inverse(:, :, 2, 2) * v(:, :, 2))
    div = (matmul(d, a) + matmul(b, transpose(d))) / e%jacobian
  end function

  ! The derivatives of the Lagrange polynomials at the Gauss-Lobatto points.
  function derivative_matrix() result(d)
    real(8) :: d(np, np), x(np), legendre(np)
    integer :: i, j
    x = [-1d0, -sqrt(0.2d0), sqrt(0.2d0), 1d0]
    legendre = (5 * x**3 - 3 * x) / 2
    d = 0
    do j = 1, np
      do i = 1, np
        if (i /= j) d(i, j) = legendre(i) / (legendre(j) * (x(i) - x(j)))
      end do
    end do
    d(1, 1) = -3
    d(np, np) = 3
  end function
end module

program elements
  use derivatives
  implicit none
  type(element), allocatable :: mesh(:)
  real(8) :: d(np, np), laplacian(np, np), total
  integer :: e, i, j, k, step
  allocate(mesh(N))
  d = derivative_matrix()
  do e = 1, N
    do j = 1, np
      do i = 1, np
        mesh(e)%inverse(i, j, :, 1) = [1 + 0.01d0 * i, 0.02d0 * mod(e, 5)]
        mesh(e)%inverse(i, j, :, 2) = [0.01d0 * j, 1 - 0.01d0 * mod(e, 7)]
        mesh(e)%jacobian(i, j) = 1 + 0.01d0 * (i + j)
        mesh(e)%t(i, j, :) = [(mod(e + i * j + k, 13), k = 1, levels)]
      end do
    end do
  end do
  do step = 1, 10
    !$omp parallel do private(k, laplacian)
    !$acc parallel loop copy(mesh) copyin(d) private(laplacian)
    do e = 1, N
      do k = 1, levels
        laplacian = divergence(gradient(mesh(e)%t(:, :, k), d, mesh(e)), d, mesh(e))
        mesh(e)%t(:, :, k) = mesh(e)%t(:, :, k) - 1d-4 * divergence(gradient(laplacian, d, mesh(e)), d, mesh(e))
      end do
    end do
  end do
  total = 0
  do e = 1, N
    total = total + sum(mesh(e)%t**2)
  end do
  print '(es18.10)', total
end program
