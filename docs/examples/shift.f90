program shift
  real :: a(1000)
  integer :: i
  a = [(i, i = 1, 1000)]
  !$acc parallel loop
  do i = 1, 999
    a(i) = a(i + 1)
  end do
end
