! Every iteration hands the callee the same work array.
program work_argument
  implicit none
  integer :: r(100), work(5), i
  !$acc parallel loop
  do i = 1, 100
    call powers(i, work, r(i))
  end do
end program

subroutine powers(n, w, total)
  integer :: n, w(5), total, k
  do k = 1, 5
    w(k) = n ** k ! want: error race "w\(1\)"
  end do
  total = sum(w)
end subroutine
