! Stiff chemistry in N cells: linearly implicit steps, each with a Jacobian and a pivoted elimination.
module mechanism
  implicit none
  integer, parameter :: species = 10, reactions = 24
  type reaction
    integer :: from(2), to(2)
    real(8) :: factor, activation
  end type
contains
  subroutine eliminate(a, b)
    !$acc routine seq
    real(8), intent(inout) :: a(species, species), b(species)
    real(8) :: row(species), swap
    integer :: j, k, pivot
    do k = 1, species - 1
      pivot = k - 1 + maxloc(abs(a(k:, k)), 1)
      if (pivot /= k) then
        row = a(k, :); a(k, :) = a(pivot, :); a(pivot, :) = row
        swap = b(k); b(k) = b(pivot); b(pivot) = swap
      end if
      a(k+1:, k) = a(k+1:, k) / a(k, k)
      do j = k + 1, species
        a(k+1:, j) = a(k+1:, j) - a(k+1:, k) * a(k, j)
      end do
      b(k+1:) = b(k+1:) - a(k+1:, k) * b(k)
    end do
    do k = species, 1, -1
      b(k) = (b(k) - dot_product(a(k, k+1:), b(k+1:))) / a(k, k)
    end do
  end subroutine

  subroutine react(y, temperature, table)
    !$acc routine seq
    real(8), intent(inout) :: y(species)
    real(8), intent(in) :: temperature
    type(reaction), intent(in) :: table(reactions)
    real(8) :: rate(reactions), a(species, species), change(species), h, speed, slope
    integer :: step, r, s, m, by
    rate = table%factor * exp(-table%activation / temperature)
    h = 1d-3
    do step = 1, 8
      a = 0
      change = 0
      do s = 1, species
        a(s, s) = 1 / h
      end do
      do r = 1, reactions
        speed = rate(r) * y(table(r)%from(1)) * y(table(r)%from(2))
        do m = 1, 2
          change(table(r)%from(m)) = change(table(r)%from(m)) - speed
          change(table(r)%to(m)) = change(table(r)%to(m)) + speed
          by = table(r)%from(m)
          slope = rate(r) * y(table(r)%from(3 - m))
          do s = 1, 2
            a(table(r)%from(s), by) = a(table(r)%from(s), by) + slope
            a(table(r)%to(s), by) = a(table(r)%to(s), by) - slope
          end do
        end do
      end do
      call eliminate(a, change)
      y = max(y + change, 0d0)
      h = 2 * h
    end do
  end subroutine
end module

program kinetics
  use mechanism
  implicit none
  type(reaction) :: table(reactions)
  real(8), allocatable :: y(:,:), temperature(:)
  integer :: r, s, cell, step
  allocate(y(species, N), temperature(N))
  do r = 1, reactions
    table(r)%from = 1 + mod([r, 3 * r + r / 10 + 1], species)
    table(r)%to = 1 + mod([7 * r + 2, r + 5 + r / 7], species)
    table(r)%factor = 10d0**mod(r, 4)
    table(r)%activation = 100 * mod(r, 7)
  end do
  do cell = 1, N
    y(:, cell) = [(0.1d0 * (1 + mod(cell + s * s, 9)), s = 1, species)]
    temperature(cell) = 250 + mod(cell, 60)
  end do
  do step = 1, 3
    !$omp parallel do
    !$acc parallel loop copy(y) copyin(temperature, table)
    do cell = 1, N
      call react(y(:, cell), temperature(cell), table)
    end do
  end do
  print '(es18.10)', sum(y**2)
end program
