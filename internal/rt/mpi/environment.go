package mpi

import (
	"fmt"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/rt/libc"
)

const version, subversion = 3, 0

// anyTimeRoutines may be called before MPI_Init and after MPI_Finalize.
var anyTimeRoutines = []string{"Init", "Init_thread", "Initialized", "Finalized", "Get_version", "Get_library_version", "Abort", "Error_string"}

var environmentRoutines = []routine{
	{"Init", "int *, char ***", initialize},
	{"Init_thread", "int *, char ***, int, int *", func(k *call) {
		required := 2
		if initialize(k); k.fortran {
			required = 0
		}
		k.threadLevel = min(k.integer(required), threadFunneled)
		k.set(required+1, k.threadLevel)
	}},
	{"Finalize", "void", func(k *call) {
		if k.meet(k.members.at(0), noRoot, noParts) != nil {
			k.deleteAttributes(&k.memberOf(selfCommunicator).holder, selfCommunicator)
			k.finally(finalization{})
		}
	}},
	{"Initialized", "int *", func(k *call) { k.setFlag(0, k.initialized) }},
	{"Finalized", "int *", func(k *call) { k.setFlag(0, k.finalized) }},
	{"Abort", "MPI_Comm, int", func(k *call) { Abort(k.Core, k.integer(1)) }},
	{"Get_version", "int *, int *", func(k *call) {
		k.set(0, version)
		k.set(1, subversion)
	}},
	{"Get_processor_name", "char *, int *", func(k *call) { k.setText(0, libc.HostName(k.Process.Rank)) }},
	{"Alloc_mem", "MPI_Aint, MPI_Info, void *", func(k *call) { k.StorePtr(k.Ptr(2), libc.Malloc(k.Core, k.scalar(0, 8))) }},
	{"Free_mem", "void *", func(k *call) { libc.Free(k.Core, k.Ptr(0)) }},
	{"Query_thread", "int *", func(k *call) { k.set(0, k.threadLevel) }},
	{"Is_thread_main", "int *", func(k *call) { k.setFlag(0, true) }},
	{"Get_library_version", "char *, int *", func(k *call) { k.setText(0, "swsim") }},
}

// Abort is MPI_Abort. It does not return.
func Abort(c *cpe.Core, code int64) {
	c.Report(diag.Finding{Code: diag.Runtime, Severity: diag.Note, Message: fmt.Sprintf("the program ends every rank by MPI_Abort, with the code %d", code)})
	c.Abort(int(uint8(code)))
}

// A finalization follows the functions that delete the attributes of MPI_COMM_SELF, which may still use MPI.
type finalization struct{}

func (finalization) next(k *call) *invocation {
	k.finalized = true
	return nil
}

// worlds holds the job's MPI_COMM_WORLD.
var worlds = cpe.NewSlot[communicator]()

func initialize(k *call) {
	if k.initialized {
		k.fail("is called a second time")
	}
	k.initialized = true
	world := worlds.Of(&k.Job.Slots)
	for rank := len(world.ranks); rank < len(k.Job.Ranks); rank++ {
		world.ranks = append(world.ranks, int64(rank))
	}
	k.members.add(&member{communicator: world, rank: int64(k.Process.Rank), holder: holder{label: "MPI_COMM_WORLD"}})
	k.members.add(&member{communicator: &communicator{ranks: group{int64(k.Process.Rank)}}, holder: holder{label: "MPI_COMM_SELF"}})
	k.groups.add(new(group))
	for i := range basicTypes {
		k.datatypes.add(basicTypes[i].datatype())
	}
}

// reportLeftovers warns of messages that a rank which has finalized never took.
func reportLeftovers(m *cpe.Group) {
	p := processOf(m.Process)
	if !p.finalized {
		return
	}
	for _, msg := range p.unexpected {
		m.Job.Ranks[msg.sender].Group.Cores[cpe.MPE].Report(diag.Finding{Code: diag.Runtime, Severity: diag.Warning, Pos: msg.pos,
			Message: fmt.Sprintf("rank %d never receives this message, which has the tag %d", m.Process.Rank, msg.tag),
			Fix:     "receive every message before MPI_Finalize"})
	}
	for _, r := range p.requests.items {
		if r != nil && r.mode != receive {
			abandonSend(m.Cores[cpe.MPE], r)
		}
		if r != nil && r.active && !r.isFulfilled && r.fillsBuffer() {
			m.Cores[cpe.MPE].Report(diag.Finding{Code: diag.Runtime, Severity: diag.Warning, Pos: r.pos,
				Message: "this receive is never completed, so its buffer may not hold the message",
				Fix:     "call MPI_Wait on the request before using the buffer"})
		}
	}
}
