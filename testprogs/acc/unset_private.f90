! private gives no value; firstprivate would.
program unset_private
  implicit none
  integer :: a(100), limit, i
  limit = 50
  !$acc parallel loop private(limit)
  do i = 1, 100
    if (i > limit) a(i) = 0 ! want: error uninitialized "limit"
  end do
end program
