! A 7-point Jacobi stencil on an N^3 grid.
program stencil
  implicit none
  real(8), allocatable :: u(:,:,:), v(:,:,:)
  integer :: i, j, k, step
  allocate(u(0:N+1,0:N+1,0:N+1), v(0:N+1,0:N+1,0:N+1))
  do k = 0, N+1
    do j = 0, N+1
      do i = 0, N+1
        u(i,j,k) = mod(i + 3*j + 7*k, 16)
        v(i,j,k) = u(i,j,k)
      end do
    end do
  end do
  do step = 1, 24
    call sweep(N, u, v)
    call sweep(N, v, u)
  end do
  print '(es16.8)', sum(u)
end program

subroutine sweep(m, u, v)
  implicit none
  integer :: m, i, j, k
  real(8) :: u(0:m+1,0:m+1,0:m+1), v(0:m+1,0:m+1,0:m+1)
  !$omp parallel do
  !$acc parallel loop
  do k = 1, m
    do j = 1, m
      do i = 1, m
        v(i,j,k) = 0.4d0*u(i,j,k) + 0.1d0*(u(i-1,j,k) + u(i+1,j,k) + u(i,j-1,k) + u(i,j+1,k) + u(i,j,k-1) + u(i,j,k+1))
      end do
    end do
  end do
end subroutine
