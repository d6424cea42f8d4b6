! Main memory is shared, so the data routines have nothing to move.
program openacc_module
  use openacc
  implicit none
  real :: a(8, 2) = 1
  integer :: i

  call acc_copyin(a(:, 1))
  !$acc parallel loop present(a)
  do i = 1, 8
    a(i, 1) = i
  end do
  call acc_copyout(a, 32)
  print *, sum(a), acc_is_present(a)
end program
