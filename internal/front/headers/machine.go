package headers

import (
	"io/fs"
	"slices"
)

// Machine returns the headers of the MPE that no other computer has, and MPI's. Native
// code gets these from swsim, and the C library's from the system.
func Machine() []string {
	parts, _ := fs.Glob(FS, "sunway/*.h") // the pattern is valid
	return slices.Concat([]string{"athread.h", "crts.h", "openacc.h", "gptl.h", "lwpf.h", "swlu.h", "swperf.h", "mpi.h", "CL/cl.h", "CL/opencl.h", "CL/cl_platform.h"}, parts)
}
