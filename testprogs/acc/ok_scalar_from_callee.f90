! The callee sets lo and hi, so they are private; n is only read.
program scalar_from_callee
  implicit none
  integer :: width(100), i, lo, hi, n
  n = 1000
  !$acc parallel loop copyout(width)
  do i = 1, 100
    call share(i, n, lo, hi)
    width(i) = hi - lo + 1
  end do
  print *, width(1), width(100), sum(width)
end program

subroutine share(i, n, lo, hi)
  !$acc routine
  integer :: i, n, lo, hi
  lo = (i - 1) ** 2 * n / 10000 + 1
  hi = i ** 2 * n / 10000
end subroutine
