package toolchain

import (
	"cmp"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag/report"
)

// A query is a flag that asks about the compiler, and compiles nothing. It returns the line to print.
type query func(d Driver, in *invocation, args []string) string

func answering(text string) query { return func(Driver, *invocation, []string) string { return text } }

// ask returns the rule for a query.
func ask(q query) func(*invocation, string) error {
	return set(func(in *invocation) { in.query = q })
}

// askForPath returns the rule for a query of where a file is, which a compiler answers by the bare name if it has none.
func askForPath(in *invocation, name string) { in.query = answering(name) }

func (d Driver) isPro(in *invocation) bool {
	return cmp.Or(in.chip, d.DefaultChip) == cpe.SW26010Pro.Name
}

// gccVersion is that of the GCC which the chip's compiler is built on.
func gccVersion(d Driver, in *invocation, _ []string) string {
	if d.isPro(in) {
		return "7.1.0"
	}
	return "4.2.0"
}

// showFlags are how the wrappers of MPICH and Open MPI are asked for their command.
const showFlags = "-show -showme --showme -compile-info -compile_info -link-info -link_info"

// show gives a command that does the same. MPI is built in, so that needs no further flags.
func show(d Driver, in *invocation, args []string) string {
	drivers := []string{"sw5cc", "sw5CC", "sw5f90"}
	if d.isPro(in) {
		drivers = []string{"swgcc", "swg++", "swgfortran"}
	}
	name := cmp.Or(map[string]string{
		"mpicc": drivers[0], "mpiCC": drivers[1], "mpicxx": drivers[1], "mpic++": drivers[1],
		"mpif77": drivers[2], "mpif90": drivers[2], "mpifort": drivers[2],
	}[d.Name], d.Name)
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains(strings.Fields(showFlags), arg) })
	return report.ShellWords(append([]string{name}, args...)...)
}
