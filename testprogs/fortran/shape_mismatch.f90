! Each of these stays within its arrays, so only the shapes show the fault.
program shape_mismatch
  implicit none
  real :: a(6, 6), b(6, 6)
  real, allocatable :: c(:)
  integer :: n
  b = 1
  n = 0
  a(:n, :2) = b(:n, :n)
  n = 3
  a(:n, :n) = b(4:, 4:)
  a(:n, :n) = b(:n, :)                   ! want: error runtime "left side .* extent 3 in dimension 2, but the right side has 6"
  a(:, 1) = b(:n, 1)                     ! want: error runtime "extent 6 in dimension 1, but the right side has 3"
  a(:n, 1) = b(:n, 1) + b(:, 2)          ! want: error runtime "one operand .* extent 3 in dimension 1, but the other has 6"
  where (b(:n, 1) > 0) a(:, 1) = 0       ! want: error runtime "left side .* extent 6 in dimension 1, but the mask has 3"
  where (b(:n, 1) > 0) a(:n, 1) = b(:, 1) ! want: error runtime "right side .* extent 6 in dimension 1, but the mask has 3"
  allocate (c(n), source=b(:, 1))        ! want: error runtime "extent 3 in dimension 1, but its source has 6"
  c = b(:, 1)
  c = c(:n) + c(n + 1:)
end program
