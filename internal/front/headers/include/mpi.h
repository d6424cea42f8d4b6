/* Made by: go test ./internal/rt/mpi -update */
#ifndef _MPI_H
#define _MPI_H 1
#include <stdint.h>
typedef int MPI_Comm, MPI_Group, MPI_Datatype, MPI_Op, MPI_Request, MPI_Errhandler, MPI_Info, MPI_Win, MPI_File, MPI_Message, MPI_Fint;
typedef long MPI_Aint, MPI_Offset, MPI_Count;
typedef struct MPI_Status { int MPI_SOURCE, MPI_TAG, MPI_ERROR, __bytes; } MPI_Status;
typedef void MPI_User_function(void *, void *, int *, MPI_Datatype *);
typedef int MPI_Copy_function(int, int, void *, void *, void *, int *), MPI_Delete_function(int, int, void *, void *);
typedef MPI_Copy_function MPI_Comm_copy_attr_function, MPI_Type_copy_attr_function;
typedef MPI_Delete_function MPI_Comm_delete_attr_function, MPI_Type_delete_attr_function;
typedef void MPI_Handler_function(int *, int *, ...);
typedef MPI_Handler_function MPI_Comm_errhandler_function, MPI_Comm_errhandler_fn, MPI_File_errhandler_function;
#define MPI_Aint_add(base, displacement) ((MPI_Aint)(base) + (MPI_Aint)(displacement))
#define MPI_Aint_diff(a, b) ((MPI_Aint)(a) - (MPI_Aint)(b))
#define MPI_UNWEIGHTED ((int *)0)
#define MPI_ERRCODES_IGNORE ((int *)0)
#define MPI_ARGV_NULL ((char **)0)
#define MPI_BOTTOM ((void *)0L)
#define MPI_IN_PLACE ((void *)-1L)
#define MPI_STATUS_IGNORE ((MPI_Status *)1L)
#define MPI_STATUSES_IGNORE MPI_STATUS_IGNORE
#define MPI_Comm_f2c(handle) (handle)
#define MPI_Comm_c2f(handle) (handle)
#define MPI_Group_f2c(handle) (handle)
#define MPI_Group_c2f(handle) (handle)
#define MPI_Type_f2c(handle) (handle)
#define MPI_Type_c2f(handle) (handle)
#define MPI_Op_f2c(handle) (handle)
#define MPI_Op_c2f(handle) (handle)
#define MPI_Request_f2c(handle) (handle)
#define MPI_Request_c2f(handle) (handle)
#define MPI_Errhandler_f2c(handle) (handle)
#define MPI_Errhandler_c2f(handle) (handle)
#define MPI_Info_f2c(handle) (handle)
#define MPI_Info_c2f(handle) (handle)
#define MPI_Win_f2c(handle) (handle)
#define MPI_Win_c2f(handle) (handle)
#define MPI_File_f2c(handle) (handle)
#define MPI_File_c2f(handle) (handle)
#define MPI_Message_f2c(handle) (handle)
#define MPI_Message_c2f(handle) (handle)
#define MPI_VERSION (3)
#define MPI_SUBVERSION (0)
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
#define MPI_FILE_NULL (1610612735)
#define MPI_WIN_NULL (0)
#define MPI_MESSAGE_NULL (0)
#define MPI_ERRHANDLER_NULL (0)
#define MPI_KEYVAL_INVALID (0)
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
#define MPI_COMM_TYPE_SHARED (1)
#define MPI_MAX_OBJECT_NAME (128)
#define MPI_MAX_INFO_KEY (255)
#define MPI_MAX_INFO_VAL (1024)
#define MPI_MAX_DATAREP_STRING (128)
#define MPI_MAX_LIBRARY_VERSION_STRING (256)
#define MPI_MAX_PORT_NAME (256)
#define MPI_MODE_CREATE (1)
#define MPI_MODE_RDONLY (2)
#define MPI_MODE_WRONLY (4)
#define MPI_MODE_RDWR (8)
#define MPI_MODE_DELETE_ON_CLOSE (16)
#define MPI_MODE_UNIQUE_OPEN (32)
#define MPI_MODE_EXCL (64)
#define MPI_MODE_APPEND (128)
#define MPI_MODE_SEQUENTIAL (256)
#define MPI_SEEK_SET (600)
#define MPI_SEEK_CUR (602)
#define MPI_SEEK_END (604)
#define MPI_DISTRIBUTE_BLOCK (121)
#define MPI_DISTRIBUTE_CYCLIC (122)
#define MPI_DISTRIBUTE_NONE (123)
#define MPI_DISTRIBUTE_DFLT_DARG (-49767)
#define MPI_TYPECLASS_REAL (1)
#define MPI_TYPECLASS_INTEGER (2)
#define MPI_TYPECLASS_COMPLEX (3)
#define MPI_GRAPH (1)
#define MPI_CART (2)
#define MPI_DIST_GRAPH (3)
#define MPI_ROOT (-3)
#define MPI_REPLACE (1476395020)
#define MPI_NO_OP (1476395021)
#define MPI_LOCK_EXCLUSIVE (234)
#define MPI_LOCK_SHARED (235)
#define MPI_MODE_NOCHECK (1024)
#define MPI_MODE_NOSTORE (2048)
#define MPI_MODE_NOPUT (4096)
#define MPI_MODE_NOPRECEDE (8192)
#define MPI_MODE_NOSUCCEED (16384)
#define MPI_WIN_BASE (101)
#define MPI_WIN_SIZE (102)
#define MPI_WIN_DISP_UNIT (103)
#define MPI_WIN_CREATE_FLAVOR (104)
#define MPI_WIN_MODEL (105)
#define MPI_WIN_SEPARATE (1)
#define MPI_WIN_UNIFIED (2)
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
#define MPI_ERR_ASSERT (29)
#define MPI_ERR_BASE (30)
#define MPI_ERR_CONVERSION (31)
#define MPI_ERR_DISP (32)
#define MPI_ERR_DUP_DATAREP (33)
#define MPI_ERR_FILE_IN_USE (34)
#define MPI_ERR_INFO (35)
#define MPI_ERR_INFO_KEY (36)
#define MPI_ERR_INFO_NOKEY (37)
#define MPI_ERR_INFO_VALUE (38)
#define MPI_ERR_KEYVAL (39)
#define MPI_ERR_LOCKTYPE (40)
#define MPI_ERR_NAME (41)
#define MPI_ERR_NOT_SAME (42)
#define MPI_ERR_PORT (43)
#define MPI_ERR_QUOTA (44)
#define MPI_ERR_READ_ONLY (45)
#define MPI_ERR_RMA_CONFLICT (46)
#define MPI_ERR_RMA_SYNC (47)
#define MPI_ERR_SERVICE (48)
#define MPI_ERR_SIZE (49)
#define MPI_ERR_SPAWN (50)
#define MPI_ERR_UNSUPPORTED_DATAREP (51)
#define MPI_ERR_UNSUPPORTED_OPERATION (52)
#define MPI_ERR_WIN (53)
#define MPI_ERR_LASTCODE (54)
#define MPI_TAG_UB (1)
#define MPI_HOST (2)
#define MPI_IO (3)
#define MPI_WTIME_IS_GLOBAL (4)
#define MPI_UNIVERSE_SIZE (5)
#define MPI_APPNUM (6)
#define MPI_COMBINER_NAMED (0)
#define MPI_COMBINER_DUP (1)
#define MPI_COMBINER_CONTIGUOUS (2)
#define MPI_COMBINER_VECTOR (3)
#define MPI_COMBINER_HVECTOR (4)
#define MPI_COMBINER_INDEXED (5)
#define MPI_COMBINER_HINDEXED (6)
#define MPI_COMBINER_INDEXED_BLOCK (7)
#define MPI_COMBINER_HINDEXED_BLOCK (8)
#define MPI_COMBINER_STRUCT (9)
#define MPI_COMBINER_SUBARRAY (10)
#define MPI_COMBINER_DARRAY (11)
#define MPI_COMBINER_RESIZED (12)
#define MPI_COMBINER_F90_REAL (13)
#define MPI_COMBINER_F90_COMPLEX (14)
#define MPI_COMBINER_F90_INTEGER (15)
#define MPI_COMBINER_HVECTOR_INTEGER (16)
#define MPI_COMBINER_HINDEXED_INTEGER (17)
#define MPI_COMBINER_STRUCT_INTEGER (18)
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
#define MPI_OFFSET (1275068469)
#define MPI_COUNT (1275068470)
#define MPI_WCHAR (1275068471)
#define MPI_LOGICAL1 (1275068472)
#define MPI_LOGICAL2 (1275068473)
#define MPI_LOGICAL4 (1275068474)
#define MPI_LOGICAL8 (1275068475)
#define MPI_CXX_BOOL (1275068476)
#define MPI_CXX_FLOAT_COMPLEX (1275068477)
#define MPI_CXX_DOUBLE_COMPLEX (1275068478)
#define MPI_REAL16 (1275068479)
#define MPI_LONG_DOUBLE_INT (1275068480)
#define MPI_LB (1275068481)
#define MPI_UB (1275068482)
int MPI_Init(int *, char ***);
int MPI_Init_thread(int *, char ***, int, int *);
int MPI_Finalize(void);
int MPI_Initialized(int *);
int MPI_Finalized(int *);
int MPI_Abort(MPI_Comm, int);
int MPI_Get_version(int *, int *);
int MPI_Get_processor_name(char *, int *);
int MPI_Alloc_mem(MPI_Aint, MPI_Info, void *);
int MPI_Free_mem(void *);
int MPI_Query_thread(int *);
int MPI_Is_thread_main(int *);
int MPI_Get_library_version(char *, int *);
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
int MPI_Rsend_init(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int MPI_Bsend_init(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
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
int MPI_Request_get_status(MPI_Request, int *, MPI_Status *);
int MPI_Cancel(MPI_Request *);
int MPI_Test_cancelled(const MPI_Status *, int *);
int MPI_Request_free(MPI_Request *);
int MPI_Barrier(MPI_Comm);
int MPI_Ibarrier(MPI_Comm, MPI_Request *);
int MPI_Bcast(void *, int, MPI_Datatype, int, MPI_Comm);
int MPI_Ibcast(void *, int, MPI_Datatype, int, MPI_Comm, MPI_Request *);
int MPI_Gather(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm);
int MPI_Igather(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm, MPI_Request *);
int MPI_Gatherv(const void *, int, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, int, MPI_Comm);
int MPI_Igatherv(const void *, int, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, int, MPI_Comm, MPI_Request *);
int MPI_Allgather(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm);
int MPI_Iallgather(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm, MPI_Request *);
int MPI_Allgatherv(const void *, int, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, MPI_Comm);
int MPI_Iallgatherv(const void *, int, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, MPI_Comm, MPI_Request *);
int MPI_Scatter(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm);
int MPI_Iscatter(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm, MPI_Request *);
int MPI_Scatterv(const void *, const int *, const int *, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm);
int MPI_Iscatterv(const void *, const int *, const int *, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm, MPI_Request *);
int MPI_Alltoall(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm);
int MPI_Ialltoall(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm, MPI_Request *);
int MPI_Alltoallv(const void *, const int *, const int *, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, MPI_Comm);
int MPI_Ialltoallv(const void *, const int *, const int *, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, MPI_Comm, MPI_Request *);
int MPI_Alltoallw(const void *, const int *, const int *, const MPI_Datatype *, void *, const int *, const int *, const MPI_Datatype *, MPI_Comm);
int MPI_Ialltoallw(const void *, const int *, const int *, const MPI_Datatype *, void *, const int *, const int *, const MPI_Datatype *, MPI_Comm, MPI_Request *);
int MPI_Reduce(const void *, void *, int, MPI_Datatype, MPI_Op, int, MPI_Comm);
int MPI_Ireduce(const void *, void *, int, MPI_Datatype, MPI_Op, int, MPI_Comm, MPI_Request *);
int MPI_Allreduce(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Iallreduce(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm, MPI_Request *);
int MPI_Scan(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Iscan(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm, MPI_Request *);
int MPI_Exscan(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Iexscan(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm, MPI_Request *);
int MPI_Reduce_scatter(const void *, void *, const int *, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Ireduce_scatter(const void *, void *, const int *, MPI_Datatype, MPI_Op, MPI_Comm, MPI_Request *);
int MPI_Reduce_scatter_block(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Ireduce_scatter_block(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm, MPI_Request *);
int MPI_Comm_rank(MPI_Comm, int *);
int MPI_Comm_size(MPI_Comm, int *);
int MPI_Comm_dup(MPI_Comm, MPI_Comm *);
int MPI_Comm_dup_with_info(MPI_Comm, MPI_Info, MPI_Comm *);
int MPI_Comm_split_type(MPI_Comm, int, int, MPI_Info, MPI_Comm *);
int MPI_Comm_create_group(MPI_Comm, MPI_Group, int, MPI_Comm *);
int MPI_Comm_test_inter(MPI_Comm, int *);
int MPI_Comm_get_parent(MPI_Comm *);
int MPI_Comm_split(MPI_Comm, int, int, MPI_Comm *);
int MPI_Comm_create(MPI_Comm, MPI_Group, MPI_Comm *);
int MPI_Comm_free(MPI_Comm *);
int MPI_Comm_compare(MPI_Comm, MPI_Comm, int *);
int MPI_Comm_group(MPI_Comm, MPI_Group *);
int MPI_Group_size(MPI_Group, int *);
int MPI_Group_rank(MPI_Group, int *);
int MPI_Group_incl(MPI_Group, int, const int *, MPI_Group *);
int MPI_Group_excl(MPI_Group, int, const int *, MPI_Group *);
int MPI_Group_range_incl(MPI_Group, int, int (*)[3], MPI_Group *);
int MPI_Group_range_excl(MPI_Group, int, int (*)[3], MPI_Group *);
int MPI_Group_compare(MPI_Group, MPI_Group, int *);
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
int MPI_Topo_test(MPI_Comm, int *);
int MPI_Cartdim_get(MPI_Comm, int *);
int MPI_Type_contiguous(int, MPI_Datatype, MPI_Datatype *);
int MPI_Type_dup(MPI_Datatype, MPI_Datatype *);
int MPI_Type_vector(int, int, int, MPI_Datatype, MPI_Datatype *);
int MPI_Type_create_hvector(int, int, MPI_Aint, MPI_Datatype, MPI_Datatype *);
int MPI_Type_hvector(int, int, MPI_Aint, MPI_Datatype, MPI_Datatype *);
int MPI_Type_indexed(int, const int *, const int *, MPI_Datatype, MPI_Datatype *);
int MPI_Type_create_indexed_block(int, int, const int *, MPI_Datatype, MPI_Datatype *);
int MPI_Type_create_hindexed_block(int, int, const MPI_Aint *, MPI_Datatype, MPI_Datatype *);
int MPI_Type_create_darray(int, int, int, const int *, const int *, const int *, const int *, int, MPI_Datatype, MPI_Datatype *);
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
int MPI_Get_address(const void *, MPI_Aint *);
int MPI_Address(const void *, MPI_Aint *);
int MPI_Pack_size(int, MPI_Datatype, MPI_Comm, int *);
int MPI_Pack(const void *, int, MPI_Datatype, void *, int, int *, MPI_Comm);
int MPI_Unpack(const void *, int, int *, void *, int, MPI_Datatype, MPI_Comm);
int MPI_Type_size_x(MPI_Datatype, MPI_Count *);
int MPI_Type_lb(MPI_Datatype, MPI_Aint *);
int MPI_Type_ub(MPI_Datatype, MPI_Aint *);
int MPI_Type_get_extent(MPI_Datatype, MPI_Aint *, MPI_Aint *);
int MPI_Type_get_extent_x(MPI_Datatype, MPI_Count *, MPI_Count *);
int MPI_Type_get_true_extent(MPI_Datatype, MPI_Aint *, MPI_Aint *);
int MPI_Type_get_true_extent_x(MPI_Datatype, MPI_Count *, MPI_Count *);
int MPI_Get_elements(const MPI_Status *, MPI_Datatype, int *);
int MPI_Get_elements_x(const MPI_Status *, MPI_Datatype, MPI_Count *);
int MPI_Type_get_envelope(MPI_Datatype, int *, int *, int *, int *);
int MPI_Type_get_contents(MPI_Datatype, int, int, int, int *, MPI_Aint *, MPI_Datatype *);
int MPI_Type_match_size(int, int, MPI_Datatype *);
int MPI_Type_create_f90_real(int, int, MPI_Datatype *);
int MPI_Type_create_f90_complex(int, int, MPI_Datatype *);
int MPI_Type_create_f90_integer(int, MPI_Datatype *);
int MPI_Op_create(MPI_User_function *, int, MPI_Op *);
int MPI_Op_free(MPI_Op *);
int MPI_Op_commutative(MPI_Op, int *);
int MPI_Reduce_local(const void *, void *, int, MPI_Datatype, MPI_Op);
int MPI_Comm_create_keyval(MPI_Copy_function *, MPI_Delete_function *, int *, void *);
int MPI_Comm_free_keyval(int *);
int MPI_Comm_set_attr(MPI_Comm, int, void *);
int MPI_Comm_get_attr(MPI_Comm, int, void *, int *);
int MPI_Comm_delete_attr(MPI_Comm, int);
int MPI_COMM_NULL_COPY_FN(int, int, void *, void *, void *, int *);
int MPI_COMM_NULL_DELETE_FN(int, int, void *, void *);
int MPI_COMM_DUP_FN(int, int, void *, void *, void *, int *);
int MPI_Type_create_keyval(MPI_Copy_function *, MPI_Delete_function *, int *, void *);
int MPI_Type_free_keyval(int *);
int MPI_Type_set_attr(MPI_Datatype, int, void *);
int MPI_Type_get_attr(MPI_Datatype, int, void *, int *);
int MPI_Type_delete_attr(MPI_Datatype, int);
int MPI_TYPE_NULL_COPY_FN(int, int, void *, void *, void *, int *);
int MPI_TYPE_NULL_DELETE_FN(int, int, void *, void *);
int MPI_TYPE_DUP_FN(int, int, void *, void *, void *, int *);
int MPI_Keyval_create(MPI_Copy_function *, MPI_Delete_function *, int *, void *);
int MPI_Keyval_free(int *);
int MPI_Attr_put(MPI_Comm, int, void *);
int MPI_Attr_get(MPI_Comm, int, void *, int *);
int MPI_Attr_delete(MPI_Comm, int);
int MPI_NULL_COPY_FN(int, int, void *, void *, void *, int *);
int MPI_NULL_DELETE_FN(int, int, void *, void *);
int MPI_DUP_FN(int, int, void *, void *, void *, int *);
int MPI_Comm_set_name(MPI_Comm, const char *);
int MPI_Comm_get_name(MPI_Comm, char *, int *);
int MPI_Type_set_name(MPI_Datatype, const char *);
int MPI_Type_get_name(MPI_Datatype, char *, int *);
int MPI_Info_create(MPI_Info *);
int MPI_Info_dup(MPI_Info, MPI_Info *);
int MPI_Info_free(MPI_Info *);
int MPI_Info_set(MPI_Info, const char *, const char *);
int MPI_Info_delete(MPI_Info, const char *);
int MPI_Info_get(MPI_Info, const char *, int, char *, int *);
int MPI_Info_get_valuelen(MPI_Info, const char *, int *, int *);
int MPI_Info_get_nkeys(MPI_Info, int *);
int MPI_Info_get_nthkey(MPI_Info, int, char *);
int MPI_Comm_set_info(MPI_Comm, MPI_Info);
int MPI_Comm_get_info(MPI_Comm, MPI_Info *);
int MPI_File_set_info(MPI_File, MPI_Info);
int MPI_File_get_info(MPI_File, MPI_Info *);
int MPI_Error_string(int, char *, int *);
int MPI_Error_class(int, int *);
int MPI_Comm_set_errhandler(MPI_Comm, MPI_Errhandler);
int MPI_Errhandler_set(MPI_Comm, MPI_Errhandler);
int MPI_Comm_get_errhandler(MPI_Comm, MPI_Errhandler *);
int MPI_Errhandler_get(MPI_Comm, MPI_Errhandler *);
int MPI_Comm_create_errhandler(MPI_Handler_function *, MPI_Errhandler *);
int MPI_Errhandler_create(MPI_Handler_function *, MPI_Errhandler *);
int MPI_Errhandler_free(MPI_Errhandler *);
int MPI_File_open(MPI_Comm, const char *, int, MPI_Info, MPI_File *);
int MPI_File_close(MPI_File *);
int MPI_File_delete(const char *, MPI_Info);
int MPI_File_sync(MPI_File);
int MPI_File_get_size(MPI_File, MPI_Offset *);
int MPI_File_set_size(MPI_File, MPI_Offset);
int MPI_File_preallocate(MPI_File, MPI_Offset);
int MPI_File_get_amode(MPI_File, int *);
int MPI_File_get_group(MPI_File, MPI_Group *);
int MPI_File_set_atomicity(MPI_File, int);
int MPI_File_get_atomicity(MPI_File, int *);
int MPI_File_get_type_extent(MPI_File, MPI_Datatype, MPI_Aint *);
int MPI_File_set_errhandler(MPI_File, MPI_Errhandler);
int MPI_File_get_errhandler(MPI_File, MPI_Errhandler *);
int MPI_File_set_view(MPI_File, MPI_Offset, MPI_Datatype, MPI_Datatype, const char *, MPI_Info);
int MPI_File_get_view(MPI_File, MPI_Offset *, MPI_Datatype *, MPI_Datatype *, char *);
int MPI_File_seek(MPI_File, MPI_Offset, int);
int MPI_File_seek_shared(MPI_File, MPI_Offset, int);
int MPI_File_get_position(MPI_File, MPI_Offset *);
int MPI_File_get_position_shared(MPI_File, MPI_Offset *);
int MPI_File_get_byte_offset(MPI_File, MPI_Offset, MPI_Offset *);
int MPI_File_read(MPI_File, void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_iread(MPI_File, void *, int, MPI_Datatype, MPI_Request *);
int MPI_File_write(MPI_File, const void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_iwrite(MPI_File, const void *, int, MPI_Datatype, MPI_Request *);
int MPI_File_read_all(MPI_File, void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_write_all(MPI_File, const void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_read_at(MPI_File, MPI_Offset, void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_iread_at(MPI_File, MPI_Offset, void *, int, MPI_Datatype, MPI_Request *);
int MPI_File_write_at(MPI_File, MPI_Offset, const void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_iwrite_at(MPI_File, MPI_Offset, const void *, int, MPI_Datatype, MPI_Request *);
int MPI_File_read_at_all(MPI_File, MPI_Offset, void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_write_at_all(MPI_File, MPI_Offset, const void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_read_shared(MPI_File, void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_iread_shared(MPI_File, void *, int, MPI_Datatype, MPI_Request *);
int MPI_File_write_shared(MPI_File, const void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_iwrite_shared(MPI_File, const void *, int, MPI_Datatype, MPI_Request *);
int MPI_File_read_ordered(MPI_File, void *, int, MPI_Datatype, MPI_Status *);
int MPI_File_write_ordered(MPI_File, const void *, int, MPI_Datatype, MPI_Status *);
#ifdef __cplusplus
#define __MPI_ANY ...
#else
#define __MPI_ANY
#endif
int MPI_Accumulate(__MPI_ANY), MPI_Add_error_class(__MPI_ANY), MPI_Add_error_code(__MPI_ANY), MPI_Add_error_string(__MPI_ANY);
int MPI_Cart_map(__MPI_ANY), MPI_Close_port(__MPI_ANY), MPI_Comm_accept(__MPI_ANY), MPI_Comm_call_errhandler(__MPI_ANY);
int MPI_Comm_connect(__MPI_ANY), MPI_Comm_disconnect(__MPI_ANY), MPI_Comm_idup(__MPI_ANY), MPI_Comm_join(__MPI_ANY);
int MPI_Comm_remote_group(__MPI_ANY), MPI_Comm_remote_size(__MPI_ANY), MPI_Comm_spawn(__MPI_ANY), MPI_Comm_spawn_multiple(__MPI_ANY);
int MPI_Compare_and_swap(__MPI_ANY), MPI_Dist_graph_create(__MPI_ANY), MPI_Dist_graph_create_adjacent(__MPI_ANY), MPI_Dist_graph_neighbors(__MPI_ANY);
int MPI_Dist_graph_neighbors_count(__MPI_ANY), MPI_Fetch_and_op(__MPI_ANY), MPI_File_call_errhandler(__MPI_ANY), MPI_File_create_errhandler(__MPI_ANY);
int MPI_File_iread_all(__MPI_ANY), MPI_File_iread_at_all(__MPI_ANY), MPI_File_iwrite_all(__MPI_ANY), MPI_File_iwrite_at_all(__MPI_ANY);
int MPI_File_read_all_begin(__MPI_ANY), MPI_File_read_all_end(__MPI_ANY), MPI_File_read_at_all_begin(__MPI_ANY), MPI_File_read_at_all_end(__MPI_ANY);
int MPI_File_read_ordered_begin(__MPI_ANY), MPI_File_read_ordered_end(__MPI_ANY), MPI_File_write_all_begin(__MPI_ANY), MPI_File_write_all_end(__MPI_ANY);
int MPI_File_write_at_all_begin(__MPI_ANY), MPI_File_write_at_all_end(__MPI_ANY), MPI_File_write_ordered_begin(__MPI_ANY), MPI_File_write_ordered_end(__MPI_ANY);
int MPI_Get(__MPI_ANY), MPI_Get_accumulate(__MPI_ANY), MPI_Graph_create(__MPI_ANY), MPI_Graph_get(__MPI_ANY);
int MPI_Graph_map(__MPI_ANY), MPI_Graph_neighbors(__MPI_ANY), MPI_Graph_neighbors_count(__MPI_ANY), MPI_Graphdims_get(__MPI_ANY);
int MPI_Grequest_complete(__MPI_ANY), MPI_Grequest_start(__MPI_ANY), MPI_Improbe(__MPI_ANY), MPI_Imrecv(__MPI_ANY);
int MPI_Ineighbor_allgather(__MPI_ANY), MPI_Ineighbor_allgatherv(__MPI_ANY), MPI_Ineighbor_alltoall(__MPI_ANY), MPI_Ineighbor_alltoallv(__MPI_ANY);
int MPI_Ineighbor_alltoallw(__MPI_ANY), MPI_Intercomm_create(__MPI_ANY), MPI_Intercomm_merge(__MPI_ANY), MPI_Lookup_name(__MPI_ANY);
int MPI_Mprobe(__MPI_ANY), MPI_Mrecv(__MPI_ANY), MPI_Neighbor_allgather(__MPI_ANY), MPI_Neighbor_allgatherv(__MPI_ANY);
int MPI_Neighbor_alltoall(__MPI_ANY), MPI_Neighbor_alltoallv(__MPI_ANY), MPI_Neighbor_alltoallw(__MPI_ANY), MPI_Open_port(__MPI_ANY);
int MPI_Pack_external(__MPI_ANY), MPI_Pack_external_size(__MPI_ANY), MPI_Publish_name(__MPI_ANY), MPI_Put(__MPI_ANY);
int MPI_Raccumulate(__MPI_ANY), MPI_Register_datarep(__MPI_ANY), MPI_Rget(__MPI_ANY), MPI_Rget_accumulate(__MPI_ANY);
int MPI_Rput(__MPI_ANY), MPI_Status_c2f(__MPI_ANY), MPI_Status_f2c(__MPI_ANY), MPI_Status_set_cancelled(__MPI_ANY);
int MPI_Status_set_elements(__MPI_ANY), MPI_Status_set_elements_x(__MPI_ANY), MPI_T_category_changed(__MPI_ANY), MPI_T_category_get_categories(__MPI_ANY);
int MPI_T_category_get_cvars(__MPI_ANY), MPI_T_category_get_info(__MPI_ANY), MPI_T_category_get_num(__MPI_ANY), MPI_T_category_get_pvars(__MPI_ANY);
int MPI_T_cvar_get_info(__MPI_ANY), MPI_T_cvar_get_num(__MPI_ANY), MPI_T_cvar_handle_alloc(__MPI_ANY), MPI_T_cvar_handle_free(__MPI_ANY);
int MPI_T_cvar_read(__MPI_ANY), MPI_T_cvar_write(__MPI_ANY), MPI_T_enum_get_info(__MPI_ANY), MPI_T_enum_get_item(__MPI_ANY);
int MPI_T_finalize(__MPI_ANY), MPI_T_init_thread(__MPI_ANY), MPI_T_pvar_get_info(__MPI_ANY), MPI_T_pvar_get_num(__MPI_ANY);
int MPI_T_pvar_handle_alloc(__MPI_ANY), MPI_T_pvar_handle_free(__MPI_ANY), MPI_T_pvar_read(__MPI_ANY), MPI_T_pvar_readreset(__MPI_ANY);
int MPI_T_pvar_reset(__MPI_ANY), MPI_T_pvar_session_create(__MPI_ANY), MPI_T_pvar_session_free(__MPI_ANY), MPI_T_pvar_start(__MPI_ANY);
int MPI_T_pvar_stop(__MPI_ANY), MPI_T_pvar_write(__MPI_ANY), MPI_Unpublish_name(__MPI_ANY), MPI_Win_allocate(__MPI_ANY);
int MPI_Win_allocate_shared(__MPI_ANY), MPI_Win_attach(__MPI_ANY), MPI_Win_call_errhandler(__MPI_ANY), MPI_Win_complete(__MPI_ANY);
int MPI_Win_create(__MPI_ANY), MPI_Win_create_dynamic(__MPI_ANY), MPI_Win_create_errhandler(__MPI_ANY), MPI_Win_create_keyval(__MPI_ANY);
int MPI_Win_delete_attr(__MPI_ANY), MPI_Win_detach(__MPI_ANY), MPI_Win_fence(__MPI_ANY), MPI_Win_flush(__MPI_ANY);
int MPI_Win_flush_all(__MPI_ANY), MPI_Win_flush_local(__MPI_ANY), MPI_Win_flush_local_all(__MPI_ANY), MPI_Win_free(__MPI_ANY);
int MPI_Win_free_keyval(__MPI_ANY), MPI_Win_get_attr(__MPI_ANY), MPI_Win_get_errhandler(__MPI_ANY), MPI_Win_get_group(__MPI_ANY);
int MPI_Win_get_info(__MPI_ANY), MPI_Win_get_name(__MPI_ANY), MPI_Win_lock(__MPI_ANY), MPI_Win_lock_all(__MPI_ANY);
int MPI_Win_post(__MPI_ANY), MPI_Win_set_attr(__MPI_ANY), MPI_Win_set_errhandler(__MPI_ANY), MPI_Win_set_info(__MPI_ANY);
int MPI_Win_set_name(__MPI_ANY), MPI_Win_shared_query(__MPI_ANY), MPI_Win_start(__MPI_ANY), MPI_Win_sync(__MPI_ANY);
int MPI_Win_test(__MPI_ANY), MPI_Win_unlock(__MPI_ANY), MPI_Win_unlock_all(__MPI_ANY), MPI_Win_wait(__MPI_ANY);
int MPI_Pcontrol(int, ...);
double MPI_Wtime(void), MPI_Wtick(void);
#endif
