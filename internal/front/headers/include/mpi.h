/* Made by: go test ./internal/rt/mpi -update */
#ifndef _MPI_H
#define _MPI_H 1
#include <stdint.h>
typedef int MPI_Comm, MPI_Group, MPI_Datatype, MPI_Op, MPI_Request, MPI_Errhandler, MPI_Info, MPI_Win, MPI_File, MPI_Fint;
typedef long MPI_Aint, MPI_Offset;
typedef struct MPI_Status { int MPI_SOURCE, MPI_TAG, MPI_ERROR, __bytes; } MPI_Status;
typedef void MPI_User_function(void *, void *, int *, MPI_Datatype *);
#define MPI_Comm_f2c(comm) (comm)
#define MPI_Comm_c2f(comm) (comm)
#define MPI_BOTTOM ((void *)0L)
#define MPI_IN_PLACE ((void *)-1L)
#define MPI_STATUS_IGNORE ((MPI_Status *)1L)
#define MPI_STATUSES_IGNORE MPI_STATUS_IGNORE
#define MPI_VERSION (2)
#define MPI_SUBVERSION (2)
#define MPI_ANY_SOURCE (-2)
#define MPI_ANY_TAG (-1)
#define MPI_PROC_NULL (-1)
#define MPI_UNDEFINED (-32766)
#define MPI_COMM_WORLD (1140850688)
#define MPI_COMM_SELF (1140850689)
#define MPI_COMM_NULL (1140850687)
#define MPI_GROUP_EMPTY (1207959552)
#define MPI_GROUP_NULL (1207959551)
#define MPI_DATATYPE_NULL (1275068415)
#define MPI_REQUEST_NULL (1811939327)
#define MPI_OP_NULL (1476395007)
#define MPI_INFO_NULL (0)
#define MPI_IDENT (0)
#define MPI_CONGRUENT (1)
#define MPI_SIMILAR (2)
#define MPI_UNEQUAL (3)
#define MPI_THREAD_SINGLE (0)
#define MPI_THREAD_FUNNELED (1)
#define MPI_THREAD_SERIALIZED (2)
#define MPI_THREAD_MULTIPLE (3)
#define MPI_ORDER_C (56)
#define MPI_ORDER_FORTRAN (57)
#define MPI_ERRORS_ARE_FATAL (1)
#define MPI_ERRORS_RETURN (2)
#define MPI_MAX_PROCESSOR_NAME (128)
#define MPI_MAX_ERROR_STRING (512)
#define MPI_BSEND_OVERHEAD (96)
#define MPI_TAG_UB (1)
#define MPI_COMM_TYPE_SHARED (1)
#define MPI_MODE_CREATE (1)
#define MPI_MODE_RDONLY (2)
#define MPI_MODE_WRONLY (4)
#define MPI_MODE_RDWR (8)
#define MPI_SUCCESS (0)
#define MPI_ERR_BUFFER (1)
#define MPI_ERR_COUNT (2)
#define MPI_ERR_TYPE (3)
#define MPI_ERR_TAG (4)
#define MPI_ERR_COMM (5)
#define MPI_ERR_RANK (6)
#define MPI_ERR_ROOT (7)
#define MPI_ERR_GROUP (8)
#define MPI_ERR_OP (9)
#define MPI_ERR_TOPOLOGY (10)
#define MPI_ERR_DIMS (11)
#define MPI_ERR_ARG (12)
#define MPI_ERR_UNKNOWN (13)
#define MPI_ERR_TRUNCATE (14)
#define MPI_ERR_OTHER (15)
#define MPI_ERR_INTERN (16)
#define MPI_ERR_IN_STATUS (17)
#define MPI_ERR_PENDING (18)
#define MPI_ERR_REQUEST (19)
#define MPI_ERR_ACCESS (20)
#define MPI_ERR_AMODE (21)
#define MPI_ERR_BAD_FILE (22)
#define MPI_ERR_FILE (23)
#define MPI_ERR_FILE_EXISTS (24)
#define MPI_ERR_IO (25)
#define MPI_ERR_NO_MEM (26)
#define MPI_ERR_NO_SPACE (27)
#define MPI_ERR_NO_SUCH_FILE (28)
#define MPI_ERR_LASTCODE (29)
#define MPI_MAX (1476395008)
#define MPI_MIN (1476395009)
#define MPI_SUM (1476395010)
#define MPI_PROD (1476395011)
#define MPI_LAND (1476395012)
#define MPI_LOR (1476395013)
#define MPI_LXOR (1476395014)
#define MPI_BAND (1476395015)
#define MPI_BOR (1476395016)
#define MPI_BXOR (1476395017)
#define MPI_MAXLOC (1476395018)
#define MPI_MINLOC (1476395019)
#define MPI_BYTE (1275068416)
#define MPI_PACKED (1275068417)
#define MPI_CHARACTER (1275068418)
#define MPI_UNSIGNED_CHAR (1275068419)
#define MPI_UINT8_T (1275068420)
#define MPI_C_BOOL (1275068421)
#define MPI_CHAR (1275068422)
#define MPI_SIGNED_CHAR (1275068423)
#define MPI_INT8_T (1275068424)
#define MPI_INTEGER1 (1275068425)
#define MPI_SHORT (1275068426)
#define MPI_INT16_T (1275068427)
#define MPI_INTEGER2 (1275068428)
#define MPI_UNSIGNED_SHORT (1275068429)
#define MPI_UINT16_T (1275068430)
#define MPI_INT (1275068431)
#define MPI_INT32_T (1275068432)
#define MPI_INTEGER (1275068433)
#define MPI_INTEGER4 (1275068434)
#define MPI_LOGICAL (1275068435)
#define MPI_UNSIGNED (1275068436)
#define MPI_UINT32_T (1275068437)
#define MPI_LONG (1275068438)
#define MPI_LONG_LONG (1275068439)
#define MPI_LONG_LONG_INT (1275068440)
#define MPI_INT64_T (1275068441)
#define MPI_INTEGER8 (1275068442)
#define MPI_AINT (1275068443)
#define MPI_UNSIGNED_LONG (1275068444)
#define MPI_UNSIGNED_LONG_LONG (1275068445)
#define MPI_UINT64_T (1275068446)
#define MPI_FLOAT (1275068447)
#define MPI_REAL (1275068448)
#define MPI_REAL4 (1275068449)
#define MPI_DOUBLE (1275068450)
#define MPI_LONG_DOUBLE (1275068451)
#define MPI_DOUBLE_PRECISION (1275068452)
#define MPI_REAL8 (1275068453)
#define MPI_COMPLEX (1275068454)
#define MPI_COMPLEX8 (1275068455)
#define MPI_C_COMPLEX (1275068456)
#define MPI_C_FLOAT_COMPLEX (1275068457)
#define MPI_DOUBLE_COMPLEX (1275068458)
#define MPI_COMPLEX16 (1275068459)
#define MPI_C_DOUBLE_COMPLEX (1275068460)
#define MPI_2INT (1275068461)
#define MPI_2INTEGER (1275068462)
#define MPI_SHORT_INT (1275068463)
#define MPI_LONG_INT (1275068464)
#define MPI_FLOAT_INT (1275068465)
#define MPI_DOUBLE_INT (1275068466)
#define MPI_2REAL (1275068467)
#define MPI_2DOUBLE_PRECISION (1275068468)
int MPI_Init(int *, char ***);
int MPI_Init_thread(int *, char ***, int, int *);
int MPI_Finalize(void);
int MPI_Initialized(int *);
int MPI_Finalized(int *);
int MPI_Abort(MPI_Comm, int);
int MPI_Get_version(int *, int *);
int MPI_Get_processor_name(char *, int *);
int MPI_Error_string(int, char *, int *);
int MPI_Alloc_mem(MPI_Aint, MPI_Info, void *);
int MPI_Free_mem(void *);
int MPI_Error_class(int, int *);
int MPI_Comm_set_errhandler(MPI_Comm, MPI_Errhandler);
int MPI_Errhandler_set(MPI_Comm, MPI_Errhandler);
int MPI_Send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
int MPI_Rsend(const void *, int, MPI_Datatype, int, int, MPI_Comm);
int MPI_Ssend(const void *, int, MPI_Datatype, int, int, MPI_Comm);
int MPI_Bsend(const void *, int, MPI_Datatype, int, int, MPI_Comm);
int MPI_Recv(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Status *);
int MPI_Isend(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int MPI_Irsend(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int MPI_Issend(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int MPI_Ibsend(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int MPI_Irecv(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int MPI_Send_init(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int MPI_Ssend_init(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int MPI_Recv_init(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int MPI_Sendrecv(const void *, int, MPI_Datatype, int, int, void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Status *);
int MPI_Sendrecv_replace(void *, int, MPI_Datatype, int, int, int, int, MPI_Comm, MPI_Status *);
int MPI_Probe(int, int, MPI_Comm, MPI_Status *);
int MPI_Iprobe(int, int, MPI_Comm, int *, MPI_Status *);
int MPI_Get_count(const MPI_Status *, MPI_Datatype, int *);
int MPI_Buffer_attach(void *, int);
int MPI_Buffer_detach(void *, int *);
int MPI_Wait(MPI_Request *, MPI_Status *);
int MPI_Waitall(int, MPI_Request *, MPI_Status *);
int MPI_Test(MPI_Request *, int *, MPI_Status *);
int MPI_Testall(int, MPI_Request *, int *, MPI_Status *);
int MPI_Waitany(int, MPI_Request *, int *, MPI_Status *);
int MPI_Testany(int, MPI_Request *, int *, int *, MPI_Status *);
int MPI_Waitsome(int, MPI_Request *, int *, int *, MPI_Status *);
int MPI_Testsome(int, MPI_Request *, int *, int *, MPI_Status *);
int MPI_Start(MPI_Request *);
int MPI_Startall(int, MPI_Request *);
int MPI_Request_free(MPI_Request *);
int MPI_Barrier(MPI_Comm);
int MPI_Bcast(void *, int, MPI_Datatype, int, MPI_Comm);
int MPI_Gather(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm);
int MPI_Gatherv(const void *, int, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, int, MPI_Comm);
int MPI_Allgather(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm);
int MPI_Allgatherv(const void *, int, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, MPI_Comm);
int MPI_Scatter(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm);
int MPI_Scatterv(const void *, const int *, const int *, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm);
int MPI_Alltoall(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm);
int MPI_Alltoallv(const void *, const int *, const int *, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, MPI_Comm);
int MPI_Reduce(const void *, void *, int, MPI_Datatype, MPI_Op, int, MPI_Comm);
int MPI_Allreduce(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Scan(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Exscan(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Reduce_scatter(const void *, void *, const int *, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Reduce_scatter_block(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Comm_rank(MPI_Comm, int *);
int MPI_Comm_size(MPI_Comm, int *);
int MPI_Comm_dup(MPI_Comm, MPI_Comm *);
int MPI_Comm_split(MPI_Comm, int, int, MPI_Comm *);
int MPI_Comm_create(MPI_Comm, MPI_Group, MPI_Comm *);
int MPI_Comm_free(MPI_Comm *);
int MPI_Comm_compare(MPI_Comm, MPI_Comm, int *);
int MPI_Comm_group(MPI_Comm, MPI_Group *);
int MPI_Group_size(MPI_Group, int *);
int MPI_Group_rank(MPI_Group, int *);
int MPI_Group_incl(MPI_Group, int, const int *, MPI_Group *);
int MPI_Group_excl(MPI_Group, int, const int *, MPI_Group *);
int MPI_Group_union(MPI_Group, MPI_Group, MPI_Group *);
int MPI_Group_intersection(MPI_Group, MPI_Group, MPI_Group *);
int MPI_Group_difference(MPI_Group, MPI_Group, MPI_Group *);
int MPI_Group_translate_ranks(MPI_Group, int, const int *, MPI_Group, int *);
int MPI_Group_free(MPI_Group *);
int MPI_Dims_create(int, int, int *);
int MPI_Cart_create(MPI_Comm, int, const int *, const int *, int, MPI_Comm *);
int MPI_Cart_sub(MPI_Comm, const int *, MPI_Comm *);
int MPI_Cart_shift(MPI_Comm, int, int, int *, int *);
int MPI_Cart_coords(MPI_Comm, int, int, int *);
int MPI_Cart_rank(MPI_Comm, const int *, int *);
int MPI_Cart_get(MPI_Comm, int, int *, int *, int *);
int MPI_Cartdim_get(MPI_Comm, int *);
int MPI_Type_contiguous(int, MPI_Datatype, MPI_Datatype *);
int MPI_Type_dup(MPI_Datatype, MPI_Datatype *);
int MPI_Type_vector(int, int, int, MPI_Datatype, MPI_Datatype *);
int MPI_Type_create_hvector(int, int, MPI_Aint, MPI_Datatype, MPI_Datatype *);
int MPI_Type_hvector(int, int, MPI_Aint, MPI_Datatype, MPI_Datatype *);
int MPI_Type_indexed(int, const int *, const int *, MPI_Datatype, MPI_Datatype *);
int MPI_Type_create_indexed_block(int, int, const int *, MPI_Datatype, MPI_Datatype *);
int MPI_Type_create_hindexed(int, const int *, const MPI_Aint *, MPI_Datatype, MPI_Datatype *);
int MPI_Type_hindexed(int, const int *, const MPI_Aint *, MPI_Datatype, MPI_Datatype *);
int MPI_Type_create_struct(int, const int *, const MPI_Aint *, const MPI_Datatype *, MPI_Datatype *);
int MPI_Type_struct(int, const int *, const MPI_Aint *, const MPI_Datatype *, MPI_Datatype *);
int MPI_Type_create_subarray(int, const int *, const int *, const int *, int, MPI_Datatype, MPI_Datatype *);
int MPI_Type_create_resized(MPI_Datatype, MPI_Aint, MPI_Aint, MPI_Datatype *);
int MPI_Type_commit(MPI_Datatype *);
int MPI_Type_free(MPI_Datatype *);
int MPI_Type_size(MPI_Datatype, int *);
int MPI_Type_extent(MPI_Datatype, MPI_Aint *);
int MPI_Type_get_extent(MPI_Datatype, MPI_Aint *, MPI_Aint *);
int MPI_Get_address(const void *, MPI_Aint *);
int MPI_Address(const void *, MPI_Aint *);
int MPI_Pack_size(int, MPI_Datatype, MPI_Comm, int *);
int MPI_Pack(const void *, int, MPI_Datatype, void *, int, int *, MPI_Comm);
int MPI_Unpack(const void *, int, int *, void *, int, MPI_Datatype, MPI_Comm);
double MPI_Wtime(void), MPI_Wtick(void);
#endif
