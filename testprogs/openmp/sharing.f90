! Each loop is correct under OpenMP's rules for what is shared.
module scales
  real(8) :: factor = 2
  !$omp declare target(factor)
contains
  real(8) function scaled(x)
    !$omp declare target
    real(8), intent(in) :: x
    scaled = factor * x
  end function
end module

program sharing
  use scales
  use omp_lib
  implicit none
  integer, parameter :: n = 200, m = 7
  real(8) :: a(n), b(n, m), work(3), total, top, t
  integer :: i, j, last, start, counts(4)
  logical :: on_host

  !$omp target teams distribute parallel do private(t) map(from: a)
  do i = 1, n
    t = i
    a(i) = scaled(t)
  end do

  !$omp target data map(to: a) map(from: b)
  !$omp target teams distribute parallel do simd collapse(2) private(work)
  do j = 1, m
    do i = 1, n
      work = [a(i), real(j, 8), 1d0]
      b(i, j) = sum(work)
    end do
  end do
  !$omp end target data

  total = 0
  top = 0
  !$omp target teams distribute reduction(+: total) reduction(max: top)
  do i = 1, n
    total = total + b(i, m)
    top = max(top, b(i, 1))
  end do

  counts = 0
  start = 5
  !$omp target parallel do firstprivate(start) lastprivate(last) map(tofrom: counts)
  do i = 1, n
    last = i + start
    !$omp atomic
    counts(mod(i, 4) + 1) = counts(mod(i, 4) + 1) + 1
  end do

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target
  print '(2f10.1, 5i5, 2l2)', total, top, last, counts, on_host, omp_is_initial_device()
end program
