! flags: -n 3
module operators
  use mpi_f08
  use iso_c_binding
contains
  subroutine append(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer :: len
    type(MPI_Datatype) :: datatype
    integer, pointer :: a(:), b(:)
    call c_f_pointer(invec, a, [len])
    call c_f_pointer(inoutvec, b, [len])
    if (datatype == MPI_INTEGER) b = 10 * a + b
  end subroutine
end module

subroutine older(comm)
  use mpi, only: mpi_allreduce, mpi_in_place, mpi_integer, mpi_sum, mpi_sizeof
  integer :: comm, n, bytes, error
  n = 1
  call mpi_allreduce(mpi_in_place, n, count=1, op=mpi_sum, datatype=mpi_integer, ierror=error, comm=comm)
  call mpi_sizeof(1d0, bytes, error)
  if (n /= 3 .or. bytes /= 8 .or. error /= 0) stop 1
end subroutine

program modern
  use operators
  implicit none
  type(MPI_Op) :: op
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: status
  type(MPI_File) :: file
  integer :: rank, digits(2), ranks(3), back(3), error
  character(MPI_MAX_OBJECT_NAME) :: name
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call older(MPI_COMM_WORLD%MPI_VAL)
  call MPI_Op_create(append, .false., op)
  digits = [rank + 1, 9 - rank]
  call MPI_Iallreduce(MPI_IN_PLACE, digits, 2, MPI_INTEGER, op, MPI_COMM_WORLD, requests(1))
  call MPI_Iallgather(rank, 1, MPI_INTEGER, ranks, 1, MPI_INTEGER, MPI_COMM_WORLD, requests(2))
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
  call MPI_File_open(MPI_COMM_WORLD, 'ranks  ', MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, &
                     MPI_INFO_NULL, file, error)
  call MPI_File_write_at_all(file, 4_MPI_OFFSET_KIND * (2 - rank), rank, 1, MPI_INTEGER, MPI_STATUS_IGNORE)
  call MPI_File_sync(file)
  call MPI_Barrier(MPI_COMM_WORLD)
  call MPI_File_read(file, back, 3, MPI_INTEGER, MPI_STATUS_IGNORE)
  call MPI_File_close(file)
  if (rank == 2) call MPI_Send(digits, 2, MPI_INTEGER, dest=0, tag=7, comm=MPI_COMM_WORLD)
  if (rank == 0) then
    call MPI_Recv(digits, 2, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, status)
    call MPI_Comm_get_name(MPI_COMM_WORLD, name, rank)
    print '(11i4, l2, 1x, a)', digits, ranks, back, status%MPI_SOURCE, status%MPI_TAG, error, &
      all(requests == MPI_REQUEST_NULL), trim(name)
  end if
  call MPI_Finalize()
end
