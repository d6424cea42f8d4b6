subroutine clear(n, x)
  real(8) :: x(*)
  !$acc parallel loop
  do i = 1, n
    x(i) = 0 ! want: warning out-of-bounds "at byte 800 of a"
  end do
end subroutine

subroutine bump(k)
  k = k + 1 ! want: error runtime "which is a constant"
end subroutine

program common_overrun
  real(8) :: a(100), dt, first(4), second(4), far(*)
  common /c/ a, dt
  pointer (p, far)
  save first, second
  dt = 0.5
  call clear(100, a)
  call clear(91, a(10))
  print '(f3.1)', dt
  call clear(101, a)
  print '(f3.1)', dt
  n = 1
  call bump(n)
  call bump(1)
  second = 1
  p = loc(first)
  far((loc(second) - p) / 8 + 1) = 2 ! want: error out-of-bounds "of first"
end program
