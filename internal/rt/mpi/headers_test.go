package mpi

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"swsim/internal/front/headers"
)

var update = flag.Bool("update", false, "rewrite mpi.h, mpif.h and the modules")

const notice = "Made by: go test ./internal/rt/mpi -update"

type constant struct {
	name  string
	value int
}

func constants() []constant {
	all := []constant{
		{"VERSION", version}, {"SUBVERSION", subversion},
		{"ANY_SOURCE", anySource}, {"ANY_TAG", anyTag}, {"PROC_NULL", procNull}, {"UNDEFINED", undefined},
		{"COMM_WORLD", firstCommunicator}, {"COMM_SELF", selfCommunicator}, {"COMM_NULL", nullCommunicator},
		{"GROUP_EMPTY", emptyGroup}, {"GROUP_NULL", nullGroup}, {"DATATYPE_NULL", nullDatatype},
		{"REQUEST_NULL", nullRequest}, {"OP_NULL", nullOperator}, {"INFO_NULL", nullInfo}, {"FILE_NULL", nullFile},
		{"WIN_NULL", 0}, {"MESSAGE_NULL", 0}, {"ERRHANDLER_NULL", nullHandler}, {"KEYVAL_INVALID", invalidKeyval},
		{"IDENT", identical}, {"CONGRUENT", congruent}, {"SIMILAR", similar}, {"UNEQUAL", unequal},
		{"THREAD_SINGLE", 0}, {"THREAD_FUNNELED", threadFunneled}, {"THREAD_SERIALIZED", 2}, {"THREAD_MULTIPLE", 3},
		{"ORDER_C", orderC}, {"ORDER_FORTRAN", orderFortran}, {"ERRORS_ARE_FATAL", errorsAreFatal}, {"ERRORS_RETURN", errorsReturn},
		{"MAX_PROCESSOR_NAME", 128}, {"MAX_ERROR_STRING", 512}, {"BSEND_OVERHEAD", 96}, {"COMM_TYPE_SHARED", sharedMemory},
		{"MAX_OBJECT_NAME", 128}, {"MAX_INFO_KEY", 255}, {"MAX_INFO_VAL", 1024}, {"MAX_DATAREP_STRING", 128},
		{"MAX_LIBRARY_VERSION_STRING", 256}, {"MAX_PORT_NAME", 256},
		{"MODE_CREATE", modeCreate}, {"MODE_RDONLY", modeReadOnly}, {"MODE_WRONLY", modeWriteOnly}, {"MODE_RDWR", modeReadWrite},
		{"MODE_DELETE_ON_CLOSE", modeDeleteOnClose}, {"MODE_UNIQUE_OPEN", modeUniqueOpen}, {"MODE_EXCL", modeExclusive},
		{"MODE_APPEND", modeAppend}, {"MODE_SEQUENTIAL", modeSequential},
		{"SEEK_SET", seekSet}, {"SEEK_CUR", seekCurrent}, {"SEEK_END", seekEnd},
		{"DISTRIBUTE_BLOCK", distributeBlock}, {"DISTRIBUTE_CYCLIC", distributeCyclic}, {"DISTRIBUTE_NONE", distributeNone},
		{"DISTRIBUTE_DFLT_DARG", defaultBlock},
		{"TYPECLASS_REAL", classReal}, {"TYPECLASS_INTEGER", classInteger}, {"TYPECLASS_COMPLEX", classComplex},
		{"GRAPH", 1}, {"CART", cartesian}, {"DIST_GRAPH", 3},
		// Only refused routines take these.
		{"ROOT", -3}, {"REPLACE", firstOperator + opUser}, {"NO_OP", firstOperator + opUser + 1}, {"LOCK_EXCLUSIVE", 234}, {"LOCK_SHARED", 235},
		{"MODE_NOCHECK", 1 << 10}, {"MODE_NOSTORE", 1 << 11}, {"MODE_NOPUT", 1 << 12}, {"MODE_NOPRECEDE", 1 << 13}, {"MODE_NOSUCCEED", 1 << 14},
		{"WIN_BASE", 101}, {"WIN_SIZE", 102}, {"WIN_DISP_UNIT", 103}, {"WIN_CREATE_FLAVOR", 104}, {"WIN_MODEL", 105},
		{"WIN_SEPARATE", 1}, {"WIN_UNIFIED", 2},
	}
	for i, class := range errorClasses {
		all = append(all, constant{class.name, i})
	}
	for i, attribute := range predefinedAttributes {
		all = append(all, constant{attribute.name, 1 + i})
	}
	for i, name := range unsetAttributes {
		all = append(all, constant{name, 1 + len(predefinedAttributes) + i})
	}
	for i, names := range combiners {
		all = append(all, constant{"COMBINER_" + names[0], i})
	}
	for i, name := range operatorNames {
		all = append(all, constant{name, firstOperator + i})
	}
	for i, t := range basicTypes {
		all = append(all, constant{t.name, firstDatatype + i})
	}
	return all
}

func cHeader() string {
	var out strings.Builder
	fmt.Fprintf(&out, `/* %s */
#ifndef _MPI_H
#define _MPI_H 1
#include <stdint.h>
typedef int MPI_Comm, MPI_Group, MPI_Datatype, MPI_Op, MPI_Request, MPI_Errhandler, MPI_Info, MPI_Win, MPI_File, MPI_Message, MPI_Fint;
typedef long MPI_Aint, MPI_Offset, MPI_Count;
typedef struct MPI_Status { int MPI_SOURCE, MPI_TAG, MPI_ERROR, __bytes; } MPI_Status;
typedef void MPI_User_function(void *, void *, int *, MPI_Datatype *);
typedef int MPI_Copy_function(int, int, void *, void *, void *, int *), MPI_Delete_function(int, int, void *, void *);
typedef MPI_Copy_function MPI_Comm_copy_attr_function, MPI_Type_copy_attr_function;
typedef MPI_Delete_function MPI_Comm_delete_attr_function, MPI_Type_delete_attr_function;
typedef void MPI_Handler_function(int *, int *, ...);
typedef MPI_Handler_function MPI_Comm_errhandler_function, MPI_Comm_errhandler_fn, MPI_File_errhandler_function;
#define MPI_Aint_add(base, displacement) ((MPI_Aint)(base) + (MPI_Aint)(displacement))
#define MPI_Aint_diff(a, b) ((MPI_Aint)(a) - (MPI_Aint)(b))
#define MPI_UNWEIGHTED ((int *)0)
#define MPI_ERRCODES_IGNORE ((int *)0)
#define MPI_ARGV_NULL ((char **)0)
#define MPI_BOTTOM ((void *)%dL)
#define MPI_IN_PLACE ((void *)%dL)
#define MPI_STATUS_IGNORE ((MPI_Status *)%dL)
#define MPI_STATUSES_IGNORE MPI_STATUS_IGNORE
`, notice, bottom.address, inPlace.address, statusIgnore.address)
	for kind := range strings.FieldsSeq("Comm Group Type Op Request Errhandler Info Win File Message") {
		fmt.Fprintf(&out, "#define MPI_%s_f2c(handle) (handle)\n#define MPI_%[1]s_c2f(handle) (handle)\n", kind)
	}
	for _, c := range constants() {
		fmt.Fprintf(&out, "#define MPI_%s (%d)\n", c.name, c.value)
	}
	for _, r := range routines() {
		fmt.Fprintf(&out, "int MPI_%s(%s);\n", r.name, r.parameters)
	}
	out.WriteString("#ifdef __cplusplus\n#define __MPI_ANY ...\n#else\n#define __MPI_ANY\n#endif\n")
	for line := range slices.Chunk(strings.Fields(refused), 4) {
		fmt.Fprintf(&out, "int MPI_%s(__MPI_ANY);\n", strings.Join(line, "(__MPI_ANY), MPI_"))
	}
	return out.String() + "int MPI_Pcontrol(int, ...);\ndouble MPI_Wtime(void), MPI_Wtick(void);\n#endif\n"
}

func fortranConstants() []constant {
	return append(constants(), []constant{
		{"STATUS_SIZE", statusSize / 4}, {"SOURCE", 1}, {"TAG", 2}, {"ERROR", 3},
		{"ADDRESS_KIND", 8}, {"OFFSET_KIND", 8}, {"COUNT_KIND", 8}, {"INTEGER_KIND", 4},
	}...)
}

// isPredefinedCallback reports whether programs pass a routine, and do not call it.
func isPredefinedCallback(r routine) bool { return strings.HasSuffix(r.name, "_FN") }

func fortranHeader() string {
	var out strings.Builder
	fmt.Fprintf(&out, "! %s\n! It is valid in both source forms.\n", notice)
	for _, c := range fortranConstants() {
		fmt.Fprintf(&out, "      integer, parameter :: MPI_%s = %d\n", c.name, c.value)
	}
	fmt.Fprintf(&out, `      integer MPI_BOTTOM, MPI_IN_PLACE
      integer MPI_STATUS_IGNORE(MPI_STATUS_SIZE)
      integer MPI_STATUSES_IGNORE(MPI_STATUS_SIZE, 1)
      common /%s/ MPI_BOTTOM
      common /%s/ MPI_IN_PLACE
      common /%s/ MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE
      double precision, external :: MPI_WTIME, MPI_WTICK
`, bottom.block, inPlace.block, statusIgnore.block)
	for _, r := range routines() {
		if isPredefinedCallback(r) {
			fmt.Fprintf(&out, "      external MPI_%s\n", r.name)
		}
	}
	return out.String()
}

func fortranModule() string {
	var out strings.Builder
	fmt.Fprintf(&out, `! %s
module mpi
  use swsim_mpi_sizeof
  implicit none
  include 'mpif.h'
  ! A program gets a routine only if its USE names it, and so is free to declare the others itself.
`, notice)
	names := append(strings.Fields(refused), "Pcontrol")
	for _, r := range routines() {
		if !isPredefinedCallback(r) {
			names = append(names, r.name)
		}
	}
	for line := range slices.Chunk(slices.Sorted(slices.Values(names)), 4) {
		fmt.Fprintf(&out, "  procedure(), private :: MPI_%s\n", strings.Join(line, ", MPI_"))
	}
	return out.String() + "end module mpi\n"
}

func TestHeadersAreCurrent(t *testing.T) {
	for name, want := range map[string]string{"mpi.h": cHeader(), "mpif.h": fortranHeader(), "mpi.f90": fortranModule(), "mpi_f08.f90": modernModule(t)} {
		if *update {
			if err := os.WriteFile("../../front/headers/include/"+name, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if got, _ := fs.ReadFile(headers.FS, name); string(got) != want {
			t.Errorf("%s is stale: run this test with -update", name)
		}
	}
}
