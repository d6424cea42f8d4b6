! A section limited to the loops leaves the ghost cells alone.
program section_of_range
  implicit none
  integer :: u(0:9, 0:71), i, j
  u = 9
  !$acc parallel loop copyout(u(1:8, j))
  do j = 1, 70
    do i = 1, 8
      u(i, j) = 0
    end do
  end do
  print *, sum(u)
end program
