! The upper triangle is written from the lower one, which is only read.
program triangle
  implicit none
  integer, parameter :: n = 80
  integer :: a(n, n), i, j
  do j = 1, n
    do i = 1, n
      a(i, j) = 100 * i + j
    end do
  end do
  !$acc parallel loop
  do j = 2, n
    do i = 1, j - 1
      a(i, j) = a(j, i)
    end do
  end do
  print *, a(3, 70), a(70, 3), sum(a)
end program
