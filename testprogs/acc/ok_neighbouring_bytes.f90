! Iterations write bytes of the same word.
program neighbouring_bytes
  implicit none
  integer(1) :: flags(130)
  character(len=130) :: text
  integer :: i
  !$acc parallel loop
  do i = 1, 130
    flags(i) = int(mod(i, 7), 1)
  end do
  text = ' '
  !$acc parallel loop copyin(flags) tile(3)
  do i = 1, 130
    text(i:i) = achar(48 + flags(i))
  end do
  print '(a)', text(1:20), text(121:130)
end program
