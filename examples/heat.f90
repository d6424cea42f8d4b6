! Heat on a plate. One region is tuned, one lacks its clauses, and one has a race.
program heat
  implicit none
  integer, parameter :: n = 512, m = 384
  real(8) :: old(0:n+1, 0:m+1), new(n, m), edge(0:m)
  integer :: i, j, step

  old = 0
  old(:, 0) = 100
  edge = 0
  do step = 1, 4
    !$acc parallel loop tile(j:2) copyin(old) copyout(new)
    do j = 1, m
      do i = 1, n
        new(i, j) = (old(i-1, j) + old(i+1, j) + old(i, j-1) + old(i, j+1)) / 4
      end do
    end do
    !$acc parallel loop copyin(new)
    do j = 1, m
      do i = 1, n
        old(i, j) = new(i, j)
      end do
    end do
  end do

  !$acc parallel loop
  do j = 1, m
    edge(j) = edge(j-1) + new(1, j)
  end do
  print '(f8.3)', new(n/2, 2)
end program
