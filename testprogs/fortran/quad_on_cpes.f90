! real(16) in a region, and one that is never set.
program quad_on_cpes
  real(16) :: a(64), b(64), third
  a = 1
  !$acc parallel loop copyin(a) copyout(b)
  do i = 1, 64
    third = a(i) / 3
    b(i) = third * i
  end do
  print '(f36.30)', b(64)
  call forgets(a)
end program

subroutine forgets(a)
  real(16) :: a(64), b(64), scratch(2)
  !$acc parallel loop copyout(b) local(scratch)
  do i = 1, 64
    scratch(1) = a(i)
    b(i) = scratch(2) + 1
  end do
  if (b(1) > 0) a = 0 ! want: error uninitialized "scratch"
end subroutine
