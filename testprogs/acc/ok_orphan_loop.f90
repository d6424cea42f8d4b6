program orphan_loop
  implicit none
  integer :: a(10), i
  a = 1
  !$acc loop ! want: note directive "outside any region"
  do i = 2, 10
    a(i) = a(i-1) * 2
  end do
  print *, a(10)
end program
