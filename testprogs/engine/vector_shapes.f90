! Strided loops and sums give the same bits whether or not they run several at a time.
program shapes
  implicit none
  real(8) :: a(37, 37), c(37, 37), s, t
  real(4) :: x(3, 101), product
  integer :: i, j, k
  a = reshape([(1d0 / (1 + mod(7 * i, 23)), i = 1, 37 * 37)], [37, 37])
  do i = 1, 37
    a(i, i) = 9
  end do
  c = 0
  do j = 1, 37
    do i = 1, 37
      do k = 1, 37
        c(i, j) = c(i, j) + a(i, k) * a(k, j)
      end do
    end do
  end do
  call eliminate(37, a)
  call rotate(a(:, 1), a(2, :))
  call rotate(a(5, :), a(5, :))
  s = 0
  t = 1
  do i = 1, 37
    s = s + a(i, 3) - c(3, i)
    t = 0.5d0 * a(1, i) + t
    s = s * 0.99d0
  end do
  x = 1.1
  product = 1
  do i = 2, 101
    x(1, i) = x(2, i) / 3 + x(3, i - 1)
    x(3, i) = x(1, i) * 0.7
    product = product * x(2, i)
  end do
  print *, sum(a), sum(c), s, t, sum(x), product
contains
  subroutine eliminate(n, m)
    integer :: n, i, j, k
    real(8) :: m(n, n)
    do k = 1, n - 1
      do i = k + 1, n
        m(i, k) = m(i, k) / m(k, k)
        do j = k + 1, n
          m(i, j) = m(i, j) - m(i, k) * m(k, j)
        end do
      end do
    end do
  end subroutine
  subroutine rotate(u, v)
    real(8), target :: u(:), v(:)
    real(8) :: old
    integer :: i
    do i = 1, size(u)
      old = u(i)
      u(i) = 0.6d0 * old + 0.8d0 * v(i)
      v(i) = 0.6d0 * v(i) - 0.8d0 * old
    end do
  end subroutine
end program
