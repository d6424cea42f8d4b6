! local applies to the region's own statements: the callee reads the shared work.
module scratch
  real(8), allocatable :: work(:)
  real(8) :: total(64)
contains
  subroutine add_up(j)
    total(j) = sum(work)
  end subroutine
end module

program callee_uses_unprivatized
  use scratch
  allocate(work(4), source=0d0)
  !$acc parallel loop local(work) ! want: warning directive "add_up uses the original"
  do j = 1, 64
    work(:) = j
    call add_up(j)
  end do
  print '(f6.1)', sum(total)
end program
