program shift
  real :: u(100)
  integer :: i
  u = [(i, i = 1, 100)]
  !$acc parallel loop
  do i = 1, 99
    u(i) = u(i + 1)
  end do
  print *, 'done'
end program
