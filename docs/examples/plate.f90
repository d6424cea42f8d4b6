! Smooths a plate that is at 20 degrees everywhere, so nothing should change.
program plate
  implicit none
  integer, parameter :: n = 6, m = 100
  real(8) :: old(0:n+1,0:m+1), new(n,m)
  old = 20
  call insulate(n, m, old)
  call smooth(n, m, old, new)
  print '(a, f7.3)', 'mean', sum(new) / size(new)
end program

subroutine insulate(n, m, t)
  implicit none
  integer :: n, m, j
  real(8) :: t(0:n+1,0:m+1)
  do j = 1, m
    t(0,j) = 4d0/3 * t(1,j) - 1d0/3 * t(2,j)
    t(n+1,j) = 4d0/3 * t(n,j) - 1/3 * t(n-1,j)
  end do
end subroutine

subroutine smooth(n, m, old, new)
  implicit none
  integer :: n, m, i, j
  real(8) :: old(0:n+1,0:m+1), new(n,m)
  !$acc parallel loop copyin(old) copyout(new)
  do j = 1, m
    do i = 1, n
      new(i,j) = (old(i-1,j) + old(i+1,j) + old(i,j-1) + old(i,j+1)) / 4
    end do
  end do
end subroutine
