program diffuse
  implicit none
  integer, parameter :: n = 400, m = 300
  real(8) :: u(0:n+1, 0:m+1), change(n, m), depth(0:n*m), total
  integer :: i, j, step

  u = 0
  u(n/2, m/2) = 1000
  do step = 1, 10
    do j = 1, m
      do i = 1, n
        change(i, j) = u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1) - 4 * u(i, j)
      end do
    end do
    total = 0
    do j = 1, m
      do i = 1, n
        u(i, j) = u(i, j) + change(i, j) / 8
        total = total + u(i, j)
      end do
    end do
  end do
  depth(0) = total
  do i = 1, n * m
    depth(i) = depth(i-1) / 2 + 1
  end do
  print '(2f10.3)', total, depth(n*m)
end program
