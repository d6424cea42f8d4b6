! The propagation and growth of ocean wave spectra on a sea of N x N points, with islands.
module waves
  implicit none
  integer, parameter :: numbers = 25, directions = 12
  real(4), parameter :: g = 9.81, pi = 3.1415927
contains
  subroutine grow(e, wavenumber, cosine, sine, wind_x, wind_y)
    !$acc routine seq
    real(4), intent(inout) :: e(numbers, directions)
    real(4), intent(in) :: wavenumber(numbers), cosine(directions), sine(directions), wind_x, wind_y
    real(4) :: source(numbers, directions), energy, mean, omega, input, moved
    integer :: k, d, turned
    energy = 0
    mean = 0
    do d = 1, directions
      do k = 1, numbers
        energy = energy + e(k, d)
        mean = mean + e(k, d) * wavenumber(k)
      end do
    end do
    mean = mean / energy
    do d = 1, directions
      do k = 1, numbers
        omega = sqrt(g * wavenumber(k))
        input = max(0.0, (wind_x * cosine(d) + wind_y * sine(d)) * omega / g - 1)
        source(k, d) = omega * e(k, d) * (0.003 * input - 0.5 * energy * mean * wavenumber(k))
      end do
    end do
    do d = 1, directions
      turned = mod(d, directions) + 1
      do k = 2, numbers - 1
        moved = 2 * e(k, d) * (e(k, d) - e(k+1, turned))
        source(k, d) = source(k, d) - 2 * moved
        source(k-1, d) = source(k-1, d) + moved
        source(k+1, turned) = source(k+1, turned) + moved
      end do
    end do
    e = max(e + source, 1e-9)
  end subroutine
end module

program spectrum
  use waves
  implicit none
  real(4), allocatable :: e(:,:,:,:), moved(:,:,:,:)
  logical, allocatable :: sea(:,:)
  real(4) :: wavenumber(numbers), speed(numbers), cosine(directions), sine(directions), a, b
  real(8) :: total
  integer :: i, j, k, d, from_i, from_j, step
  allocate(e(numbers, directions, 0:N+1, 0:N+1), moved(numbers, directions, N, N), sea(N, N))
  wavenumber = [(0.01 + 0.001 * k * k, k = 1, numbers)]
  speed = 0.03 * sqrt(g / wavenumber)
  cosine = [(real(cos(2d0 * pi * d / directions)), d = 1, directions)]
  sine = [(real(sin(2d0 * pi * d / directions)), d = 1, directions)]
  e = 0
  do j = 1, N
    do i = 1, N
      sea(i, j) = mod(i / 5 + 2 * (j / 4), 7) /= 3
      if (sea(i, j)) e(:, :, i, j) = 1e-3 * (1 + mod(i + j, 4))
    end do
  end do
  do step = 1, 8
    !$omp parallel do collapse(2) private(k, d, a, b, from_i, from_j)
    !$acc parallel loop collapse(2) copyin(speed, cosine, sine)
    do j = 1, N
      do i = 1, N
        if (.not. sea(i, j)) cycle
        do d = 1, directions
          from_i = i - int(sign(1.0, cosine(d)))
          from_j = j - int(sign(1.0, sine(d)))
          do k = 1, numbers
            a = speed(k) * abs(cosine(d))
            b = speed(k) * abs(sine(d))
            moved(k, d, i, j) = (1 - b) * ((1 - a) * e(k, d, i, j) + a * e(k, d, from_i, j)) &
                              + b * ((1 - a) * e(k, d, i, from_j) + a * e(k, d, from_i, from_j))
          end do
        end do
      end do
    end do
    !$omp parallel do collapse(2)
    !$acc parallel loop collapse(2) copyin(wavenumber, cosine, sine)
    do j = 1, N
      do i = 1, N
        if (.not. sea(i, j)) cycle
        e(:, :, i, j) = moved(:, :, i, j)
        call grow(e(:, :, i, j), wavenumber, cosine, sine, 8.0 + mod(j, 9), mod(i, 7) - 3.0)
      end do
    end do
  end do
  total = 0
  do j = 1, N
    do i = 1, N
      total = total + sum(real(e(:, :, i, j), 8))
    end do
  end do
  print '(es18.10)', total
end program
