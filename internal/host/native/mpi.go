package native

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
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

// IsUnderLauncher reports whether mpirun or srun has started this process as one of several ranks.
func IsUnderLauncher() bool {
	return slices.ContainsFunc([]string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}, func(name string) bool {
		size, _ := strconv.Atoi(os.Getenv(name)) // it may not be set
		return size > 1
	})
}

// Mpirun runs a command on some ranks of this computer, and returns its status. The
// ranks may outnumber the processors, and each may use them all for its CPEs.
func Mpirun(ctx context.Context, ranks int, command []string, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	launcher := FindProgram("mpirun", "mpiexec")
	if launcher == "" {
		return 0, &MissingError{"mpirun", "openmpi-bin"}
	}
	cmd := exec.CommandContext(ctx, launcher, append([]string{"-n", strconv.Itoa(ranks)}, command...)...)
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	defaults := []string{"OMPI_MCA_rmaps_base_oversubscribe=1", "OMPI_MCA_hwloc_base_binding_policy=none", "OMPI_MCA_orte_execute_quiet=1",
		"PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe", "PRTE_MCA_hwloc_default_binding_policy=none"}
	cmd.Env = append(defaults, os.Environ()...)
	tie(cmd)
	err := runTied(cmd, make(chan error, 1))
	if cmd.ProcessState != nil && cmd.ProcessState.Exited() {
		return cmd.ProcessState.ExitCode(), nil
	}
	return 0, err
}
