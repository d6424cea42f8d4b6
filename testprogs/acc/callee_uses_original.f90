! The region works on a piece of c in LDM, and the callee on c in main memory.
module field
  real(8) :: c(4, 64) = 0, weight(4) = 2
contains
  subroutine set_first(j)
    c(1, j) = j * weight(1)
  end subroutine
end module

program callee_uses_original
  use field
  !$acc parallel loop copyin(weight) copy(c) ! want: warning directive "set_first uses the original"
  do j = 1, 64
    call set_first(j)
    c(2, j) = c(1, j) * weight(2)
  end do
  print '(f6.1)', sum(c(2, :))
end program
