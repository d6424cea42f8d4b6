program bounds_copied
  implicit none
  integer :: a(8, 70), b(8, 70), i, j
  a = 1
  !$acc parallel loop copyin(a) copyout(b)
  do j = 1, 70
    do i = 1, 8
      b(i, j) = a(i, j+1) ! want: error out-of-bounds "j=70 .* a\(1,71\)"
    end do
  end do
end program
