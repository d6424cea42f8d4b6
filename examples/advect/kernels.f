c     The loops of main.cpp. Bounds and arrays arrive as arguments, and
c     the ghost width is in COMMON.

      subroutine fill(nx, ny, first, u)
      implicit none
      integer nx, ny, first, ghosts, i, j
      common /grid/ ghosts
      double precision u(nx, 1-ghosts:ny+ghosts)
c$acc parallel loop
      do j = 1, ny
        do i = 1, nx
          u(i,j) = mod(first + j, 8)
        end do
      end do
      end

      subroutine fluxes(nx, ny, speed, u, flux)
      implicit none
      integer nx, ny, ghosts, i, j
      common /grid/ ghosts
      double precision speed, u(nx, 1-ghosts:ny+ghosts), flux(nx, 0:ny)
c$acc parallel loop
      do j = 0, ny
        do i = 1, nx
          flux(i,j) = speed * u(i,j)
        end do
      end do
      end

      subroutine update(nx, ny, flux, u)
      implicit none
      integer nx, ny, ghosts, i, j
      common /grid/ ghosts
      double precision flux(nx, 0:ny), u(nx, 1-ghosts:ny+ghosts)
c$acc parallel loop copy(u)
      do j = 1, ny
        do i = 1, nx
          u(i,j) = u(i,j) - (flux(i,j) - flux(i,j-1))
        end do
      end do
      end
