package mpi

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// handleType returns the type of a constant in mpi_f08, or "" for an integer.
func handleType(c constant) string {
	named := map[string]string{
		"INFO_NULL": "Info", "WIN_NULL": "Win", "MESSAGE_NULL": "Message",
		"ERRHANDLER_NULL": "Errhandler", "ERRORS_ARE_FATAL": "Errhandler", "ERRORS_RETURN": "Errhandler",
	}
	byKind := map[int]string{
		firstCommunicator: "Comm", firstGroup: "Group", firstDatatype: "Datatype", firstOperator: "Op", firstFile: "File", firstRequest: "Request",
	}
	if kind := named[c.name]; kind != "" {
		return kind
	}
	return byKind[(c.value+1)&^0xffff] // a null handle is one before the first
}

// modernModule returns mpi_f08. A handle holds just the integer of mpif.h, and a status the same four,
// so it calls the same routines. It leaves the types of arguments unchecked, as that file does.
func modernModule(t *testing.T) string {
	var out, procedures strings.Builder
	fmt.Fprintf(&out, "! %s\nmodule mpi_f08\n  use swsim_mpi_sizeof\n  implicit none\n", notice)
	for kind := range strings.FieldsSeq("Comm Group Datatype Op Request Errhandler Info Win File Message") {
		fmt.Fprintf(&out, "  type, bind(c) :: MPI_%s\n    integer :: MPI_VAL\n  end type\n", kind)
		for _, comparison := range [][2]string{{"same", "=="}, {"differs", "/="}} {
			name := "mpi_" + strings.ToLower(kind) + "_" + comparison[0]
			fmt.Fprintf(&out, "  interface operator(%s); procedure %s; end interface; private %[2]s\n", comparison[1], name)
			fmt.Fprintf(&procedures, "  elemental logical function %s(a, b)\n    type(MPI_%s), intent(in) :: a, b\n    %[1]s = a%%MPI_VAL %[3]s b%%MPI_VAL\n  end function\n",
				name, kind, comparison[1])
		}
	}
	for _, c := range fortranConstants() {
		if kind := handleType(c); kind != "" {
			fmt.Fprintf(&out, "  type(MPI_%s), parameter :: MPI_%s = MPI_%[1]s(%[3]d)\n", kind, c.name, c.value)
		} else {
			fmt.Fprintf(&out, "  integer, parameter :: MPI_%s = %d\n", c.name, c.value)
		}
	}
	fmt.Fprintf(&out, `  logical, parameter :: MPI_SUBARRAYS_SUPPORTED = .false., MPI_ASYNC_PROTECTS_NONBLOCKING = .true.
  type, bind(c) :: MPI_Status
    integer :: MPI_SOURCE, MPI_TAG, MPI_ERROR, bytes
  end type
  integer MPI_BOTTOM, MPI_IN_PLACE
  type(MPI_Status) MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE(1)
  common /%s/ MPI_BOTTOM
  common /%s/ MPI_IN_PLACE
  common /%s_f08/ MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE
  double precision, external :: MPI_WTIME, MPI_WTICK
  abstract interface
    subroutine MPI_User_function(invec, inoutvec, len, datatype)
      use iso_c_binding, only: c_ptr
      type(c_ptr), value :: invec, inoutvec
      integer :: len
      type(MPI_Datatype) :: datatype
    end subroutine
  end interface
`, bottom.block, inPlace.block, statusIgnore.block)
	external := append(strings.Fields(refused), "Pcontrol")
	out.WriteString("  interface\n")
	for _, r := range routines() {
		if isPredefinedCallback(r) {
			external = append(external, r.name)
		} else if names, ok := keywordsOf(r.name); ok {
			out.WriteString(modernInterface(t, r, names))
		}
	}
	out.WriteString("  end interface\n")
	for line := range slices.Chunk(external, 4) {
		fmt.Fprintf(&out, "  external MPI_%s\n", strings.Join(line, ", MPI_"))
	}
	return out.String() + "contains\n" + procedures.String() + "end module mpi_f08\n"
}

func keywordsOf(name string) (names []string, ok bool) {
	for _, c := range collectives {
		if name == "I"+strings.ToLower(c.name) {
			names, ok = keywordsOf(c.name)
			return append(names, "request"), ok
		}
	}
	for routines, names := range keywords {
		if slices.Contains(strings.Fields(routines), name) {
			return strings.Fields(names), true
		}
	}
	return nil, false
}

func modernInterface(t *testing.T, r routine, names []string) string {
	parameters := strings.Split(r.parameters, ", ")
	if r.parameters == "void" || strings.HasPrefix(r.parameters, "int *, char ***") {
		parameters = parameters[min(2, len(parameters)):]
	}
	if len(parameters) != len(names) {
		t.Fatalf("%s has the parameters %q, and the keywords %q", r.name, parameters, names)
	}
	text := fmt.Sprintf("    subroutine MPI_%s(%s)\n", r.name, strings.Join(append(slices.Clip(names), "ierror"), ", "))
	var untyped []string
	for i, name := range names {
		switch {
		case strings.HasSuffix(parameters[i], "char *"):
			text += "      character(*) " + name + "\n"
		case strings.HasSuffix(parameters[i], "_function *"):
			text += "      external " + name + "\n"
		default:
			untyped = append(untyped, name)
		}
	}
	if untyped != nil {
		text += "      type(*), dimension(*) :: " + strings.Join(untyped, ", ") + "\n"
	}
	return text + "      integer, optional :: ierror\n    end\n"
}
