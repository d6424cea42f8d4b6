package mpi

const (
	anySource = -2
	anyTag    = -1
	procNull  = -1
	undefined = -32766

	threadFunneled = 1
	orderC         = 56
	orderFortran   = 57

	identical, congruent, similar, unequal = 0, 1, 2, 3
)

// A handle is the first of its kind plus a number in a table, and the null
// handle is one before the first. Kinds lie far apart, so a mix-up is noticed.
const (
	firstCommunicator = 0x4400_0000
	firstGroup        = 0x4800_0000
	firstDatatype     = 0x4c00_0000
	firstOperator     = 0x5800_0000
	firstRequest      = 0x6c00_0000

	nullCommunicator = firstCommunicator - 1
	nullGroup        = firstGroup - 1
	nullDatatype     = firstDatatype - 1
	nullRequest      = firstRequest - 1

	selfCommunicator = firstCommunicator + 1
	emptyGroup       = firstGroup
)

// A status holds ints: the source, the tag, the error code, and the size of the message in bytes.
const (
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
