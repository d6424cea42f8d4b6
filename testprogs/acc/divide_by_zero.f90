program divide_by_zero
  implicit none
  real(8) :: a(100)
  integer :: i
  !$acc parallel loop copyout(a)
  do i = 1, 100
    a(i) = 1d0 / (i - 40) ! want: warning fp-exception
  end do
end program
