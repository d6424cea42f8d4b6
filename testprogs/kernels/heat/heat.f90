! Diffusion in the style of an old model: COMMON blocks, a Cray pointer, and routines that are given columns.
subroutine smooth(m, from, to)
  implicit none
  integer :: m, i
  real(8) :: from(m), to(m)
  to(1) = from(1)
  to(m) = from(m)
  do i = 2, m - 1
    to(i) = (from(i-1) + 2 * from(i) + from(i+1)) / 4
  end do
end subroutine

subroutine fill(m, x, level)
  implicit none
  integer :: m, i
  real(8) :: x(*), level
  do i = 1, m
    x(i) = level
  end do
end subroutine

subroutine tick(calls)
  implicit none
  integer :: calls
  calls = calls + 1
end subroutine

program heat
  implicit none
  integer, parameter :: nx = 12, ny = 80
  real(8) :: source(nx), dt
  common /physics/ source, dt
  real(8), allocatable :: u(:, :), v(:, :)
  real(8) :: work(nx), edge(ny), view(*), total
  pointer (at, view)
  integer :: i, j, step
  integer :: calls = 0
  allocate(u(nx, ny), v(nx, ny))
  dt = 0.5d0
  call fill(nx, source, 1d0)
  u = 1
  at = loc(edge)
  do j = 1, ny
    view(j) = mod(j, 4)
  end do
  do step = 1, 2
    !$acc parallel loop copyin(u, source) copyout(v) local(work)
    do j = 1, ny
      do i = 1, nx
        work(i) = u(i, j) + dt * source(i) * i
      end do
      call smooth(nx, work, v(1, j))
    end do
    !$acc parallel loop copy(u) copyin(v, edge)
    do j = 1, ny
      do i = 2, nx
        u(i, j) = (u(i, j) + v(i, j)) / 2 + edge(j)
      end do
    end do
    call tick(calls)
  end do
  total = 0
  !$acc parallel reduction(+:total)
  !$acc loop
  do j = 1, ny
    !$acc data copyin(u(1:nx, j))
    do i = 1, nx
      total = total + u(i, j)
    end do
    !$acc end data
  end do
  !$acc end parallel
  print '(f0.4, 1x, i0)', total, calls
end program
