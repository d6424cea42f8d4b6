! An unset bound or subscript is one finding each, and the run still ends.
program unset_bound
  implicit none
  real(8) :: a(10, 100)
  integer :: i, j, n, k
  n = 10
  k = 1
  a = 0
  !$acc parallel loop private(n, k)
  do j = 1, 100
    do i = 1, n ! want: error uninitialized "from n"
      a(i, j) = 1
    end do
    a(k, j) = 2 ! want: error uninitialized "from k"
  end do
end program
