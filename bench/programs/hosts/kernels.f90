! Regions on arrays that a host passes.
subroutine smooth(n, old, new)
  implicit none
  integer :: n, i, j
  real(8) :: old(n, n), new(n, n)
  !$acc parallel loop
  do j = 2, n - 1
    do i = 2, n - 1
      new(i, j) = 0.25d0 * (old(i-1, j) + old(i+1, j) + old(i, j-1) + old(i, j+1))
    end do
  end do
end subroutine

subroutine nothing(n)
  implicit none
  integer :: n
  n = n + 1
end subroutine
