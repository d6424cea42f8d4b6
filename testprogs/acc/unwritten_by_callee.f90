! The callee fills half of each column of an allocatable array.
program unwritten_by_callee
  real(8), allocatable :: b(:, :)
  allocate(b(8, 64), source=0d0)
  !$acc parallel loop copyout(b) ! want: warning copy-unwritten "b\(5,1\)"
  do j = 1, 64
    call fill_half(b(1, j), 8)
  end do
end program

subroutine fill_half(x, n)
  real(8) :: x(n)
  x(1:n/2) = 1
end subroutine
