! Each half-sweep writes one colour and reads the other, in one array.
program red_black
  implicit none
  integer, parameter :: n = 70
  real(8) :: u(0:n+1, 0:n+1)
  integer :: i, j, colour, sweep
  u = 0
  u(:, 0) = 1
  do sweep = 1, 3
    do colour = 0, 1
      !$acc parallel loop copy(u)
      do j = 1, n
        do i = 1 + mod(j + colour, 2), n, 2
          u(i, j) = (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1)) / 4
        end do
      end do
    end do
  end do
  print '(f14.8)', sum(u), u(9, 3)
end program
