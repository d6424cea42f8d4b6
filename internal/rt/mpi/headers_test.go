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

var update = flag.Bool("update", false, "rewrite mpi.h and mpif.h")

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
		{"REQUEST_NULL", nullRequest}, {"OP_NULL", firstOperator - 1}, {"INFO_NULL", 0},
		{"IDENT", identical}, {"CONGRUENT", congruent}, {"SIMILAR", similar}, {"UNEQUAL", unequal},
		{"THREAD_SINGLE", 0}, {"THREAD_FUNNELED", threadFunneled}, {"THREAD_SERIALIZED", 2}, {"THREAD_MULTIPLE", 3},
		{"ORDER_C", orderC}, {"ORDER_FORTRAN", orderFortran}, {"ERRORS_ARE_FATAL", 1}, {"ERRORS_RETURN", 2},
		{"MAX_PROCESSOR_NAME", 128}, {"MAX_ERROR_STRING", 512}, {"BSEND_OVERHEAD", 96}, {"TAG_UB", 1}, {"COMM_TYPE_SHARED", 1},
		{"MODE_CREATE", 1}, {"MODE_RDONLY", 2}, {"MODE_WRONLY", 4}, {"MODE_RDWR", 8},
	}
	for i, name := range strings.Fields(`SUCCESS ERR_BUFFER ERR_COUNT ERR_TYPE ERR_TAG ERR_COMM ERR_RANK ERR_ROOT ERR_GROUP
		ERR_OP ERR_TOPOLOGY ERR_DIMS ERR_ARG ERR_UNKNOWN ERR_TRUNCATE ERR_OTHER ERR_INTERN ERR_IN_STATUS ERR_PENDING ERR_REQUEST
		ERR_ACCESS ERR_AMODE ERR_BAD_FILE ERR_FILE ERR_FILE_EXISTS ERR_IO ERR_NO_MEM ERR_NO_SPACE ERR_NO_SUCH_FILE ERR_LASTCODE`) {
		all = append(all, constant{name, i})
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
typedef int MPI_Comm, MPI_Group, MPI_Datatype, MPI_Op, MPI_Request, MPI_Errhandler, MPI_Info, MPI_Win, MPI_File, MPI_Fint;
typedef long MPI_Aint, MPI_Offset;
typedef struct MPI_Status { int MPI_SOURCE, MPI_TAG, MPI_ERROR, __bytes; } MPI_Status;
typedef void MPI_User_function(void *, void *, int *, MPI_Datatype *);
#define MPI_Comm_f2c(comm) (comm)
#define MPI_Comm_c2f(comm) (comm)
#define MPI_BOTTOM ((void *)%dL)
#define MPI_IN_PLACE ((void *)%dL)
#define MPI_STATUS_IGNORE ((MPI_Status *)%dL)
#define MPI_STATUSES_IGNORE MPI_STATUS_IGNORE
`, notice, bottom.address, inPlace.address, statusIgnore.address)
	for _, c := range constants() {
		fmt.Fprintf(&out, "#define MPI_%s (%d)\n", c.name, c.value)
	}
	for _, r := range routines() {
		fmt.Fprintf(&out, "int MPI_%s(%s);\n", r.name, r.parameters)
	}
	return out.String() + "double MPI_Wtime(void), MPI_Wtick(void);\n#endif\n"
}

func fortranHeader() string {
	var out strings.Builder
	fmt.Fprintf(&out, "! %s\n! It is valid in both source forms.\n", notice)
	for _, c := range append(constants(), []constant{
		{"STATUS_SIZE", statusSize / 4}, {"SOURCE", 1}, {"TAG", 2}, {"ERROR", 3}, {"ADDRESS_KIND", 8}, {"OFFSET_KIND", 8}, {"INTEGER_KIND", 4},
	}...) {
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
	return out.String()
}

func fortranModule() string {
	var out strings.Builder
	fmt.Fprintf(&out, `! %s
module mpi
  implicit none
  include 'mpif.h'
  ! A program gets a routine only if its USE names it, and so is free to declare the others itself.
`, notice)
	names := strings.Fields(refused)
	for _, r := range routines() {
		names = append(names, r.name)
	}
	for line := range slices.Chunk(slices.Sorted(slices.Values(names)), 4) {
		fmt.Fprintf(&out, "  procedure(), private :: MPI_%s\n", strings.Join(line, ", MPI_"))
	}
	return out.String() + "end module mpi\n"
}

func TestHeadersAreCurrent(t *testing.T) {
	for name, want := range map[string]string{"mpi.h": cHeader(), "mpif.h": fortranHeader(), "mpi.f90": fortranModule()} {
		if *update {
			if err := os.WriteFile("../../front/headers/include/"+name, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if got, _ := fs.ReadFile(headers.FS, name); string(got) != want {
			t.Errorf("%s is stale: run this test with -update", name)
		}
	}
}
