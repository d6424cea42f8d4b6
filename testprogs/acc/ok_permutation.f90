! An indirect store is independent when the indices are all different.
program permutation
  implicit none
  integer, parameter :: n = 211
  integer :: to(n), a(n), b(n), i
  do i = 1, n
    to(i) = mod(37 * i, n) + 1
    a(i) = i * i
  end do
  !$acc parallel loop copyin(a, to)
  do i = 1, n
    b(to(i)) = a(i)
  end do
  print *, b(1), b(100), sum(b)
end program
