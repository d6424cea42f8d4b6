! The outer loop alone would be independent.
program collapsed
  implicit none
  integer :: a(0:9, 5), i, j
  a = 1
  !$acc parallel loop collapse(2)
  do j = 1, 5
    do i = 1, 9
      a(i, j) = a(i-1, j) + 1 ! want: error race "j=1, i=1 .* a\(1,1\)"
    end do
  end do
end program
