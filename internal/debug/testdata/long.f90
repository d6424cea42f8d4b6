! Loops that outlast a time slice, with branches, on the MPE and the CPEs.
program long
  implicit none
  integer, parameter :: n = 2000, m = 70
  real(8) :: a(n,m), total
  integer :: i, j, pass
  character(20) :: text
  a = 1
  do pass = 1, 3
    !$acc parallel loop
    do j = 1, m
      do i = 2, n
        if (mod(i, 3) == 0) cycle
        a(i,j) = a(i-1,j) / 2 + j
      end do
      do i = 1, 12 * n
        a(1,j) = a(1,j) + 1d-6
      end do
    end do
    total = 0
    do j = 1, m
      do i = 1, n
        if (a(i,j) > 2) total = total + a(i,j)
      end do
    end do
    write (text, '(f20.3)') total
    print *, pass, text
  end do
end program
