c flags: -n 4
c     Smoothing in one dimension, with an exchange of halos.
      program halo
      implicit none
      include 'mpif.h'
      integer n
      parameter (n = 5)
      double precision u(0:n+1), whole(4*n), start
      complex z, product
      character*8 title
      integer rank, left, right, step, which, ierr
      integer requests(4), status(mpi_status_size)
      call mpi_init(ierr)
      start = mpi_wtime()
      call mpi_comm_rank(mpi_comm_world, rank, ierr)
      left = merge(mpi_proc_null, rank - 1, rank .eq. 0)
      right = merge(mpi_proc_null, rank + 1, rank .eq. 3)
      u = 0
      u(1:n) = 64 * rank
      do step = 1, 3
        call mpi_irecv(u(0), 1, mpi_real8, left, 0, mpi_comm_world,
     &    requests(1), ierr)
        call mpi_irecv(u(n+1), 1, mpi_real8, right, 0, mpi_comm_world,
     &    requests(2), ierr)
        call mpi_isend(u(1), 1, mpi_real8, left, 0, mpi_comm_world,
     &    requests(3), ierr)
        call mpi_isend(u(n), 1, mpi_real8, right, 0, mpi_comm_world,
     &    requests(4), ierr)
        call mpi_waitany(1, requests(2), which, status, ierr)
        call mpi_waitall(4, requests, mpi_statuses_ignore, ierr)
        u(1:n) = (u(0:n-1) + 2 * u(1:n) + u(2:n+1)) / 4
      end do
      call mpi_gather(u(1), n, mpi_real8, whole, n, mpi_real8, 0,
     &  mpi_comm_world, ierr)
      write (title, '(a, i1)') 'rank ', rank
      call mpi_bcast(title, 8, mpi_character, 2, mpi_comm_world, ierr)
      z = cmplx(1, rank)
      call mpi_reduce(z, product, 1, mpi_complex, mpi_prod, 0,
     &  mpi_comm_world, ierr)
      if (rank .eq. 0) then
        print '(10f7.1)', whole
        print '(a, 2f6.1, 3i2, l2)', title, product, which,
     &    status(mpi_source), ierr, mpi_wtime() .gt. start
      end if
      call mpi_finalize(ierr)
      end
