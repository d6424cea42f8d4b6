! Made by: go test ./internal/rt/mpi -update
module mpi_f08
  use swsim_mpi_sizeof
  implicit none
  type, bind(c) :: MPI_Comm
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_comm_same; end interface; private mpi_comm_same
  interface operator(/=); procedure mpi_comm_differs; end interface; private mpi_comm_differs
  type, bind(c) :: MPI_Group
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_group_same; end interface; private mpi_group_same
  interface operator(/=); procedure mpi_group_differs; end interface; private mpi_group_differs
  type, bind(c) :: MPI_Datatype
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_datatype_same; end interface; private mpi_datatype_same
  interface operator(/=); procedure mpi_datatype_differs; end interface; private mpi_datatype_differs
  type, bind(c) :: MPI_Op
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_op_same; end interface; private mpi_op_same
  interface operator(/=); procedure mpi_op_differs; end interface; private mpi_op_differs
  type, bind(c) :: MPI_Request
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_request_same; end interface; private mpi_request_same
  interface operator(/=); procedure mpi_request_differs; end interface; private mpi_request_differs
  type, bind(c) :: MPI_Errhandler
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_errhandler_same; end interface; private mpi_errhandler_same
  interface operator(/=); procedure mpi_errhandler_differs; end interface; private mpi_errhandler_differs
  type, bind(c) :: MPI_Info
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_info_same; end interface; private mpi_info_same
  interface operator(/=); procedure mpi_info_differs; end interface; private mpi_info_differs
  type, bind(c) :: MPI_Win
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_win_same; end interface; private mpi_win_same
  interface operator(/=); procedure mpi_win_differs; end interface; private mpi_win_differs
  type, bind(c) :: MPI_File
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_file_same; end interface; private mpi_file_same
  interface operator(/=); procedure mpi_file_differs; end interface; private mpi_file_differs
  type, bind(c) :: MPI_Message
    integer :: MPI_VAL
  end type
  interface operator(==); procedure mpi_message_same; end interface; private mpi_message_same
  interface operator(/=); procedure mpi_message_differs; end interface; private mpi_message_differs
  integer, parameter :: MPI_VERSION = 3
  integer, parameter :: MPI_SUBVERSION = 0
  integer, parameter :: MPI_ANY_SOURCE = -2
  integer, parameter :: MPI_ANY_TAG = -1
  integer, parameter :: MPI_PROC_NULL = -1
  integer, parameter :: MPI_UNDEFINED = -32766
  type(MPI_Comm), parameter :: MPI_COMM_WORLD = MPI_Comm(1140850688)
  type(MPI_Comm), parameter :: MPI_COMM_SELF = MPI_Comm(1140850689)
  type(MPI_Comm), parameter :: MPI_COMM_NULL = MPI_Comm(1140850687)
  type(MPI_Group), parameter :: MPI_GROUP_EMPTY = MPI_Group(1207959552)
  type(MPI_Group), parameter :: MPI_GROUP_NULL = MPI_Group(1207959551)
  type(MPI_Datatype), parameter :: MPI_DATATYPE_NULL = MPI_Datatype(1275068415)
  type(MPI_Request), parameter :: MPI_REQUEST_NULL = MPI_Request(1811939327)
  type(MPI_Op), parameter :: MPI_OP_NULL = MPI_Op(1476395007)
  type(MPI_Info), parameter :: MPI_INFO_NULL = MPI_Info(0)
  type(MPI_File), parameter :: MPI_FILE_NULL = MPI_File(1610612735)
  type(MPI_Win), parameter :: MPI_WIN_NULL = MPI_Win(0)
  type(MPI_Message), parameter :: MPI_MESSAGE_NULL = MPI_Message(0)
  type(MPI_Errhandler), parameter :: MPI_ERRHANDLER_NULL = MPI_Errhandler(0)
  integer, parameter :: MPI_KEYVAL_INVALID = 0
  integer, parameter :: MPI_IDENT = 0
  integer, parameter :: MPI_CONGRUENT = 1
  integer, parameter :: MPI_SIMILAR = 2
  integer, parameter :: MPI_UNEQUAL = 3
  integer, parameter :: MPI_THREAD_SINGLE = 0
  integer, parameter :: MPI_THREAD_FUNNELED = 1
  integer, parameter :: MPI_THREAD_SERIALIZED = 2
  integer, parameter :: MPI_THREAD_MULTIPLE = 3
  integer, parameter :: MPI_ORDER_C = 56
  integer, parameter :: MPI_ORDER_FORTRAN = 57
  type(MPI_Errhandler), parameter :: MPI_ERRORS_ARE_FATAL = MPI_Errhandler(1)
  type(MPI_Errhandler), parameter :: MPI_ERRORS_RETURN = MPI_Errhandler(2)
  integer, parameter :: MPI_MAX_PROCESSOR_NAME = 128
  integer, parameter :: MPI_MAX_ERROR_STRING = 512
  integer, parameter :: MPI_BSEND_OVERHEAD = 96
  integer, parameter :: MPI_COMM_TYPE_SHARED = 1
  integer, parameter :: MPI_MAX_OBJECT_NAME = 128
  integer, parameter :: MPI_MAX_INFO_KEY = 255
  integer, parameter :: MPI_MAX_INFO_VAL = 1024
  integer, parameter :: MPI_MAX_DATAREP_STRING = 128
  integer, parameter :: MPI_MAX_LIBRARY_VERSION_STRING = 256
  integer, parameter :: MPI_MAX_PORT_NAME = 256
  integer, parameter :: MPI_MODE_CREATE = 1
  integer, parameter :: MPI_MODE_RDONLY = 2
  integer, parameter :: MPI_MODE_WRONLY = 4
  integer, parameter :: MPI_MODE_RDWR = 8
  integer, parameter :: MPI_MODE_DELETE_ON_CLOSE = 16
  integer, parameter :: MPI_MODE_UNIQUE_OPEN = 32
  integer, parameter :: MPI_MODE_EXCL = 64
  integer, parameter :: MPI_MODE_APPEND = 128
  integer, parameter :: MPI_MODE_SEQUENTIAL = 256
  integer, parameter :: MPI_SEEK_SET = 600
  integer, parameter :: MPI_SEEK_CUR = 602
  integer, parameter :: MPI_SEEK_END = 604
  integer, parameter :: MPI_DISTRIBUTE_BLOCK = 121
  integer, parameter :: MPI_DISTRIBUTE_CYCLIC = 122
  integer, parameter :: MPI_DISTRIBUTE_NONE = 123
  integer, parameter :: MPI_DISTRIBUTE_DFLT_DARG = -49767
  integer, parameter :: MPI_TYPECLASS_REAL = 1
  integer, parameter :: MPI_TYPECLASS_INTEGER = 2
  integer, parameter :: MPI_TYPECLASS_COMPLEX = 3
  integer, parameter :: MPI_GRAPH = 1
  integer, parameter :: MPI_CART = 2
  integer, parameter :: MPI_DIST_GRAPH = 3
  integer, parameter :: MPI_ROOT = -3
  type(MPI_Op), parameter :: MPI_REPLACE = MPI_Op(1476395020)
  type(MPI_Op), parameter :: MPI_NO_OP = MPI_Op(1476395021)
  integer, parameter :: MPI_LOCK_EXCLUSIVE = 234
  integer, parameter :: MPI_LOCK_SHARED = 235
  integer, parameter :: MPI_MODE_NOCHECK = 1024
  integer, parameter :: MPI_MODE_NOSTORE = 2048
  integer, parameter :: MPI_MODE_NOPUT = 4096
  integer, parameter :: MPI_MODE_NOPRECEDE = 8192
  integer, parameter :: MPI_MODE_NOSUCCEED = 16384
  integer, parameter :: MPI_WIN_BASE = 101
  integer, parameter :: MPI_WIN_SIZE = 102
  integer, parameter :: MPI_WIN_DISP_UNIT = 103
  integer, parameter :: MPI_WIN_CREATE_FLAVOR = 104
  integer, parameter :: MPI_WIN_MODEL = 105
  integer, parameter :: MPI_WIN_SEPARATE = 1
  integer, parameter :: MPI_WIN_UNIFIED = 2
  integer, parameter :: MPI_SUCCESS = 0
  integer, parameter :: MPI_ERR_BUFFER = 1
  integer, parameter :: MPI_ERR_COUNT = 2
  integer, parameter :: MPI_ERR_TYPE = 3
  integer, parameter :: MPI_ERR_TAG = 4
  integer, parameter :: MPI_ERR_COMM = 5
  integer, parameter :: MPI_ERR_RANK = 6
  integer, parameter :: MPI_ERR_ROOT = 7
  integer, parameter :: MPI_ERR_GROUP = 8
  integer, parameter :: MPI_ERR_OP = 9
  integer, parameter :: MPI_ERR_TOPOLOGY = 10
  integer, parameter :: MPI_ERR_DIMS = 11
  integer, parameter :: MPI_ERR_ARG = 12
  integer, parameter :: MPI_ERR_UNKNOWN = 13
  integer, parameter :: MPI_ERR_TRUNCATE = 14
  integer, parameter :: MPI_ERR_OTHER = 15
  integer, parameter :: MPI_ERR_INTERN = 16
  integer, parameter :: MPI_ERR_IN_STATUS = 17
  integer, parameter :: MPI_ERR_PENDING = 18
  integer, parameter :: MPI_ERR_REQUEST = 19
  integer, parameter :: MPI_ERR_ACCESS = 20
  integer, parameter :: MPI_ERR_AMODE = 21
  integer, parameter :: MPI_ERR_BAD_FILE = 22
  integer, parameter :: MPI_ERR_FILE = 23
  integer, parameter :: MPI_ERR_FILE_EXISTS = 24
  integer, parameter :: MPI_ERR_IO = 25
  integer, parameter :: MPI_ERR_NO_MEM = 26
  integer, parameter :: MPI_ERR_NO_SPACE = 27
  integer, parameter :: MPI_ERR_NO_SUCH_FILE = 28
  integer, parameter :: MPI_ERR_ASSERT = 29
  integer, parameter :: MPI_ERR_BASE = 30
  integer, parameter :: MPI_ERR_CONVERSION = 31
  integer, parameter :: MPI_ERR_DISP = 32
  integer, parameter :: MPI_ERR_DUP_DATAREP = 33
  integer, parameter :: MPI_ERR_FILE_IN_USE = 34
  integer, parameter :: MPI_ERR_INFO = 35
  integer, parameter :: MPI_ERR_INFO_KEY = 36
  integer, parameter :: MPI_ERR_INFO_NOKEY = 37
  integer, parameter :: MPI_ERR_INFO_VALUE = 38
  integer, parameter :: MPI_ERR_KEYVAL = 39
  integer, parameter :: MPI_ERR_LOCKTYPE = 40
  integer, parameter :: MPI_ERR_NAME = 41
  integer, parameter :: MPI_ERR_NOT_SAME = 42
  integer, parameter :: MPI_ERR_PORT = 43
  integer, parameter :: MPI_ERR_QUOTA = 44
  integer, parameter :: MPI_ERR_READ_ONLY = 45
  integer, parameter :: MPI_ERR_RMA_CONFLICT = 46
  integer, parameter :: MPI_ERR_RMA_SYNC = 47
  integer, parameter :: MPI_ERR_SERVICE = 48
  integer, parameter :: MPI_ERR_SIZE = 49
  integer, parameter :: MPI_ERR_SPAWN = 50
  integer, parameter :: MPI_ERR_UNSUPPORTED_DATAREP = 51
  integer, parameter :: MPI_ERR_UNSUPPORTED_OPERATION = 52
  integer, parameter :: MPI_ERR_WIN = 53
  integer, parameter :: MPI_ERR_LASTCODE = 54
  integer, parameter :: MPI_TAG_UB = 1
  integer, parameter :: MPI_HOST = 2
  integer, parameter :: MPI_IO = 3
  integer, parameter :: MPI_WTIME_IS_GLOBAL = 4
  integer, parameter :: MPI_UNIVERSE_SIZE = 5
  integer, parameter :: MPI_APPNUM = 6
  integer, parameter :: MPI_COMBINER_NAMED = 0
  integer, parameter :: MPI_COMBINER_DUP = 1
  integer, parameter :: MPI_COMBINER_CONTIGUOUS = 2
  integer, parameter :: MPI_COMBINER_VECTOR = 3
  integer, parameter :: MPI_COMBINER_HVECTOR = 4
  integer, parameter :: MPI_COMBINER_INDEXED = 5
  integer, parameter :: MPI_COMBINER_HINDEXED = 6
  integer, parameter :: MPI_COMBINER_INDEXED_BLOCK = 7
  integer, parameter :: MPI_COMBINER_HINDEXED_BLOCK = 8
  integer, parameter :: MPI_COMBINER_STRUCT = 9
  integer, parameter :: MPI_COMBINER_SUBARRAY = 10
  integer, parameter :: MPI_COMBINER_DARRAY = 11
  integer, parameter :: MPI_COMBINER_RESIZED = 12
  integer, parameter :: MPI_COMBINER_F90_REAL = 13
  integer, parameter :: MPI_COMBINER_F90_COMPLEX = 14
  integer, parameter :: MPI_COMBINER_F90_INTEGER = 15
  integer, parameter :: MPI_COMBINER_HVECTOR_INTEGER = 16
  integer, parameter :: MPI_COMBINER_HINDEXED_INTEGER = 17
  integer, parameter :: MPI_COMBINER_STRUCT_INTEGER = 18
  type(MPI_Op), parameter :: MPI_MAX = MPI_Op(1476395008)
  type(MPI_Op), parameter :: MPI_MIN = MPI_Op(1476395009)
  type(MPI_Op), parameter :: MPI_SUM = MPI_Op(1476395010)
  type(MPI_Op), parameter :: MPI_PROD = MPI_Op(1476395011)
  type(MPI_Op), parameter :: MPI_LAND = MPI_Op(1476395012)
  type(MPI_Op), parameter :: MPI_LOR = MPI_Op(1476395013)
  type(MPI_Op), parameter :: MPI_LXOR = MPI_Op(1476395014)
  type(MPI_Op), parameter :: MPI_BAND = MPI_Op(1476395015)
  type(MPI_Op), parameter :: MPI_BOR = MPI_Op(1476395016)
  type(MPI_Op), parameter :: MPI_BXOR = MPI_Op(1476395017)
  type(MPI_Op), parameter :: MPI_MAXLOC = MPI_Op(1476395018)
  type(MPI_Op), parameter :: MPI_MINLOC = MPI_Op(1476395019)
  type(MPI_Datatype), parameter :: MPI_BYTE = MPI_Datatype(1275068416)
  type(MPI_Datatype), parameter :: MPI_PACKED = MPI_Datatype(1275068417)
  type(MPI_Datatype), parameter :: MPI_CHARACTER = MPI_Datatype(1275068418)
  type(MPI_Datatype), parameter :: MPI_UNSIGNED_CHAR = MPI_Datatype(1275068419)
  type(MPI_Datatype), parameter :: MPI_UINT8_T = MPI_Datatype(1275068420)
  type(MPI_Datatype), parameter :: MPI_C_BOOL = MPI_Datatype(1275068421)
  type(MPI_Datatype), parameter :: MPI_CHAR = MPI_Datatype(1275068422)
  type(MPI_Datatype), parameter :: MPI_SIGNED_CHAR = MPI_Datatype(1275068423)
  type(MPI_Datatype), parameter :: MPI_INT8_T = MPI_Datatype(1275068424)
  type(MPI_Datatype), parameter :: MPI_INTEGER1 = MPI_Datatype(1275068425)
  type(MPI_Datatype), parameter :: MPI_SHORT = MPI_Datatype(1275068426)
  type(MPI_Datatype), parameter :: MPI_INT16_T = MPI_Datatype(1275068427)
  type(MPI_Datatype), parameter :: MPI_INTEGER2 = MPI_Datatype(1275068428)
  type(MPI_Datatype), parameter :: MPI_UNSIGNED_SHORT = MPI_Datatype(1275068429)
  type(MPI_Datatype), parameter :: MPI_UINT16_T = MPI_Datatype(1275068430)
  type(MPI_Datatype), parameter :: MPI_INT = MPI_Datatype(1275068431)
  type(MPI_Datatype), parameter :: MPI_INT32_T = MPI_Datatype(1275068432)
  type(MPI_Datatype), parameter :: MPI_INTEGER = MPI_Datatype(1275068433)
  type(MPI_Datatype), parameter :: MPI_INTEGER4 = MPI_Datatype(1275068434)
  type(MPI_Datatype), parameter :: MPI_LOGICAL = MPI_Datatype(1275068435)
  type(MPI_Datatype), parameter :: MPI_UNSIGNED = MPI_Datatype(1275068436)
  type(MPI_Datatype), parameter :: MPI_UINT32_T = MPI_Datatype(1275068437)
  type(MPI_Datatype), parameter :: MPI_LONG = MPI_Datatype(1275068438)
  type(MPI_Datatype), parameter :: MPI_LONG_LONG = MPI_Datatype(1275068439)
  type(MPI_Datatype), parameter :: MPI_LONG_LONG_INT = MPI_Datatype(1275068440)
  type(MPI_Datatype), parameter :: MPI_INT64_T = MPI_Datatype(1275068441)
  type(MPI_Datatype), parameter :: MPI_INTEGER8 = MPI_Datatype(1275068442)
  type(MPI_Datatype), parameter :: MPI_AINT = MPI_Datatype(1275068443)
  type(MPI_Datatype), parameter :: MPI_UNSIGNED_LONG = MPI_Datatype(1275068444)
  type(MPI_Datatype), parameter :: MPI_UNSIGNED_LONG_LONG = MPI_Datatype(1275068445)
  type(MPI_Datatype), parameter :: MPI_UINT64_T = MPI_Datatype(1275068446)
  type(MPI_Datatype), parameter :: MPI_FLOAT = MPI_Datatype(1275068447)
  type(MPI_Datatype), parameter :: MPI_REAL = MPI_Datatype(1275068448)
  type(MPI_Datatype), parameter :: MPI_REAL4 = MPI_Datatype(1275068449)
  type(MPI_Datatype), parameter :: MPI_DOUBLE = MPI_Datatype(1275068450)
  type(MPI_Datatype), parameter :: MPI_LONG_DOUBLE = MPI_Datatype(1275068451)
  type(MPI_Datatype), parameter :: MPI_DOUBLE_PRECISION = MPI_Datatype(1275068452)
  type(MPI_Datatype), parameter :: MPI_REAL8 = MPI_Datatype(1275068453)
  type(MPI_Datatype), parameter :: MPI_COMPLEX = MPI_Datatype(1275068454)
  type(MPI_Datatype), parameter :: MPI_COMPLEX8 = MPI_Datatype(1275068455)
  type(MPI_Datatype), parameter :: MPI_C_COMPLEX = MPI_Datatype(1275068456)
  type(MPI_Datatype), parameter :: MPI_C_FLOAT_COMPLEX = MPI_Datatype(1275068457)
  type(MPI_Datatype), parameter :: MPI_DOUBLE_COMPLEX = MPI_Datatype(1275068458)
  type(MPI_Datatype), parameter :: MPI_COMPLEX16 = MPI_Datatype(1275068459)
  type(MPI_Datatype), parameter :: MPI_C_DOUBLE_COMPLEX = MPI_Datatype(1275068460)
  type(MPI_Datatype), parameter :: MPI_2INT = MPI_Datatype(1275068461)
  type(MPI_Datatype), parameter :: MPI_2INTEGER = MPI_Datatype(1275068462)
  type(MPI_Datatype), parameter :: MPI_SHORT_INT = MPI_Datatype(1275068463)
  type(MPI_Datatype), parameter :: MPI_LONG_INT = MPI_Datatype(1275068464)
  type(MPI_Datatype), parameter :: MPI_FLOAT_INT = MPI_Datatype(1275068465)
  type(MPI_Datatype), parameter :: MPI_DOUBLE_INT = MPI_Datatype(1275068466)
  type(MPI_Datatype), parameter :: MPI_2REAL = MPI_Datatype(1275068467)
  type(MPI_Datatype), parameter :: MPI_2DOUBLE_PRECISION = MPI_Datatype(1275068468)
  type(MPI_Datatype), parameter :: MPI_OFFSET = MPI_Datatype(1275068469)
  type(MPI_Datatype), parameter :: MPI_COUNT = MPI_Datatype(1275068470)
  type(MPI_Datatype), parameter :: MPI_WCHAR = MPI_Datatype(1275068471)
  type(MPI_Datatype), parameter :: MPI_LOGICAL1 = MPI_Datatype(1275068472)
  type(MPI_Datatype), parameter :: MPI_LOGICAL2 = MPI_Datatype(1275068473)
  type(MPI_Datatype), parameter :: MPI_LOGICAL4 = MPI_Datatype(1275068474)
  type(MPI_Datatype), parameter :: MPI_LOGICAL8 = MPI_Datatype(1275068475)
  type(MPI_Datatype), parameter :: MPI_CXX_BOOL = MPI_Datatype(1275068476)
  type(MPI_Datatype), parameter :: MPI_CXX_FLOAT_COMPLEX = MPI_Datatype(1275068477)
  type(MPI_Datatype), parameter :: MPI_CXX_DOUBLE_COMPLEX = MPI_Datatype(1275068478)
  type(MPI_Datatype), parameter :: MPI_REAL16 = MPI_Datatype(1275068479)
  type(MPI_Datatype), parameter :: MPI_LONG_DOUBLE_INT = MPI_Datatype(1275068480)
  type(MPI_Datatype), parameter :: MPI_LB = MPI_Datatype(1275068481)
  type(MPI_Datatype), parameter :: MPI_UB = MPI_Datatype(1275068482)
  integer, parameter :: MPI_STATUS_SIZE = 4
  integer, parameter :: MPI_SOURCE = 1
  integer, parameter :: MPI_TAG = 2
  integer, parameter :: MPI_ERROR = 3
  integer, parameter :: MPI_ADDRESS_KIND = 8
  integer, parameter :: MPI_OFFSET_KIND = 8
  integer, parameter :: MPI_COUNT_KIND = 8
  integer, parameter :: MPI_INTEGER_KIND = 4
  logical, parameter :: MPI_SUBARRAYS_SUPPORTED = .false., MPI_ASYNC_PROTECTS_NONBLOCKING = .true.
  type, bind(c) :: MPI_Status
    integer :: MPI_SOURCE, MPI_TAG, MPI_ERROR, bytes
  end type
  integer MPI_BOTTOM, MPI_IN_PLACE
  type(MPI_Status) MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE(1)
  common /swsim_mpi_bottom/ MPI_BOTTOM
  common /swsim_mpi_in_place/ MPI_IN_PLACE
  common /swsim_mpi_ignore_f08/ MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE
  double precision, external :: MPI_WTIME, MPI_WTICK
  abstract interface
    subroutine MPI_User_function(invec, inoutvec, len, datatype)
      use iso_c_binding, only: c_ptr
      type(c_ptr), value :: invec, inoutvec
      integer :: len
      type(MPI_Datatype) :: datatype
    end subroutine
  end interface
  interface
    subroutine MPI_Init(ierror)
      integer, optional :: ierror
    end
    subroutine MPI_Init_thread(required, provided, ierror)
      type(*), dimension(*) :: required, provided
      integer, optional :: ierror
    end
    subroutine MPI_Finalize(ierror)
      integer, optional :: ierror
    end
    subroutine MPI_Initialized(flag, ierror)
      type(*), dimension(*) :: flag
      integer, optional :: ierror
    end
    subroutine MPI_Finalized(flag, ierror)
      type(*), dimension(*) :: flag
      integer, optional :: ierror
    end
    subroutine MPI_Abort(comm, errorcode, ierror)
      type(*), dimension(*) :: comm, errorcode
      integer, optional :: ierror
    end
    subroutine MPI_Get_version(version, subversion, ierror)
      type(*), dimension(*) :: version, subversion
      integer, optional :: ierror
    end
    subroutine MPI_Get_processor_name(name, resultlen, ierror)
      character(*) name
      type(*), dimension(*) :: resultlen
      integer, optional :: ierror
    end
    subroutine MPI_Alloc_mem(size, info, baseptr, ierror)
      type(*), dimension(*) :: size, info, baseptr
      integer, optional :: ierror
    end
    subroutine MPI_Free_mem(base, ierror)
      type(*), dimension(*) :: base
      integer, optional :: ierror
    end
    subroutine MPI_Query_thread(provided, ierror)
      type(*), dimension(*) :: provided
      integer, optional :: ierror
    end
    subroutine MPI_Is_thread_main(flag, ierror)
      type(*), dimension(*) :: flag
      integer, optional :: ierror
    end
    subroutine MPI_Get_library_version(version, resultlen, ierror)
      character(*) version
      type(*), dimension(*) :: resultlen
      integer, optional :: ierror
    end
    subroutine MPI_Send(buf, count, datatype, dest, tag, comm, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm
      integer, optional :: ierror
    end
    subroutine MPI_Rsend(buf, count, datatype, dest, tag, comm, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm
      integer, optional :: ierror
    end
    subroutine MPI_Ssend(buf, count, datatype, dest, tag, comm, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm
      integer, optional :: ierror
    end
    subroutine MPI_Bsend(buf, count, datatype, dest, tag, comm, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm
      integer, optional :: ierror
    end
    subroutine MPI_Recv(buf, count, datatype, source, tag, comm, status, ierror)
      type(*), dimension(*) :: buf, count, datatype, source, tag, comm, status
      integer, optional :: ierror
    end
    subroutine MPI_Isend(buf, count, datatype, dest, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Irsend(buf, count, datatype, dest, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Issend(buf, count, datatype, dest, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Ibsend(buf, count, datatype, dest, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Irecv(buf, count, datatype, source, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, source, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Send_init(buf, count, datatype, dest, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Ssend_init(buf, count, datatype, dest, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Rsend_init(buf, count, datatype, dest, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Bsend_init(buf, count, datatype, dest, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Recv_init(buf, count, datatype, source, tag, comm, request, ierror)
      type(*), dimension(*) :: buf, count, datatype, source, tag, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Sendrecv(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source, recvtag, comm, status, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source, recvtag, comm, status
      integer, optional :: ierror
    end
    subroutine MPI_Sendrecv_replace(buf, count, datatype, dest, sendtag, source, recvtag, comm, status, ierror)
      type(*), dimension(*) :: buf, count, datatype, dest, sendtag, source, recvtag, comm, status
      integer, optional :: ierror
    end
    subroutine MPI_Probe(source, tag, comm, status, ierror)
      type(*), dimension(*) :: source, tag, comm, status
      integer, optional :: ierror
    end
    subroutine MPI_Iprobe(source, tag, comm, flag, status, ierror)
      type(*), dimension(*) :: source, tag, comm, flag, status
      integer, optional :: ierror
    end
    subroutine MPI_Get_count(status, datatype, count, ierror)
      type(*), dimension(*) :: status, datatype, count
      integer, optional :: ierror
    end
    subroutine MPI_Buffer_attach(buffer, size, ierror)
      type(*), dimension(*) :: buffer, size
      integer, optional :: ierror
    end
    subroutine MPI_Buffer_detach(buffer_addr, size, ierror)
      type(*), dimension(*) :: buffer_addr, size
      integer, optional :: ierror
    end
    subroutine MPI_Wait(request, status, ierror)
      type(*), dimension(*) :: request, status
      integer, optional :: ierror
    end
    subroutine MPI_Waitall(count, array_of_requests, array_of_statuses, ierror)
      type(*), dimension(*) :: count, array_of_requests, array_of_statuses
      integer, optional :: ierror
    end
    subroutine MPI_Test(request, flag, status, ierror)
      type(*), dimension(*) :: request, flag, status
      integer, optional :: ierror
    end
    subroutine MPI_Testall(count, array_of_requests, flag, array_of_statuses, ierror)
      type(*), dimension(*) :: count, array_of_requests, flag, array_of_statuses
      integer, optional :: ierror
    end
    subroutine MPI_Waitany(count, array_of_requests, index, status, ierror)
      type(*), dimension(*) :: count, array_of_requests, index, status
      integer, optional :: ierror
    end
    subroutine MPI_Testany(count, array_of_requests, index, flag, status, ierror)
      type(*), dimension(*) :: count, array_of_requests, index, flag, status
      integer, optional :: ierror
    end
    subroutine MPI_Waitsome(incount, array_of_requests, outcount, array_of_indices, array_of_statuses, ierror)
      type(*), dimension(*) :: incount, array_of_requests, outcount, array_of_indices, array_of_statuses
      integer, optional :: ierror
    end
    subroutine MPI_Testsome(incount, array_of_requests, outcount, array_of_indices, array_of_statuses, ierror)
      type(*), dimension(*) :: incount, array_of_requests, outcount, array_of_indices, array_of_statuses
      integer, optional :: ierror
    end
    subroutine MPI_Start(request, ierror)
      type(*), dimension(*) :: request
      integer, optional :: ierror
    end
    subroutine MPI_Startall(count, array_of_requests, ierror)
      type(*), dimension(*) :: count, array_of_requests
      integer, optional :: ierror
    end
    subroutine MPI_Request_get_status(request, flag, status, ierror)
      type(*), dimension(*) :: request, flag, status
      integer, optional :: ierror
    end
    subroutine MPI_Cancel(request, ierror)
      type(*), dimension(*) :: request
      integer, optional :: ierror
    end
    subroutine MPI_Test_cancelled(status, flag, ierror)
      type(*), dimension(*) :: status, flag
      integer, optional :: ierror
    end
    subroutine MPI_Request_free(request, ierror)
      type(*), dimension(*) :: request
      integer, optional :: ierror
    end
    subroutine MPI_Barrier(comm, ierror)
      type(*), dimension(*) :: comm
      integer, optional :: ierror
    end
    subroutine MPI_Ibarrier(comm, request, ierror)
      type(*), dimension(*) :: comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Bcast(buffer, count, datatype, root, comm, ierror)
      type(*), dimension(*) :: buffer, count, datatype, root, comm
      integer, optional :: ierror
    end
    subroutine MPI_Ibcast(buffer, count, datatype, root, comm, request, ierror)
      type(*), dimension(*) :: buffer, count, datatype, root, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm
      integer, optional :: ierror
    end
    subroutine MPI_Igather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root, comm, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root, comm
      integer, optional :: ierror
    end
    subroutine MPI_Igatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm
      integer, optional :: ierror
    end
    subroutine MPI_Iallgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm
      integer, optional :: ierror
    end
    subroutine MPI_Iallgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm
      integer, optional :: ierror
    end
    subroutine MPI_Iscatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Scatterv(sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root, comm, ierror)
      type(*), dimension(*) :: sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root, comm
      integer, optional :: ierror
    end
    subroutine MPI_Iscatterv(sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm
      integer, optional :: ierror
    end
    subroutine MPI_Ialltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm, ierror)
      type(*), dimension(*) :: sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm
      integer, optional :: ierror
    end
    subroutine MPI_Ialltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Alltoallw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes, comm, ierror)
      type(*), dimension(*) :: sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes, comm
      integer, optional :: ierror
    end
    subroutine MPI_Ialltoallw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Reduce(sendbuf, recvbuf, count, datatype, op, root, comm, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, count, datatype, op, root, comm
      integer, optional :: ierror
    end
    subroutine MPI_Ireduce(sendbuf, recvbuf, count, datatype, op, root, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, count, datatype, op, root, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, count, datatype, op, comm
      integer, optional :: ierror
    end
    subroutine MPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, count, datatype, op, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Scan(sendbuf, recvbuf, count, datatype, op, comm, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, count, datatype, op, comm
      integer, optional :: ierror
    end
    subroutine MPI_Iscan(sendbuf, recvbuf, count, datatype, op, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, count, datatype, op, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Exscan(sendbuf, recvbuf, count, datatype, op, comm, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, count, datatype, op, comm
      integer, optional :: ierror
    end
    subroutine MPI_Iexscan(sendbuf, recvbuf, count, datatype, op, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, count, datatype, op, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Reduce_scatter(sendbuf, recvbuf, recvcounts, datatype, op, comm, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, recvcounts, datatype, op, comm
      integer, optional :: ierror
    end
    subroutine MPI_Ireduce_scatter(sendbuf, recvbuf, recvcounts, datatype, op, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, recvcounts, datatype, op, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Reduce_scatter_block(sendbuf, recvbuf, recvcount, datatype, op, comm, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, recvcount, datatype, op, comm
      integer, optional :: ierror
    end
    subroutine MPI_Ireduce_scatter_block(sendbuf, recvbuf, recvcount, datatype, op, comm, request, ierror)
      type(*), dimension(*) :: sendbuf, recvbuf, recvcount, datatype, op, comm, request
      integer, optional :: ierror
    end
    subroutine MPI_Comm_rank(comm, rank, ierror)
      type(*), dimension(*) :: comm, rank
      integer, optional :: ierror
    end
    subroutine MPI_Comm_size(comm, size, ierror)
      type(*), dimension(*) :: comm, size
      integer, optional :: ierror
    end
    subroutine MPI_Comm_dup(comm, newcomm, ierror)
      type(*), dimension(*) :: comm, newcomm
      integer, optional :: ierror
    end
    subroutine MPI_Comm_dup_with_info(comm, info, newcomm, ierror)
      type(*), dimension(*) :: comm, info, newcomm
      integer, optional :: ierror
    end
    subroutine MPI_Comm_split_type(comm, split_type, key, info, newcomm, ierror)
      type(*), dimension(*) :: comm, split_type, key, info, newcomm
      integer, optional :: ierror
    end
    subroutine MPI_Comm_create_group(comm, group, tag, newcomm, ierror)
      type(*), dimension(*) :: comm, group, tag, newcomm
      integer, optional :: ierror
    end
    subroutine MPI_Comm_test_inter(comm, flag, ierror)
      type(*), dimension(*) :: comm, flag
      integer, optional :: ierror
    end
    subroutine MPI_Comm_get_parent(parent, ierror)
      type(*), dimension(*) :: parent
      integer, optional :: ierror
    end
    subroutine MPI_Comm_split(comm, color, key, newcomm, ierror)
      type(*), dimension(*) :: comm, color, key, newcomm
      integer, optional :: ierror
    end
    subroutine MPI_Comm_create(comm, group, newcomm, ierror)
      type(*), dimension(*) :: comm, group, newcomm
      integer, optional :: ierror
    end
    subroutine MPI_Comm_free(comm, ierror)
      type(*), dimension(*) :: comm
      integer, optional :: ierror
    end
    subroutine MPI_Comm_compare(comm1, comm2, result, ierror)
      type(*), dimension(*) :: comm1, comm2, result
      integer, optional :: ierror
    end
    subroutine MPI_Comm_group(comm, group, ierror)
      type(*), dimension(*) :: comm, group
      integer, optional :: ierror
    end
    subroutine MPI_Group_size(group, size, ierror)
      type(*), dimension(*) :: group, size
      integer, optional :: ierror
    end
    subroutine MPI_Group_rank(group, rank, ierror)
      type(*), dimension(*) :: group, rank
      integer, optional :: ierror
    end
    subroutine MPI_Group_incl(group, n, ranks, newgroup, ierror)
      type(*), dimension(*) :: group, n, ranks, newgroup
      integer, optional :: ierror
    end
    subroutine MPI_Group_excl(group, n, ranks, newgroup, ierror)
      type(*), dimension(*) :: group, n, ranks, newgroup
      integer, optional :: ierror
    end
    subroutine MPI_Group_range_incl(group, n, ranges, newgroup, ierror)
      type(*), dimension(*) :: group, n, ranges, newgroup
      integer, optional :: ierror
    end
    subroutine MPI_Group_range_excl(group, n, ranges, newgroup, ierror)
      type(*), dimension(*) :: group, n, ranges, newgroup
      integer, optional :: ierror
    end
    subroutine MPI_Group_compare(group1, group2, result, ierror)
      type(*), dimension(*) :: group1, group2, result
      integer, optional :: ierror
    end
    subroutine MPI_Group_union(group1, group2, newgroup, ierror)
      type(*), dimension(*) :: group1, group2, newgroup
      integer, optional :: ierror
    end
    subroutine MPI_Group_intersection(group1, group2, newgroup, ierror)
      type(*), dimension(*) :: group1, group2, newgroup
      integer, optional :: ierror
    end
    subroutine MPI_Group_difference(group1, group2, newgroup, ierror)
      type(*), dimension(*) :: group1, group2, newgroup
      integer, optional :: ierror
    end
    subroutine MPI_Group_translate_ranks(group1, n, ranks1, group2, ranks2, ierror)
      type(*), dimension(*) :: group1, n, ranks1, group2, ranks2
      integer, optional :: ierror
    end
    subroutine MPI_Group_free(group, ierror)
      type(*), dimension(*) :: group
      integer, optional :: ierror
    end
    subroutine MPI_Dims_create(nnodes, ndims, dims, ierror)
      type(*), dimension(*) :: nnodes, ndims, dims
      integer, optional :: ierror
    end
    subroutine MPI_Cart_create(comm_old, ndims, dims, periods, reorder, comm_cart, ierror)
      type(*), dimension(*) :: comm_old, ndims, dims, periods, reorder, comm_cart
      integer, optional :: ierror
    end
    subroutine MPI_Cart_sub(comm, remain_dims, newcomm, ierror)
      type(*), dimension(*) :: comm, remain_dims, newcomm
      integer, optional :: ierror
    end
    subroutine MPI_Cart_shift(comm, direction, disp, rank_source, rank_dest, ierror)
      type(*), dimension(*) :: comm, direction, disp, rank_source, rank_dest
      integer, optional :: ierror
    end
    subroutine MPI_Cart_coords(comm, rank, maxdims, coords, ierror)
      type(*), dimension(*) :: comm, rank, maxdims, coords
      integer, optional :: ierror
    end
    subroutine MPI_Cart_rank(comm, coords, rank, ierror)
      type(*), dimension(*) :: comm, coords, rank
      integer, optional :: ierror
    end
    subroutine MPI_Cart_get(comm, maxdims, dims, periods, coords, ierror)
      type(*), dimension(*) :: comm, maxdims, dims, periods, coords
      integer, optional :: ierror
    end
    subroutine MPI_Topo_test(comm, status, ierror)
      type(*), dimension(*) :: comm, status
      integer, optional :: ierror
    end
    subroutine MPI_Cartdim_get(comm, ndims, ierror)
      type(*), dimension(*) :: comm, ndims
      integer, optional :: ierror
    end
    subroutine MPI_Type_contiguous(count, oldtype, newtype, ierror)
      type(*), dimension(*) :: count, oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_dup(oldtype, newtype, ierror)
      type(*), dimension(*) :: oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_vector(count, blocklength, stride, oldtype, newtype, ierror)
      type(*), dimension(*) :: count, blocklength, stride, oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_hvector(count, blocklength, stride, oldtype, newtype, ierror)
      type(*), dimension(*) :: count, blocklength, stride, oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_indexed(count, array_of_blocklengths, array_of_displacements, oldtype, newtype, ierror)
      type(*), dimension(*) :: count, array_of_blocklengths, array_of_displacements, oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_indexed_block(count, blocklength, array_of_displacements, oldtype, newtype, ierror)
      type(*), dimension(*) :: count, blocklength, array_of_displacements, oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_hindexed_block(count, blocklength, array_of_displacements, oldtype, newtype, ierror)
      type(*), dimension(*) :: count, blocklength, array_of_displacements, oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_darray(size, rank, ndims, array_of_gsizes, array_of_distribs, array_of_dargs, array_of_psizes, order, oldtype, newtype, ierror)
      type(*), dimension(*) :: size, rank, ndims, array_of_gsizes, array_of_distribs, array_of_dargs, array_of_psizes, order, oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_hindexed(count, array_of_blocklengths, array_of_displacements, oldtype, newtype, ierror)
      type(*), dimension(*) :: count, array_of_blocklengths, array_of_displacements, oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_struct(count, array_of_blocklengths, array_of_displacements, array_of_types, newtype, ierror)
      type(*), dimension(*) :: count, array_of_blocklengths, array_of_displacements, array_of_types, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_subarray(ndims, array_of_sizes, array_of_subsizes, array_of_starts, order, oldtype, newtype, ierror)
      type(*), dimension(*) :: ndims, array_of_sizes, array_of_subsizes, array_of_starts, order, oldtype, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_resized(oldtype, lb, extent, newtype, ierror)
      type(*), dimension(*) :: oldtype, lb, extent, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_commit(datatype, ierror)
      type(*), dimension(*) :: datatype
      integer, optional :: ierror
    end
    subroutine MPI_Type_free(datatype, ierror)
      type(*), dimension(*) :: datatype
      integer, optional :: ierror
    end
    subroutine MPI_Type_size(datatype, size, ierror)
      type(*), dimension(*) :: datatype, size
      integer, optional :: ierror
    end
    subroutine MPI_Get_address(location, address, ierror)
      type(*), dimension(*) :: location, address
      integer, optional :: ierror
    end
    subroutine MPI_Pack_size(incount, datatype, comm, size, ierror)
      type(*), dimension(*) :: incount, datatype, comm, size
      integer, optional :: ierror
    end
    subroutine MPI_Pack(inbuf, incount, datatype, outbuf, outsize, position, comm, ierror)
      type(*), dimension(*) :: inbuf, incount, datatype, outbuf, outsize, position, comm
      integer, optional :: ierror
    end
    subroutine MPI_Unpack(inbuf, insize, position, outbuf, outcount, datatype, comm, ierror)
      type(*), dimension(*) :: inbuf, insize, position, outbuf, outcount, datatype, comm
      integer, optional :: ierror
    end
    subroutine MPI_Type_size_x(datatype, size, ierror)
      type(*), dimension(*) :: datatype, size
      integer, optional :: ierror
    end
    subroutine MPI_Type_get_extent(datatype, lb, extent, ierror)
      type(*), dimension(*) :: datatype, lb, extent
      integer, optional :: ierror
    end
    subroutine MPI_Type_get_extent_x(datatype, lb, extent, ierror)
      type(*), dimension(*) :: datatype, lb, extent
      integer, optional :: ierror
    end
    subroutine MPI_Type_get_true_extent(datatype, true_lb, true_extent, ierror)
      type(*), dimension(*) :: datatype, true_lb, true_extent
      integer, optional :: ierror
    end
    subroutine MPI_Type_get_true_extent_x(datatype, true_lb, true_extent, ierror)
      type(*), dimension(*) :: datatype, true_lb, true_extent
      integer, optional :: ierror
    end
    subroutine MPI_Get_elements(status, datatype, count, ierror)
      type(*), dimension(*) :: status, datatype, count
      integer, optional :: ierror
    end
    subroutine MPI_Get_elements_x(status, datatype, count, ierror)
      type(*), dimension(*) :: status, datatype, count
      integer, optional :: ierror
    end
    subroutine MPI_Type_get_envelope(datatype, num_integers, num_addresses, num_datatypes, combiner, ierror)
      type(*), dimension(*) :: datatype, num_integers, num_addresses, num_datatypes, combiner
      integer, optional :: ierror
    end
    subroutine MPI_Type_get_contents(datatype, max_integers, max_addresses, max_datatypes, array_of_integers, array_of_addresses, array_of_datatypes, ierror)
      type(*), dimension(*) :: datatype, max_integers, max_addresses, max_datatypes, array_of_integers, array_of_addresses, array_of_datatypes
      integer, optional :: ierror
    end
    subroutine MPI_Type_match_size(typeclass, size, datatype, ierror)
      type(*), dimension(*) :: typeclass, size, datatype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_f90_real(p, r, newtype, ierror)
      type(*), dimension(*) :: p, r, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_f90_complex(p, r, newtype, ierror)
      type(*), dimension(*) :: p, r, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_f90_integer(r, newtype, ierror)
      type(*), dimension(*) :: r, newtype
      integer, optional :: ierror
    end
    subroutine MPI_Op_create(user_fn, commute, op, ierror)
      external user_fn
      type(*), dimension(*) :: commute, op
      integer, optional :: ierror
    end
    subroutine MPI_Op_free(op, ierror)
      type(*), dimension(*) :: op
      integer, optional :: ierror
    end
    subroutine MPI_Op_commutative(op, commute, ierror)
      type(*), dimension(*) :: op, commute
      integer, optional :: ierror
    end
    subroutine MPI_Reduce_local(inbuf, inoutbuf, count, datatype, op, ierror)
      type(*), dimension(*) :: inbuf, inoutbuf, count, datatype, op
      integer, optional :: ierror
    end
    subroutine MPI_Comm_create_keyval(comm_copy_attr_fn, comm_delete_attr_fn, comm_keyval, extra_state, ierror)
      external comm_copy_attr_fn
      external comm_delete_attr_fn
      type(*), dimension(*) :: comm_keyval, extra_state
      integer, optional :: ierror
    end
    subroutine MPI_Comm_free_keyval(comm_keyval, ierror)
      type(*), dimension(*) :: comm_keyval
      integer, optional :: ierror
    end
    subroutine MPI_Comm_set_attr(comm, comm_keyval, attribute_val, ierror)
      type(*), dimension(*) :: comm, comm_keyval, attribute_val
      integer, optional :: ierror
    end
    subroutine MPI_Comm_get_attr(comm, comm_keyval, attribute_val, flag, ierror)
      type(*), dimension(*) :: comm, comm_keyval, attribute_val, flag
      integer, optional :: ierror
    end
    subroutine MPI_Comm_delete_attr(comm, comm_keyval, ierror)
      type(*), dimension(*) :: comm, comm_keyval
      integer, optional :: ierror
    end
    subroutine MPI_Type_create_keyval(type_copy_attr_fn, type_delete_attr_fn, type_keyval, extra_state, ierror)
      external type_copy_attr_fn
      external type_delete_attr_fn
      type(*), dimension(*) :: type_keyval, extra_state
      integer, optional :: ierror
    end
    subroutine MPI_Type_free_keyval(type_keyval, ierror)
      type(*), dimension(*) :: type_keyval
      integer, optional :: ierror
    end
    subroutine MPI_Type_set_attr(datatype, type_keyval, attribute_val, ierror)
      type(*), dimension(*) :: datatype, type_keyval, attribute_val
      integer, optional :: ierror
    end
    subroutine MPI_Type_get_attr(datatype, type_keyval, attribute_val, flag, ierror)
      type(*), dimension(*) :: datatype, type_keyval, attribute_val, flag
      integer, optional :: ierror
    end
    subroutine MPI_Type_delete_attr(datatype, type_keyval, ierror)
      type(*), dimension(*) :: datatype, type_keyval
      integer, optional :: ierror
    end
    subroutine MPI_Comm_set_name(comm, comm_name, ierror)
      character(*) comm_name
      type(*), dimension(*) :: comm
      integer, optional :: ierror
    end
    subroutine MPI_Comm_get_name(comm, comm_name, resultlen, ierror)
      character(*) comm_name
      type(*), dimension(*) :: comm, resultlen
      integer, optional :: ierror
    end
    subroutine MPI_Type_set_name(datatype, type_name, ierror)
      character(*) type_name
      type(*), dimension(*) :: datatype
      integer, optional :: ierror
    end
    subroutine MPI_Type_get_name(datatype, type_name, resultlen, ierror)
      character(*) type_name
      type(*), dimension(*) :: datatype, resultlen
      integer, optional :: ierror
    end
    subroutine MPI_Info_create(info, ierror)
      type(*), dimension(*) :: info
      integer, optional :: ierror
    end
    subroutine MPI_Info_dup(info, newinfo, ierror)
      type(*), dimension(*) :: info, newinfo
      integer, optional :: ierror
    end
    subroutine MPI_Info_free(info, ierror)
      type(*), dimension(*) :: info
      integer, optional :: ierror
    end
    subroutine MPI_Info_set(info, key, value, ierror)
      character(*) key
      character(*) value
      type(*), dimension(*) :: info
      integer, optional :: ierror
    end
    subroutine MPI_Info_delete(info, key, ierror)
      character(*) key
      type(*), dimension(*) :: info
      integer, optional :: ierror
    end
    subroutine MPI_Info_get(info, key, valuelen, value, flag, ierror)
      character(*) key
      character(*) value
      type(*), dimension(*) :: info, valuelen, flag
      integer, optional :: ierror
    end
    subroutine MPI_Info_get_valuelen(info, key, valuelen, flag, ierror)
      character(*) key
      type(*), dimension(*) :: info, valuelen, flag
      integer, optional :: ierror
    end
    subroutine MPI_Info_get_nkeys(info, nkeys, ierror)
      type(*), dimension(*) :: info, nkeys
      integer, optional :: ierror
    end
    subroutine MPI_Info_get_nthkey(info, n, key, ierror)
      character(*) key
      type(*), dimension(*) :: info, n
      integer, optional :: ierror
    end
    subroutine MPI_Comm_set_info(comm, info, ierror)
      type(*), dimension(*) :: comm, info
      integer, optional :: ierror
    end
    subroutine MPI_Comm_get_info(comm, info_used, ierror)
      type(*), dimension(*) :: comm, info_used
      integer, optional :: ierror
    end
    subroutine MPI_File_set_info(fh, info, ierror)
      type(*), dimension(*) :: fh, info
      integer, optional :: ierror
    end
    subroutine MPI_File_get_info(fh, info_used, ierror)
      type(*), dimension(*) :: fh, info_used
      integer, optional :: ierror
    end
    subroutine MPI_Error_string(errorcode, string, resultlen, ierror)
      character(*) string
      type(*), dimension(*) :: errorcode, resultlen
      integer, optional :: ierror
    end
    subroutine MPI_Error_class(errorcode, errorclass, ierror)
      type(*), dimension(*) :: errorcode, errorclass
      integer, optional :: ierror
    end
    subroutine MPI_Comm_set_errhandler(comm, errhandler, ierror)
      type(*), dimension(*) :: comm, errhandler
      integer, optional :: ierror
    end
    subroutine MPI_Comm_get_errhandler(comm, errhandler, ierror)
      type(*), dimension(*) :: comm, errhandler
      integer, optional :: ierror
    end
    subroutine MPI_Comm_create_errhandler(comm_errhandler_fn, errhandler, ierror)
      external comm_errhandler_fn
      type(*), dimension(*) :: errhandler
      integer, optional :: ierror
    end
    subroutine MPI_Errhandler_free(errhandler, ierror)
      type(*), dimension(*) :: errhandler
      integer, optional :: ierror
    end
    subroutine MPI_File_open(comm, filename, amode, info, fh, ierror)
      character(*) filename
      type(*), dimension(*) :: comm, amode, info, fh
      integer, optional :: ierror
    end
    subroutine MPI_File_close(fh, ierror)
      type(*), dimension(*) :: fh
      integer, optional :: ierror
    end
    subroutine MPI_File_delete(filename, info, ierror)
      character(*) filename
      type(*), dimension(*) :: info
      integer, optional :: ierror
    end
    subroutine MPI_File_sync(fh, ierror)
      type(*), dimension(*) :: fh
      integer, optional :: ierror
    end
    subroutine MPI_File_get_size(fh, size, ierror)
      type(*), dimension(*) :: fh, size
      integer, optional :: ierror
    end
    subroutine MPI_File_set_size(fh, size, ierror)
      type(*), dimension(*) :: fh, size
      integer, optional :: ierror
    end
    subroutine MPI_File_preallocate(fh, size, ierror)
      type(*), dimension(*) :: fh, size
      integer, optional :: ierror
    end
    subroutine MPI_File_get_amode(fh, amode, ierror)
      type(*), dimension(*) :: fh, amode
      integer, optional :: ierror
    end
    subroutine MPI_File_get_group(fh, group, ierror)
      type(*), dimension(*) :: fh, group
      integer, optional :: ierror
    end
    subroutine MPI_File_set_atomicity(fh, flag, ierror)
      type(*), dimension(*) :: fh, flag
      integer, optional :: ierror
    end
    subroutine MPI_File_get_atomicity(fh, flag, ierror)
      type(*), dimension(*) :: fh, flag
      integer, optional :: ierror
    end
    subroutine MPI_File_get_type_extent(fh, datatype, extent, ierror)
      type(*), dimension(*) :: fh, datatype, extent
      integer, optional :: ierror
    end
    subroutine MPI_File_set_errhandler(file, errhandler, ierror)
      type(*), dimension(*) :: file, errhandler
      integer, optional :: ierror
    end
    subroutine MPI_File_get_errhandler(file, errhandler, ierror)
      type(*), dimension(*) :: file, errhandler
      integer, optional :: ierror
    end
    subroutine MPI_File_set_view(fh, disp, etype, filetype, datarep, info, ierror)
      character(*) datarep
      type(*), dimension(*) :: fh, disp, etype, filetype, info
      integer, optional :: ierror
    end
    subroutine MPI_File_get_view(fh, disp, etype, filetype, datarep, ierror)
      character(*) datarep
      type(*), dimension(*) :: fh, disp, etype, filetype
      integer, optional :: ierror
    end
    subroutine MPI_File_seek(fh, offset, whence, ierror)
      type(*), dimension(*) :: fh, offset, whence
      integer, optional :: ierror
    end
    subroutine MPI_File_seek_shared(fh, offset, whence, ierror)
      type(*), dimension(*) :: fh, offset, whence
      integer, optional :: ierror
    end
    subroutine MPI_File_get_position(fh, offset, ierror)
      type(*), dimension(*) :: fh, offset
      integer, optional :: ierror
    end
    subroutine MPI_File_get_position_shared(fh, offset, ierror)
      type(*), dimension(*) :: fh, offset
      integer, optional :: ierror
    end
    subroutine MPI_File_get_byte_offset(fh, offset, disp, ierror)
      type(*), dimension(*) :: fh, offset, disp
      integer, optional :: ierror
    end
    subroutine MPI_File_read(fh, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_iread(fh, buf, count, datatype, request, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, request
      integer, optional :: ierror
    end
    subroutine MPI_File_write(fh, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_iwrite(fh, buf, count, datatype, request, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, request
      integer, optional :: ierror
    end
    subroutine MPI_File_read_all(fh, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_write_all(fh, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_read_at(fh, offset, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, offset, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_iread_at(fh, offset, buf, count, datatype, request, ierror)
      type(*), dimension(*) :: fh, offset, buf, count, datatype, request
      integer, optional :: ierror
    end
    subroutine MPI_File_write_at(fh, offset, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, offset, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_iwrite_at(fh, offset, buf, count, datatype, request, ierror)
      type(*), dimension(*) :: fh, offset, buf, count, datatype, request
      integer, optional :: ierror
    end
    subroutine MPI_File_read_at_all(fh, offset, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, offset, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_write_at_all(fh, offset, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, offset, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_read_shared(fh, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_iread_shared(fh, buf, count, datatype, request, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, request
      integer, optional :: ierror
    end
    subroutine MPI_File_write_shared(fh, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_iwrite_shared(fh, buf, count, datatype, request, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, request
      integer, optional :: ierror
    end
    subroutine MPI_File_read_ordered(fh, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, status
      integer, optional :: ierror
    end
    subroutine MPI_File_write_ordered(fh, buf, count, datatype, status, ierror)
      type(*), dimension(*) :: fh, buf, count, datatype, status
      integer, optional :: ierror
    end
  end interface
  external MPI_Accumulate, MPI_Add_error_class, MPI_Add_error_code, MPI_Add_error_string
  external MPI_Cart_map, MPI_Close_port, MPI_Comm_accept, MPI_Comm_call_errhandler
  external MPI_Comm_connect, MPI_Comm_disconnect, MPI_Comm_idup, MPI_Comm_join
  external MPI_Comm_remote_group, MPI_Comm_remote_size, MPI_Comm_spawn, MPI_Comm_spawn_multiple
  external MPI_Compare_and_swap, MPI_Dist_graph_create, MPI_Dist_graph_create_adjacent, MPI_Dist_graph_neighbors
  external MPI_Dist_graph_neighbors_count, MPI_Fetch_and_op, MPI_File_call_errhandler, MPI_File_create_errhandler
  external MPI_File_iread_all, MPI_File_iread_at_all, MPI_File_iwrite_all, MPI_File_iwrite_at_all
  external MPI_File_read_all_begin, MPI_File_read_all_end, MPI_File_read_at_all_begin, MPI_File_read_at_all_end
  external MPI_File_read_ordered_begin, MPI_File_read_ordered_end, MPI_File_write_all_begin, MPI_File_write_all_end
  external MPI_File_write_at_all_begin, MPI_File_write_at_all_end, MPI_File_write_ordered_begin, MPI_File_write_ordered_end
  external MPI_Get, MPI_Get_accumulate, MPI_Graph_create, MPI_Graph_get
  external MPI_Graph_map, MPI_Graph_neighbors, MPI_Graph_neighbors_count, MPI_Graphdims_get
  external MPI_Grequest_complete, MPI_Grequest_start, MPI_Improbe, MPI_Imrecv
  external MPI_Ineighbor_allgather, MPI_Ineighbor_allgatherv, MPI_Ineighbor_alltoall, MPI_Ineighbor_alltoallv
  external MPI_Ineighbor_alltoallw, MPI_Intercomm_create, MPI_Intercomm_merge, MPI_Lookup_name
  external MPI_Mprobe, MPI_Mrecv, MPI_Neighbor_allgather, MPI_Neighbor_allgatherv
  external MPI_Neighbor_alltoall, MPI_Neighbor_alltoallv, MPI_Neighbor_alltoallw, MPI_Open_port
  external MPI_Pack_external, MPI_Pack_external_size, MPI_Publish_name, MPI_Put
  external MPI_Raccumulate, MPI_Register_datarep, MPI_Rget, MPI_Rget_accumulate
  external MPI_Rput, MPI_Status_c2f, MPI_Status_f2c, MPI_Status_set_cancelled
  external MPI_Status_set_elements, MPI_Status_set_elements_x, MPI_T_category_changed, MPI_T_category_get_categories
  external MPI_T_category_get_cvars, MPI_T_category_get_info, MPI_T_category_get_num, MPI_T_category_get_pvars
  external MPI_T_cvar_get_info, MPI_T_cvar_get_num, MPI_T_cvar_handle_alloc, MPI_T_cvar_handle_free
  external MPI_T_cvar_read, MPI_T_cvar_write, MPI_T_enum_get_info, MPI_T_enum_get_item
  external MPI_T_finalize, MPI_T_init_thread, MPI_T_pvar_get_info, MPI_T_pvar_get_num
  external MPI_T_pvar_handle_alloc, MPI_T_pvar_handle_free, MPI_T_pvar_read, MPI_T_pvar_readreset
  external MPI_T_pvar_reset, MPI_T_pvar_session_create, MPI_T_pvar_session_free, MPI_T_pvar_start
  external MPI_T_pvar_stop, MPI_T_pvar_write, MPI_Unpublish_name, MPI_Win_allocate
  external MPI_Win_allocate_shared, MPI_Win_attach, MPI_Win_call_errhandler, MPI_Win_complete
  external MPI_Win_create, MPI_Win_create_dynamic, MPI_Win_create_errhandler, MPI_Win_create_keyval
  external MPI_Win_delete_attr, MPI_Win_detach, MPI_Win_fence, MPI_Win_flush
  external MPI_Win_flush_all, MPI_Win_flush_local, MPI_Win_flush_local_all, MPI_Win_free
  external MPI_Win_free_keyval, MPI_Win_get_attr, MPI_Win_get_errhandler, MPI_Win_get_group
  external MPI_Win_get_info, MPI_Win_get_name, MPI_Win_lock, MPI_Win_lock_all
  external MPI_Win_post, MPI_Win_set_attr, MPI_Win_set_errhandler, MPI_Win_set_info
  external MPI_Win_set_name, MPI_Win_shared_query, MPI_Win_start, MPI_Win_sync
  external MPI_Win_test, MPI_Win_unlock, MPI_Win_unlock_all, MPI_Win_wait
  external MPI_Pcontrol, MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, MPI_COMM_DUP_FN
  external MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, MPI_TYPE_DUP_FN, MPI_NULL_COPY_FN
  external MPI_NULL_DELETE_FN, MPI_DUP_FN
contains
  elemental logical function mpi_comm_same(a, b)
    type(MPI_Comm), intent(in) :: a, b
    mpi_comm_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_comm_differs(a, b)
    type(MPI_Comm), intent(in) :: a, b
    mpi_comm_differs = a%MPI_VAL /= b%MPI_VAL
  end function
  elemental logical function mpi_group_same(a, b)
    type(MPI_Group), intent(in) :: a, b
    mpi_group_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_group_differs(a, b)
    type(MPI_Group), intent(in) :: a, b
    mpi_group_differs = a%MPI_VAL /= b%MPI_VAL
  end function
  elemental logical function mpi_datatype_same(a, b)
    type(MPI_Datatype), intent(in) :: a, b
    mpi_datatype_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_datatype_differs(a, b)
    type(MPI_Datatype), intent(in) :: a, b
    mpi_datatype_differs = a%MPI_VAL /= b%MPI_VAL
  end function
  elemental logical function mpi_op_same(a, b)
    type(MPI_Op), intent(in) :: a, b
    mpi_op_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_op_differs(a, b)
    type(MPI_Op), intent(in) :: a, b
    mpi_op_differs = a%MPI_VAL /= b%MPI_VAL
  end function
  elemental logical function mpi_request_same(a, b)
    type(MPI_Request), intent(in) :: a, b
    mpi_request_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_request_differs(a, b)
    type(MPI_Request), intent(in) :: a, b
    mpi_request_differs = a%MPI_VAL /= b%MPI_VAL
  end function
  elemental logical function mpi_errhandler_same(a, b)
    type(MPI_Errhandler), intent(in) :: a, b
    mpi_errhandler_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_errhandler_differs(a, b)
    type(MPI_Errhandler), intent(in) :: a, b
    mpi_errhandler_differs = a%MPI_VAL /= b%MPI_VAL
  end function
  elemental logical function mpi_info_same(a, b)
    type(MPI_Info), intent(in) :: a, b
    mpi_info_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_info_differs(a, b)
    type(MPI_Info), intent(in) :: a, b
    mpi_info_differs = a%MPI_VAL /= b%MPI_VAL
  end function
  elemental logical function mpi_win_same(a, b)
    type(MPI_Win), intent(in) :: a, b
    mpi_win_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_win_differs(a, b)
    type(MPI_Win), intent(in) :: a, b
    mpi_win_differs = a%MPI_VAL /= b%MPI_VAL
  end function
  elemental logical function mpi_file_same(a, b)
    type(MPI_File), intent(in) :: a, b
    mpi_file_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_file_differs(a, b)
    type(MPI_File), intent(in) :: a, b
    mpi_file_differs = a%MPI_VAL /= b%MPI_VAL
  end function
  elemental logical function mpi_message_same(a, b)
    type(MPI_Message), intent(in) :: a, b
    mpi_message_same = a%MPI_VAL == b%MPI_VAL
  end function
  elemental logical function mpi_message_differs(a, b)
    type(MPI_Message), intent(in) :: a, b
    mpi_message_differs = a%MPI_VAL /= b%MPI_VAL
  end function
end module mpi_f08
