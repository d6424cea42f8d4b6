! A strided section is passed as a copy. Copying it in and out is no access of the user's.
program sections_on_cpes
  implicit none
  real :: weights(2, 8), table(100, 8), total(100), scratch(3, 8)
  real, external :: weigh
  integer :: i

  weights = 2
  !$acc parallel loop local(scratch) copyout(total)
  do i = 1, 100
    call fill(scratch(2, :), i)
    total(i) = weigh(weights(1, :), scratch(2, :))
  end do
  !$acc parallel loop copyout(table)
  do i = 1, 100
    call fill(table(i, :), i)
  end do
  print *, sum(total), sum(table)
contains
  subroutine fill(row, n)
    real, intent(out) :: row(8)
    integer, intent(in) :: n
    row = n
  end subroutine
end program

real function weigh(a, b)
  real :: a(8), b(8)
  weigh = dot_product(a, b)
end function
