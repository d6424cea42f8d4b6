package native

import (
	"strings"
	"sync"
)

// SystemMPI is how to build with the MPI that is installed.
type SystemMPI struct {
	IncludeDirs []string
	linkFlags   []string
}

// FindMPI asks the system's compiler wrappers. Open MPI, MPICH and their kin all answer to -show.
var FindMPI = sync.OnceValues(func() (*SystemMPI, error) {
	if err := Supported(); err != nil {
		return nil, err
	}
	if FindProgram("mpicc") == "" {
		return nil, &MissingError{"MPI library", "libopenmpi-dev"}
	}
	mpi := new(SystemMPI)
	for _, name := range []string{"mpicc", "mpicxx", "mpif90"} {
		wrapper := FindProgram(name)
		if wrapper == "" {
			continue
		}
		command, err := runTool("", nil, wrapper, "-show")
		if err != nil {
			return nil, err
		}
		for word := range strings.FieldsSeq(strings.ReplaceAll(string(command), `"`, "")) {
			if dir, isInclude := strings.CutPrefix(word, "-I"); isInclude {
				mpi.IncludeDirs = append(mpi.IncludeDirs, dir)
			} else if strings.HasPrefix(word, "-L") || strings.HasPrefix(word, "-l") || strings.HasPrefix(word, "-Wl,") {
				mpi.linkFlags = append(mpi.linkFlags, word)
			}
		}
	}
	return mpi, nil
})

func (mpi *SystemMPI) includeFlags() (flags []string) {
	for _, dir := range mpi.IncludeDirs {
		flags = append(flags, "-I"+dir)
	}
	return flags
}
