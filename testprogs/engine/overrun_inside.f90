! Each overrun stays inside the real object, so the values are those of gfortran.
subroutine last(w, n, x)
  real :: w(n)
  x = w(n+1)  ! want: error out-of-bounds
  w(n+2) = 60  ! want: error out-of-bounds
end
subroutine before(w)
  real :: w(2)
  k = 0
  w(k) = w(k-1) + 1  ! want: error out-of-bounds
end
subroutine loop(w, n)
  real :: w(n)
  do i = 1, n + 2
    w(i) = i  ! want: error out-of-bounds
  end do
end
subroutine section(w, n)
  real :: w(n)
  w(2:n+1) = 7  ! want: error out-of-bounds
  print *, sum(w(1:n+2))  ! want: error out-of-bounds
  print *, w(n:n+2)  ! want: error out-of-bounds
end
subroutine text(s, n)
  character(2) :: s
  s(2:n) = 'xyz'  ! want: error out-of-bounds
  print *, s(1:n+1)  ! want: error out-of-bounds
end
subroutine records(r, n)
  type pair
    sequence
    integer a, b
  end type
  type(pair) r(n)
  r(n+1) = r(n+2)  ! want: error out-of-bounds
end
subroutine region(w, v, n)
  real :: w(n), v(n)
  !$acc parallel loop
  do i = 1, n
    w(i) = v(i+1)  ! want: error out-of-bounds
  end do
  !$acc parallel loop
  do i = 1, n
    v(i+1) = -w(i)  ! want: error out-of-bounds
  end do
end
program p
  type pair
    sequence
    integer a, b
  end type
  type(pair) :: r(3) = [pair(1,2), pair(3,4), pair(5,6)]
  real :: work(5) = [10, 20, 30, 40, 50], other(5)
  character(6) :: s = 'abcdef'
  integer head(2), tail
  common /c/ head, tail
  call last(work, 3, x)
  print *, x, work
  call before(work(3))
  print *, work
  call loop(work, 3)
  print *, work
  call section(work, 3)
  call text(s, 4)
  call records(r, 1)
  print *, r
  k = 3
  head(k) = 9  ! want: error out-of-bounds
  print *, tail
  other = 0
  call region(other, work, 4)
  print *, other, work
end
