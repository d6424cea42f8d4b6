! Each iteration aims a Cray pointer, and an inner data construct copies its target.
program cray_pointer
  implicit none
  integer :: store(5, 70), column(5), i, j
  integer(8) :: addresses(70)
  pointer (p, column)
  store = 1
  do j = 1, 70
    addresses(j) = loc(store(1, j))
  end do
  !$acc parallel loop copyin(addresses)
  do j = 1, 70
    p = addresses(j)
    !$acc data copy(column)
    do i = 1, 5
      column(i) = column(i) + i * j
    end do
    !$acc end data
  end do
  print *, sum(store)
end program
