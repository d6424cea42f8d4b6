program mistakes
  implicit none
  integer, parameter :: n = 300
  real(8) :: a(n), b(n), w(2), t, total
  integer :: i, found
  a = 1

  ! OpenACC would make t private.
  !$omp target teams distribute parallel do
  do i = 1, n
    t = a(i) + i ! want: error race
    b(i) = t
  end do

  !$omp target teams distribute parallel do
  do i = 1, n
    w(1) = a(i) + i ! want: error race
    b(i) = w(1)
  end do

  total = 0
  !$omp target teams distribute parallel do map(tofrom: total)
  do i = 1, n
    total = total + a(i) ! want: error race
  end do

  !$omp target teams distribute parallel do
  do i = 1, n
    b(i) = a(i + 1) ! want: error out-of-bounds
  end do

  found = 0
  !$omp target
  found = 1 ! want: warning directive "firstprivate"
  !$omp end target
  print *, found
end program
