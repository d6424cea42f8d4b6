// Package rt lists the runtime libraries, which are in the folders below it.
package rt

import (
	"sync"

	"swsim/cpe"
	"swsim/internal/rt/accrt"
	"swsim/internal/rt/athread"
	"swsim/internal/rt/fortranrt"
	"swsim/internal/rt/libc"
	"swsim/internal/rt/mpi"
	"swsim/internal/rt/opencl"
	"swsim/internal/rt/profilers"
	"swsim/internal/rt/pthread"
)

// Libraries returns the libraries that every program can call.
var Libraries = sync.OnceValue(func() []cpe.Library {
	return []cpe.Library{accrt.Library(), athread.Library(), fortranrt.Library(), libc.Library(), mpi.Library(), opencl.Library(), profilers.Library(), pthread.Library()}
})

// Defines reports whether the libraries define a link name.
func Defines(name string) bool { return cpe.Lookup(Libraries(), name) != nil }
