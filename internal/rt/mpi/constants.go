package mpi

const (
	anySource = -2
	anyTag    = -1
	procNull  = -1
	undefined = -32766

	// cancelledTag is in the status of a receive that was taken back.
	cancelledTag = -3

	threadFunneled = 1
	sharedMemory   = 1
	cartesian      = 2
	invalidKeyval  = 0
	orderC         = 56
	orderFortran   = 57

	identical, congruent, similar, unequal                 = 0, 1, 2, 3
	nullHandler, errorsAreFatal, errorsReturn, userHandler = 0, 1, 2, 3
)

// A handle is the first of its kind plus a number in a table, and the null
// handle is one before the first. Kinds lie far apart, so a mix-up is noticed.
const (
	firstCommunicator = 0x4400_0000
	firstGroup        = 0x4800_0000
	firstDatatype     = 0x4c00_0000
	firstOperator     = 0x5800_0000
	firstUserOperator = firstOperator + 0x100
	firstInfo         = 0x5c00_0000
	firstFile         = 0x6000_0000
	firstKeyval       = 0x6400_0000
	firstRequest      = 0x6c00_0000

	nullCommunicator = firstCommunicator - 1
	nullGroup        = firstGroup - 1
	nullDatatype     = firstDatatype - 1
	nullOperator     = firstOperator - 1
	nullFile         = firstFile - 1
	nullInfo         = 0
	nullRequest      = firstRequest - 1

	selfCommunicator = firstCommunicator + 1
	emptyGroup       = firstGroup
)

// A status holds ints: the source, the tag, the error code, and the size of the message in bytes.
const (
	statusTag   = 1 * 4
	statusBytes = 3 * 4
	statusSize  = 4 * 4
)

// A sentinel is a special address. Fortran passes a variable in a COMMON block of its own.
type sentinel struct {
	address int64
	block   string
}

var (
	bottom       = sentinel{0, "swsim_mpi_bottom"}
	inPlace      = sentinel{-1, "swsim_mpi_in_place"}
	statusIgnore = sentinel{1, "swsim_mpi_ignore"}
)
