module statistics
  real(8) :: mean = 0
contains
  subroutine average(u, n)
    real(8) :: u(n)
    !$acc parallel reduction(+:mean)
    mean = 0 ! want: warning directive "only each CPE's partial result"
    !$acc loop gang reduction(+:mean)
    do i = 1, n
      mean = mean + u(i)
    end do
    !$acc end parallel
  end subroutine
end module

program wrong_as_written
  use statistics
  real(8) :: u(80), bins(4), v(80, 8)
  u = 1
  bins = 0
  call average(u, 80)
  !$acc parallel loop copyout(bins) ! want: note directive "is dropped"
  do i = 1, 80
    !$acc atomic update
    bins(mod(i, 4) + 1) = bins(mod(i, 4) + 1) + u(i) ! want: warning copy-unfetched
  end do
  !$acc parallel loop copyin(bins) ! want: note directive "is dropped"
  do i = 1, 80
    !$acc atomic update
    bins(mod(i, 4) + 1) = bins(mod(i, 4) + 1) + u(i) ! want: warning copy-discarded
  end do
  n = int(bins(1))
  !$acc parallel loop
  do j = 1, 8
    v(1:n, j) = u(2:n + 1)
    v(1:n - 1, j) = u(1:n) ! want: error runtime "extent 39 in dimension 1, but the right side has 40"
  end do
end program
