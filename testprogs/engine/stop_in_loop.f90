! A loop that may stop the program has its checks hoisted, and still stops with the right values.
! status: 3
module totals
  integer :: total = 0
end module

program stop_in_loop
  use totals
  integer :: a(100), b(100), i
  a = [(i, i = 1, 100)]
  b = 0
  do i = 1, 100
    if (a(i) < 0) then
      print *, a(i + 1000)
      stop 1
    end if
    b(i) = 2 * a(i)
  end do
  do i = 1, 100
    total = total + b(i)
    b(i) = total
    if (total > 100) then
      print '(4i5)', i, total, b(i - 1), b(i + 1)
      stop 3
    end if
  end do
end program
