! A fourth-order wave equation on an N x N grid in COMMON, in single precision.
program wave
  implicit none
  real :: p(N,N,3), speed(N,N)
  common /field/ p, speed
  integer :: i, j, step, old, now, new
  speed = 0.1
  do j = 1, N
    do i = 1, N
      p(i,j,:) = 1 + mod(i * j, 5)
    end do
  end do
  do step = 0, 59
    old = 1 + mod(step, 3); now = 1 + mod(step + 1, 3); new = 1 + mod(step + 2, 3)
    !$omp parallel do
    !$acc parallel loop
    do j = 3, N - 2
      do i = 3, N - 2
        p(i,j,new) = 2*p(i,j,now) - p(i,j,old) + speed(i,j) * (-5*p(i,j,now) &
          + 1.3333333 * (p(i-1,j,now) + p(i+1,j,now) + p(i,j-1,now) + p(i,j+1,now)) &
          - 0.0833333 * (p(i-2,j,now) + p(i+2,j,now) + p(i,j-2,now) + p(i,j+2,now)))
      end do
    end do
  end do
  print '(es16.8)', sum(dble(p(:,:,new)))
end program
