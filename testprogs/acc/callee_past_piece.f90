subroutine add(x, n, r)
  real(8) :: x(*), r
  r = 0
  do k = 1, n
    r = r + x(k) ! want: error copy-range "piece of a in LDM, which has 16"
  end do
end subroutine

program callee_past_piece
  real(8) :: a(130), b(128), c(4, 128)
  a = 1
  c = 1
  !$acc parallel loop copyin(c) copyout(b)
  do i = 1, 128
    call add(c(1, i), 4, b(i))
  end do
  !$acc parallel loop copyin(a) copyout(b) tile(2)
  do i = 1, 128
    call add(a(i), 2, b(i))
  end do
end program
