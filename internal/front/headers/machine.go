package headers

import (
	"io/fs"
	"slices"
)

// MPI is the header of swsim's own MPI library.
const MPI = "mpi.h"

// Machine returns the headers of the MPE that no other computer has, and MPI's. Native
// code gets these from swsim, and the C library's from the system.
func Machine() []string {
	parts, _ := fs.Glob(FS, "sunway/*.h") // the pattern is valid
	return slices.Concat([]string{"athread.h", "crts.h", "openacc.h", MPI}, parts)
}
