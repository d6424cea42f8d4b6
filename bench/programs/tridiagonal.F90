! A tridiagonal solve in each of N columns, with a scratch array in LDM.
program tridiagonal
  implicit none
  integer, parameter :: levels = 200
  real(8), allocatable :: t(:,:)
  real(8) :: upper(levels), pivot
  integer :: column, k, step
  allocate(t(levels, N))
  do column = 1, N
    t(:, column) = [(mod(k * column, 13), k = 1, levels)]
  end do
  do step = 1, 10
    !$omp parallel do private(upper, pivot)
    !$acc parallel loop copy(t) local(upper)
    do column = 1, N
      upper(1) = -0.1d0
      do k = 2, levels
        pivot = 1 / (1.2d0 + 0.1d0 * upper(k-1))
        upper(k) = -0.1d0 * pivot
        t(k, column) = (t(k, column) + 0.1d0 * t(k-1, column)) * pivot
      end do
      do k = levels - 1, 1, -1
        t(k, column) = t(k, column) - upper(k) * t(k+1, column)
      end do
    end do
  end do
  print '(es16.8)', sum(t)
end program
