! work is assigned in LDM only, on purpose, and nobody reads it afterwards.
program copyin_scratch
  implicit none
  integer :: work(8), r(100), i, k, pass
  work = 0
  do pass = 1, 2
    !$acc parallel loop copyin(work) copyout(r)
    do i = 1, 100
      do k = 1, 8
        work(k) = i * k * pass
      end do
      r(i) = work(3) + work(8)
    end do
  end do
  work = 5
  print *, sum(r), sum(work)
end program
