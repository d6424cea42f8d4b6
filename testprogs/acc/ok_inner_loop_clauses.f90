program inner_loop_clauses
  implicit none
  integer :: r(90), i, j, s, t
  !$acc parallel loop gang
  do i = 1, 90
    s = 0
    t = i
    !$acc loop vector reduction(+:s) private(t)
    do j = 1, 10
      t = j * j
      s = s + t
    end do
    r(i) = s
    do j = 1, 100
      if (j * j > i) exit
    end do
    if (mod(i, 2) == 0) cycle
    r(i) = r(i) + j
  end do
  print *, r(1), r(2), r(89), sum(r)
end program
