! Made by: go test ./internal/rt/mpi -update
module mpi
  implicit none
  include 'mpif.h'
  ! A program gets a routine only if its USE names it, and so is free to declare the others itself.
  procedure(), private :: MPI_Abort, MPI_Accumulate, MPI_Address, MPI_Allgather
  procedure(), private :: MPI_Allgatherv, MPI_Alloc_mem, MPI_Allreduce, MPI_Alltoall
  procedure(), private :: MPI_Alltoallv, MPI_Alltoallw, MPI_Attr_get, MPI_Barrier
  procedure(), private :: MPI_Bcast, MPI_Bsend, MPI_Buffer_attach, MPI_Buffer_detach
  procedure(), private :: MPI_Cancel, MPI_Cart_coords, MPI_Cart_create, MPI_Cart_get
  procedure(), private :: MPI_Cart_rank, MPI_Cart_shift, MPI_Cart_sub, MPI_Cartdim_get
  procedure(), private :: MPI_Comm_compare, MPI_Comm_create, MPI_Comm_create_errhandler, MPI_Comm_create_group
  procedure(), private :: MPI_Comm_dup, MPI_Comm_free, MPI_Comm_get_attr, MPI_Comm_group
  procedure(), private :: MPI_Comm_rank, MPI_Comm_set_errhandler, MPI_Comm_size, MPI_Comm_spawn
  procedure(), private :: MPI_Comm_split, MPI_Comm_split_type, MPI_Dims_create, MPI_Errhandler_set
  procedure(), private :: MPI_Error_class, MPI_Error_string, MPI_Exscan, MPI_File_close
  procedure(), private :: MPI_File_open, MPI_File_read, MPI_File_read_all, MPI_File_read_at
  procedure(), private :: MPI_File_read_at_all, MPI_File_seek, MPI_File_set_view, MPI_File_write
  procedure(), private :: MPI_File_write_all, MPI_File_write_at, MPI_File_write_at_all, MPI_Finalize
  procedure(), private :: MPI_Finalized, MPI_Free_mem, MPI_Gather, MPI_Gatherv
  procedure(), private :: MPI_Get, MPI_Get_address, MPI_Get_count, MPI_Get_processor_name
  procedure(), private :: MPI_Get_version, MPI_Graph_create, MPI_Group_difference, MPI_Group_excl
  procedure(), private :: MPI_Group_free, MPI_Group_incl, MPI_Group_intersection, MPI_Group_rank
  procedure(), private :: MPI_Group_size, MPI_Group_translate_ranks, MPI_Group_union, MPI_Iallgather
  procedure(), private :: MPI_Iallreduce, MPI_Ialltoall, MPI_Ialltoallv, MPI_Ibarrier
  procedure(), private :: MPI_Ibcast, MPI_Ibsend, MPI_Igather, MPI_Info_create
  procedure(), private :: MPI_Info_free, MPI_Info_set, MPI_Init, MPI_Init_thread
  procedure(), private :: MPI_Initialized, MPI_Intercomm_create, MPI_Intercomm_merge, MPI_Iprobe
  procedure(), private :: MPI_Irecv, MPI_Ireduce, MPI_Irsend, MPI_Iscatter
  procedure(), private :: MPI_Isend, MPI_Issend, MPI_Op_create, MPI_Op_free
  procedure(), private :: MPI_Pack, MPI_Pack_size, MPI_Probe, MPI_Put
  procedure(), private :: MPI_Recv, MPI_Recv_init, MPI_Reduce, MPI_Reduce_scatter
  procedure(), private :: MPI_Reduce_scatter_block, MPI_Request_free, MPI_Rsend, MPI_Scan
  procedure(), private :: MPI_Scatter, MPI_Scatterv, MPI_Send, MPI_Send_init
  procedure(), private :: MPI_Sendrecv, MPI_Sendrecv_replace, MPI_Ssend, MPI_Ssend_init
  procedure(), private :: MPI_Start, MPI_Startall, MPI_Test, MPI_Testall
  procedure(), private :: MPI_Testany, MPI_Testsome, MPI_Type_commit, MPI_Type_contiguous
  procedure(), private :: MPI_Type_create_hindexed, MPI_Type_create_hvector, MPI_Type_create_indexed_block, MPI_Type_create_resized
  procedure(), private :: MPI_Type_create_struct, MPI_Type_create_subarray, MPI_Type_dup, MPI_Type_extent
  procedure(), private :: MPI_Type_free, MPI_Type_get_extent, MPI_Type_hindexed, MPI_Type_hvector
  procedure(), private :: MPI_Type_indexed, MPI_Type_size, MPI_Type_struct, MPI_Type_vector
  procedure(), private :: MPI_Unpack, MPI_Wait, MPI_Waitall, MPI_Waitany
  procedure(), private :: MPI_Waitsome, MPI_Win_allocate, MPI_Win_create, MPI_Win_fence
  procedure(), private :: MPI_Win_free, MPI_Win_lock, MPI_Win_unlock
end module mpi
