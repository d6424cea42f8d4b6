! flags: -n 2
! Until its wait, the bytes that a receive fills are the library's.
program pending_receive
  use mpi
  implicit none
  real(8) :: u(4, 0:3) = 1, row(4) = 2, total
  real(8), allocatable :: roomy(:)
  integer :: rank, ierr, i, j, across, request
  call mpi_init(ierr)
  call mpi_comm_rank(mpi_comm_world, rank, ierr)
  call mpi_type_vector(4, 1, 4, mpi_real8, across, ierr)
  call mpi_type_commit(across, ierr)

  ! Work on the interior may overlap the exchange.
  call mpi_irecv(u(1, 0), 1, across, 1 - rank, 0, mpi_comm_world, request, ierr)
  !$acc parallel loop copy(u)
  do j = 0, 3
    do i = 2, 4
      u(i, j) = u(i, j) + 1
    end do
  end do
  u(2:, :) = 2 * u(2:, :)
  call finish

  ! So may the use of room that the message does not need.
  allocate(roomy(8))
  call mpi_irecv(roomy, 8, mpi_real8, 1 - rank, 0, mpi_comm_world, request, ierr)
  roomy(5:) = 3
  call finish

  call mpi_irecv(u(1, 0), 4, mpi_real8, 1 - rank, 0, mpi_comm_world, request, ierr)
  total = 0
  do j = 1, 2
    do i = 1, 4
      total = total + u(i, j - 1) ! want: error race "u\(1,0\) is read while a receive into it is pending"
    end do
  end do
  call finish

  call mpi_recv_init(roomy, 8, mpi_real8, 1 - rank, 0, mpi_comm_world, request, ierr)
  roomy = 0
  call mpi_start(request, ierr)
  roomy(4) = 1 ! want: error race "roomy\(4\) is written"
  call finish

  call mpi_irecv(u(1, :), 4, mpi_real8, 1 - rank, 0, mpi_comm_world, request, ierr) ! want: error race "passed as a copy"
  call finish

  call mpi_irecv(u(1, 0), 4, mpi_real8, 1 - rank, 0, mpi_comm_world, request, ierr)
  call mpi_send(u(1, 0), 1, across, 1 - rank, 0, mpi_comm_world, ierr) ! want: warning race "is read while"
  call mpi_wait(request, mpi_status_ignore, ierr)
  call mpi_finalize(ierr)
contains
  subroutine finish
    call mpi_send(row, 4, mpi_real8, 1 - rank, 0, mpi_comm_world, ierr)
    call mpi_wait(request, mpi_status_ignore, ierr)
  end subroutine
end program
