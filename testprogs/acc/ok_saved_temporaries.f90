! status and noise are saved variables that only callees set, and nobody reads later.
program saved_temporaries
  implicit none
  integer :: a(100), i
  integer, save :: status
  real, save :: noise
  !$acc parallel loop
  do i = 1, 100
    call random_number(noise)
    call halve(i, a(i), status)
    a(i) = a(i) + int(noise)
  end do
  print *, sum(a)
end program

subroutine halve(n, half, remainder)
  integer :: n, half, remainder
  half = n / 2
  remainder = mod(n, 2)
end subroutine
