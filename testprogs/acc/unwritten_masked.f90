program unwritten_masked
  implicit none
  integer :: a(100), i
  a = 0
  !$acc parallel loop copyout(a) tile(10) ! want: error copy-unwritten "a\(3\), which it never assigned"
  do i = 1, 100
    if (mod(i, 3) /= 0) a(i) = i
  end do
end program
