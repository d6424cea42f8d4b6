! Negative and wide steps, with a tile that is known only at run time.
program steps
  implicit none
  integer :: a(-50:250), i, t
  a = 1
  t = 5
  !$acc parallel loop tile(t) copy(a)
  do i = 249, -48, -3
    a(i) = a(i) + i
  end do
  print *, a(249), a(248), a(-48), sum(a)
end program
