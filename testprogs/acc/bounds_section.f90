program bounds_section
  implicit none
  integer :: a(4, 70), r(70), k
  a = 1
  !$acc parallel loop
  do k = 1, 70
    !$acc data copyin(a(*, k-1:k)) ! want: warning out-of-bounds "fetches 0:1 of subscript 2"
    r(k) = a(1, k)
    if (k > 1) r(k) = r(k) + a(1, k-1)
    !$acc end data
  end do
  print *, sum(r)
end program
