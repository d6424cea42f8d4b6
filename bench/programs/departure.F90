! Semi-Lagrangian transport of three tracers on N x N points, by cubic interpolation at the departure points.
module transport
  implicit none
contains
  pure function cubic(s) result(w)
    !$acc routine seq
    real(8), intent(in) :: s
    real(8) :: w(-1:2)
    w = [-s * (s - 1) * (s - 2) / 6, (s + 1) * (s - 1) * (s - 2) / 2, -(s + 1) * s * (s - 2) / 2, (s + 1) * s * (s - 1) / 6]
  end function

  subroutine carry(u, v, old, new)
    real(8), intent(in) :: u(:,:), v(:,:), old(:,:,:)
    real(8), intent(inout) :: new(:,:,:)
    real(8) :: x, y, wx(4), wy(4), near(4, 4)
    integer :: i, j, m, ix, iy
    !$omp parallel do private(i, m, x, y, ix, iy, wx, wy, near)
    !$acc parallel loop private(wx, wy, near)
    do j = 1, size(u, 2)
      do i = 1, size(u, 1)
        x = min(max(i - u(i, j), 2d0), size(u, 1) - 2d0)
        y = min(max(j - v(i, j), 2d0), size(u, 2) - 2d0)
        ix = floor(x); iy = floor(y)
        wx = cubic(x - ix); wy = cubic(y - iy)
        do m = 1, size(old, 3)
          near = old(ix-1:ix+2, iy-1:iy+2, m)
          new(i, j, m) = max(dot_product(matmul(wx, near), wy), minval(near(2:3, 2:3)))
        end do
      end do
    end do
  end subroutine
end module

program departure
  use transport
  implicit none
  real(8), allocatable :: u(:,:), v(:,:), a(:,:,:), b(:,:,:)
  integer :: i, j, step
  allocate(u(N, N), v(N, N), a(N, N, 3), b(N, N, 3))
  do j = 1, N
    do i = 1, N
      u(i, j) = 5d0 * (j - N / 2) / N
      v(i, j) = 5d0 * (N / 2 - i) / N
      a(i, j, :) = [mod(i / 9 + j / 7, 2), mod(i, 5), mod(i + j, 11)]
    end do
  end do
  do step = 1, 5
    call carry(u, v, a, b)
    call carry(u, v, b, a)
  end do
  print '(es18.10)', sum(a)
end program
