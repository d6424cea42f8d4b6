program atomic
  implicit none
  integer :: counts(0:4), list(300), i, n, mine
  counts = 0
  n = 0
  !$acc parallel loop
  do i = 1, 300
    !$acc atomic update
    counts(mod(i * i, 5)) = counts(mod(i * i, 5)) + 1
    if (mod(i, 3) == 0) then
      !$acc atomic capture
      n = n + 1
      mine = n
      !$acc end atomic
      list(mine) = i
    end if
  end do
  print *, counts
  print *, n, sum(list(1:n))
end program
