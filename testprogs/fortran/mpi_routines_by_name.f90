! A USE may name the routines of MPI, or leave the program to declare them.
program mpi_routines_by_name
  use mpi, only: mpi_init, count_ranks => mpi_comm_size, mpi_comm_world
  call mpi_init(ierr)
  call count_ranks(mpi_comm_world, n, ierr)
  print '(i0)', n
  call finish
end program

subroutine finish
  use mpi
  external mpi_finalize
  call mpi_finalize(ierr)
end subroutine
