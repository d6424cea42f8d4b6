! Running sums down each column, by a Fortran kernel, with a total over two ranks.
! flags: -n 2
program columns
  use mpi
  implicit none
  real(8) :: a(16, 128), b(16, 128)
  common /grid/ a, b
  integer, external :: slave_accumulate
  integer :: i, j, rank, depth, ierr, request
  real(8) :: mine, theirs, both
  call mpi_init(ierr)
  call mpi_comm_rank(mpi_comm_world, rank, ierr)
  do j = 1, 128
    do i = 1, 16
      a(i, j) = i + mod(j, 3) + rank
    end do
  end do
  depth = 16
  call athread_init()
  call athread_spawn(slave_accumulate, depth)
  call athread_join()
  mine = sum(b)
  call mpi_irecv(theirs, 1, mpi_real8, 1 - rank, 0, mpi_comm_world, request, ierr)
  call mpi_send(mine, 1, mpi_real8, 1 - rank, 0, mpi_comm_world, ierr)
  call mpi_wait(request, mpi_status_ignore, ierr)
  mine = mine + 2 * theirs
  call mpi_allreduce(mine, both, 1, mpi_real8, mpi_sum, mpi_comm_world, ierr)
  if (rank == 0) print '(i0)', nint(both)
  call mpi_finalize(ierr)
end program
