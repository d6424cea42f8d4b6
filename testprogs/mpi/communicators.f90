! flags: -n 6
program communicators
  use mpi
  implicit none
  integer :: rank, ierr, half, grid, row, some, world_group, group, sub, total, left, right, up, down
  integer :: dims(2), coords(2)
  call mpi_init(ierr)
  call mpi_comm_rank(mpi_comm_world, rank, ierr)

  call mpi_comm_split(mpi_comm_world, mod(rank, 2), -rank, half, ierr)
  call mpi_comm_rank(half, sub, ierr)
  total = rank
  call mpi_allreduce(mpi_in_place, total, 1, mpi_integer, mpi_sum, half, ierr)
  call show(sub)
  call show(total)
  call mpi_comm_free(half, ierr)

  dims = 0
  call mpi_dims_create(6, 2, dims, ierr)
  call mpi_cart_create(mpi_comm_world, 2, dims, [.true., .false.], .false., grid, ierr)
  call mpi_cart_coords(grid, rank, 2, coords, ierr)
  call mpi_cart_shift(grid, 0, 1, up, down, ierr)
  call mpi_cart_shift(grid, 1, 1, left, right, ierr)
  call show(10 * coords(1) + coords(2))
  call show(up)
  call show(merge(99, right, right == mpi_proc_null))
  call mpi_cart_sub(grid, [.false., .true.], row, ierr)
  call mpi_allreduce(rank, total, 1, mpi_integer, mpi_max, row, ierr)
  call show(total)

  call mpi_comm_group(mpi_comm_world, world_group, ierr)
  call mpi_group_incl(world_group, 3, [4, 0, 3], group, ierr)
  call mpi_comm_create(mpi_comm_world, group, some, ierr)
  sub = 99
  if (some /= mpi_comm_null) call mpi_comm_rank(some, sub, ierr)
  call show(sub)
  call mpi_finalize(ierr)
contains
  subroutine show(value)
    integer, intent(in) :: value
    integer :: values(6)
    call mpi_gather(value, 1, mpi_integer, values, 1, mpi_integer, 0, mpi_comm_world, ierr)
    if (rank == 0) print '(6i4)', values
  end subroutine
end program
