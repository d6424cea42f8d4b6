program writers
  integer :: a(200), b(200), total, i, pass
  a = 0
  b = 0
  total = 0
  do pass = 1, 30
    !$acc parallel loop
    do i = 1, 200
      b(i) = b(i) + 1
    end do
    if (pass /= 4) cycle
    !$acc parallel loop
    do i = 1, 200
      a(i) = b(i) + i
    end do
    !$acc parallel loop reduction(+:total)
    do i = 1, 200
      total = total + b(i)
    end do
  end do
  print *, a(70), total
end program
