program broken_promise
  implicit none
  integer :: a(100), i
  !$acc parallel loop cache(a) annotate(readonly(a))
  do i = 1, 100
    a(i) = i ! want: warning directive "declared readonly"
  end do
end program
