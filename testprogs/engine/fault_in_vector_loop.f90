! One division by zero in the middle of a long loop; infinite inputs are no exception.
program faults
  implicit none
  real(8) :: a(300, 70), b(300, 70), big
  integer :: i, j
  a = 2
  a(150, 66) = 0
  !$acc parallel loop
  do j = 1, 70
    do i = 1, 300
      b(i, j) = 1 / (1 / a(i, j)) ! want: warning fp-exception "j=66 \(CPE 1\)"
    end do
  end do
  big = huge(big)
  a = big * a(1, 1)
  !$acc parallel loop
  do j = 1, 70
    do i = 1, 300
      a(i, j) = a(i, j) + b(i, j)
    end do
  end do
  print *, sum(b), a(1, 1)
end program
