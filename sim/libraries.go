package sim

import (
	"sync"

	"swsim/internal/machine"
	"swsim/internal/rt/accrt"
	"swsim/internal/rt/athread"
	"swsim/internal/rt/fortranrt"
	"swsim/internal/rt/libc"
	"swsim/internal/rt/mpi"
)

var libraries = sync.OnceValue(func() []machine.Library {
	return []machine.Library{accrt.Library(), athread.Library(), fortranrt.Library(), libc.Library(), mpi.Library()}
})
