! The whole array would not fit in LDM; one column at a time does.
program inner_data
  implicit none
  real(8) :: u(500, 40, 6), v(500, 40, 6)
  integer :: i, j, k
  u = 1.5d0
  !$acc parallel loop
  do k = 1, 6
    do j = 1, 40
      !$acc data copyin(u(*, j, k)) copyout(v(*, j, k))
      do i = 1, 500
        v(i, j, k) = u(i, j, k) * (i + j + k)
      end do
      !$acc end data
    end do
  end do
  print '(f14.1)', sum(v)
end program
