! flags: -n 2
! A contiguous section is passed in place, so a receive may fill it later.
program sections
  use mpi
  implicit none
  real(8), allocatable :: u(:, :)
  real(8), pointer :: p(:, :)
  character(mpi_max_processor_name) :: name
  integer :: rank, ierr, provided, length, requests(2)
  call mpi_init_thread(mpi_thread_funneled, provided, ierr)
  call mpi_comm_rank(mpi_comm_world, rank, ierr)
  allocate(u(3, 0:3), p(3, 2), source=real(rank, 8))
  call exchange(u)
  call mpi_irecv(p(1:3, 2), 3, mpi_real8, 1 - rank, 0, mpi_comm_world, requests(1), ierr)
  call mpi_send(u(1, 0:2) + 5, 3, mpi_real8, 1 - rank, 0, mpi_comm_world, ierr)
  call mpi_wait(requests(1), mpi_status_ignore, ierr)
  call mpi_bcast(u(2, :), 4, mpi_real8, 1, mpi_comm_world, ierr)
  call mpi_get_processor_name(name, length, ierr)
  if (rank == 0) print '(18f3.0, 2l2)', u, p, len_trim(name) == length, provided == mpi_thread_funneled
  call mpi_finalize(ierr)
contains
  subroutine exchange(a)
    real(8) :: a(:, 0:)
    call mpi_irecv(a(:, 0), 3, mpi_real8, 1 - rank, 0, mpi_comm_world, requests(1), ierr)
    call mpi_isend(a(:, 2), 3, mpi_real8, 1 - rank, 0, mpi_comm_world, requests(2), ierr)
    call mpi_waitall(2, requests, mpi_statuses_ignore, ierr)
  end subroutine
end program
