! A product of N x N matrices, a column of the result at a time.
program product
  implicit none
  real(8) :: a(N,N), b(N,N), c(N,N)
  integer :: i, j, k
  do j = 1, N
    do i = 1, N
      a(i,j) = mod(i + 2*j, 7) - 3
      b(i,j) = mod(3*i + j, 5) * 0.5d0
    end do
  end do
  !$omp parallel do
  !$acc parallel loop copyin(b) copyout(c)
  do j = 1, N
    do i = 1, N
      c(i,j) = 0
    end do
    do k = 1, N
      do i = 1, N
        c(i,j) = c(i,j) + a(i,k) * b(k,j)
      end do
    end do
  end do
  print '(es16.8)', sum(c*c)
end program
