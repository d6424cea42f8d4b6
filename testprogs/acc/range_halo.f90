! The section leaves out the neighbour that the stencil reads.
program range_halo
  implicit none
  integer :: u(5, 0:71), v(5, 70), i, j
  u = 1
  !$acc parallel loop copyout(v)
  do j = 1, 70
    !$acc data copyin(u(*, j:j+1))
    do i = 1, 5
      v(i, j) = u(i, j+1) - u(i, j-1) ! want: error copy-range "u\(1,0\)"
    end do
    !$acc end data
  end do
end program
