! Loops whose stores feed later iterations must not be run several at a time.
program overlapping
  implicit none
  real(8) :: a(200)
  real(4) :: b(200), last
  integer :: shift, i
  do shift = -9, 9, 3
    a = [(dble(i), i = 1, 200)]
    call axpy(150, a(20), a(20 + shift), a(100))
    print '(i3, es24.16)', shift, sum(a)
  end do
  b = 1
  do i = 2, 161
    last = b(i + 1) * 0.5 + b(i)
    b(i) = last / 3 + b(i + 17)
    b(i + 20) = b(i) - 1
  end do
  print *, sum(b), last, i
end program

subroutine axpy(n, y, x, factor)
  implicit none
  integer :: n, i
  real(8) :: y(n), x(n), factor(1)
  do i = 1, n
    y(i) = 0.5d0 * y(i) + x(i) / factor(1)
  end do
end subroutine
