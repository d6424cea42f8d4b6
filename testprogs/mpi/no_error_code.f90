program no_error_code
  include 'mpif.h'
  call mpi_init(ierr)
  call mpi_barrier(mpi_comm_world) ! want: error runtime "lacks an argument"
  call mpi_finalize(ierr)
end
