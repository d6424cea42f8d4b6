! swsim cannot follow a descriptor into LDM, so it says that the results are at risk.
program discarded_assumed_shape
  real(8) :: a(8, 64) = 1, b(8, 64) = 0
  !$acc parallel loop copyin(a, b) ! want: note directive "copyin\(b\) is dropped"
  do j = 1, 64
    call double(a(:, j), b(:, j))
  end do
  print '(f6.1)', sum(b)
contains
  subroutine double(x, y)
    real(8) :: x(:), y(:)
    y = 2 * x
  end subroutine
end program
