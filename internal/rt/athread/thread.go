package athread

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// The results of calls that fail.
const (
	errNoThread = -3
	errAgain    = -11
	errBusy     = -16
	errInvalid  = -22
)

// threads is what the library knows of a core group.
type threads struct {
	initialized bool
	halted      bool
	count       int    // of the next spawn
	created     uint64 // the threads of athread_create that have not been ended
	retired     uint64 // the CPEs that athread_end has closed for good
	fpcr        [cpe.CPEs + 1]int64
	meetings
	sharedLDM sharedLDM

	spawnedAt       *exe.Site // the latest spawn
	lastUnsetStride *exe.Site // has its note already
}

var slot = cpe.NewSlot[threads]()

func threadsOf(g *cpe.Group) *threads { return slot.Of(&g.Slots) }

func available(g *cpe.Group) int {
	if g.Job.Config.CPEs > 0 {
		return min(g.Job.Config.CPEs, cpe.CPEs)
	}
	return cpe.CPEs
}

// coreGroup returns the number of the core group within its chip.
func coreGroup(g *cpe.Group) int {
	return (g.Process.Rank*len(g.Process.Groups) + g.Number) % g.Job.Config.Chip.Groups
}

func start(g *cpe.Group) {
	threadsOf(g).count = available(g)
	for name := range g.Job.Image.Runtime {
		// What a CPE does before the first RMA reaches it can race with that too.
		g.TrackLDM = g.TrackLDM || catalog.Lookup(name).Has(catalog.ReachesOtherLDM)
	}
	trackMapped(g)
	startSharedLDM(g)
	for _, s := range g.Job.Image.Statics {
		if s.Global.Space != ir.LDM {
			continue
		}
		for _, c := range g.Cores[:cpe.CPEs] {
			if value, ok := identityOf(c, s.Global.Name); ok {
				copy(c.Raw(s.Start, s.Global.Size), binary.LittleEndian.AppendUint64(nil, uint64(value)))
			}
		}
	}
}

// identityOf returns the value of a variable that tells a CPE its place.
func identityOf(c *cpe.Core, name string) (value int, ok bool) {
	switch name {
	case "_MYID", "_PEN":
		return c.ID, true
	case "_ROW":
		return c.ID / cpe.Side, true
	case "_COL":
		return c.ID % cpe.Side, true
	case "_CGN":
		return coreGroup(c.Group), true
	}
	return 0, false
}

func firstCPEs(count int) uint64 { return 1<<count - 1 }

func usable(g *cpe.Group) uint64 { return firstCPEs(available(g)) &^ threadsOf(g).retired }

// nextCPEs returns those that athread_spawn starts.
func nextCPEs(g *cpe.Group) uint64 { return firstCPEs(threadsOf(g).count) &^ threadsOf(g).retired }

// initialize serves all the groups of the process.
func initialize(c call) {
	for _, g := range c.Process.Groups {
		threadsOf(g).initialized = true
	}
}

func (t table) addThreads() {
	t.add("athread_init", mpeOnly, initialize)
	t.add("CRTS_init", proCore, initialize)
	t.addC(mappingEntry, mpeOnly, mapLDM)
	t.add("athread_halt", mpeOnly, halt)

	spawnAll := func(c call) { c.spawn(c.Group, nextCPEs(c.Group), 0) }
	joinAll := func(c call) { c.join(c.Group.Started()) }
	for _, name := range []string{"__real_athread_spawn", "athread_spawn64", "CRTS_athread_spawn"} {
		t.add(name, mpeOnly, spawnAll)
	}
	for _, name := range []string{"athread_join", "athread_join64", "CRTS_athread_join"} {
		t.add(name, mpeOnly, joinAll)
	}
	for _, name := range []string{"athread_enter64", "athread_enter64_arg", "athread_leave64", "athread_leave64_arg"} {
		t.add(name, mpeOnly, func(call) {}) // they only choose a faster way to start the CPEs
	}
	t.add("__real_athread_spawn_group", mpeOnly, func(c call) { c.spawn(c.Group, uint64(c.sized(0, 8)), 1) })
	t.add("athread_join_group", mpeOnly, func(c call) { c.join(uint64(c.sized(0, 8))) })
	t.add("athread_try_join_group", mpeOnly, func(c call) {
		if cpes := uint64(c.sized(0, 8)); c.Group.Running()&cpes == 0 {
			c.join(cpes)
			return
		}
		c.NoProgress()
		c.Yield()
		c.ReturnInt(errAgain)
	})
	t.add("__real_athread_create", mpeOnly, create)
	t.add("athread_wait", mpeOnly, onThread(wait))
	t.add("athread_end", mpeOnly, onThread(end))
	t.add("athread_cancel", mpeOnly, onThread(cancel))

	t.add("athread_set_num_threads", mpeOnly, func(c call) {
		switch n := c.integer(0); {
		case n < 1 || c.Group.Started() != 0:
			c.ReturnInt(errInvalid)
		case n > int64(available(c.Group)):
			c.ReturnInt(errAgain)
		default:
			threadsOf(c.Group).count = int(n)
		}
	})
}

func (t table) addQueries() {
	query := func(name string, u use, answer func(c call) int64) {
		t.add(name, u, func(c call) {
			c.NoProgress()
			c.ReturnInt(answer(c))
		})
	}
	query("athread_get_num_threads", anyCore, func(c call) int64 { return int64(threadsOf(c.Group).count) })
	query("athread_get_max_threads", anyCore, func(c call) int64 { return int64(available(c.Group)) })
	query("athread_idle", mpeOnly, func(c call) int64 {
		if c.Group.Running() != 0 {
			c.Yield()
			return 0
		}
		return int64(usable(c.Group))
	})
	query("athread_idle_group", mpeOnly, func(c call) int64 {
		c.Yield()
		return int64(usable(c.Group) &^ c.Group.Running())
	})
	// A thread runs on the core of its own number.
	for _, name := range []string{"athread_get_id", "athread_get_core"} {
		query(name, anyCore, func(c call) int64 {
			switch id := c.integer(0); {
			case (id == -1 || c.NumArgs() == 0) && !c.IsMPE():
				return int64(c.ID)
			case id >= 0 && id < cpe.CPEs:
				return id
			}
			return errInvalid
		})
	}
	for name, variable := range map[string]string{"CRTS_smng_get_tid": "_PEN", "CRTS_smng_get_rid": "_ROW", "CRTS_smng_get_cid": "_COL", "CRTS_smng_get_cgn": "_CGN"} {
		query(name, proCPE, func(c call) int64 {
			value, _ := identityOf(c.Core, variable)
			return int64(value)
		})
	}
	query("__swsim_rank", anyCore, func(c call) int64 { return int64(c.Process.Rank) })
	query("__swsim_ranks", anyCore, func(c call) int64 { return int64(len(c.Job.Ranks)) })
}

// thread returns the set of the one thread that an argument names, or none.
func (c call) thread(i int) uint64 { return 1 << uint64(c.integer(i)) }

func (c call) misuse(severity diag.Severity, fix, format string, args ...any) {
	c.Report(diag.Finding{Code: diag.Runtime, Severity: severity, Message: fmt.Sprintf(format, args...), Fix: fix})
}

// spawn starts the kernel in an argument, on the pointer in the next one.
func (c call) spawn(g *cpe.Group, cpes uint64, arg int) {
	s := threadsOf(g)
	entry, ok := c.Job.Image.FuncAt(c.Ptr(arg))
	if !ok || c.Job.Image.Funcs[entry].Side != ir.CPE {
		c.Trap(diag.Finding{Code: diag.Runtime, Message: "the function that is spawned is not compiled for the CPEs",
			Fix: "pass the name with its slave_ prefix, and define the function in a CPE file"},
			cpe.Fault{Kind: cpe.IllegalInstruction, Address: c.Ptr(arg).Addr()})
	}
	if cpes&s.retired != 0 || cpes == 0 && s.retired != 0 {
		c.misuse(diag.Error, "call athread_end only after a thread's last kernel", "%s asks for a CPE that athread_end has closed for the rest of the process", calleeName(c.Core))
		c.ReturnInt(errInvalid)
		return
	}
	if cpes == 0 || cpes&^firstCPEs(available(g)) != 0 {
		c.misuse(diag.Error, "number the threads from 0", "%s asks for a CPE that the job does not have: there are %d", calleeName(c.Core), available(g))
		c.ReturnInt(errInvalid)
		return
	}
	if !c.finishFirst(g, cpes) {
		return
	}
	switch {
	case s.halted:
		c.misuse(diag.Error, "call athread_halt only after the last kernel", "%s follows athread_halt, which stops the CPEs for the rest of the process", calleeName(c.Core))
	case !s.initialized && c.Job.Config.Chip.Pro: // where public programs do without
		c.misuse(diag.Note, "call athread_init or CRTS_init once, first", "%s is called before athread_init, which the manual asks for", calleeName(c.Core))
	case !s.initialized:
		c.misuse(diag.Error, "call athread_init once, first", "%s is called before athread_init", calleeName(c.Core))
	}
	s.initialized, s.halted = true, false
	g.Cores[cpe.MPE] = c.Core
	c.Spend(cpe.LaunchCycles / 2 * int64(bits.OnesCount64(cpes)) / cpe.CPEs)
	s.spawnedAt = c.UserSite()
	g.Spawn(cpes, entry, uint64(c.Ptr(arg+1)))
}

// finishFirst joins CPEs that the program should have joined by now.
func (c call) finishFirst(g *cpe.Group, cpes uint64) bool {
	cpes &= g.Started()
	if cpes == 0 {
		return true
	}
	if c.Stage == 0 {
		c.Stage++
		fix := "call athread_join first"
		if g.Cores[cpe.MPE] != c.Core {
			fix = "give each thread that spawns a core group of its own, with bsub's -sw3runarg \"-a 1\" or -mpecg"
		}
		c.misuse(diag.Warning, fix, "%s is called before the join of %s: swsim assumes that it waits for them", calleeName(c.Core), cpe.CPEList(cpes))
	}
	if g.Cores[cpe.MPE] != c.Core { // the other thread will join them
		c.Block(cpe.Wait{What: "for another thread to join its CPEs", Follows: true})
		return false
	}
	return c.joined(g, cpes)
}

func (c call) join(cpes uint64) {
	cpes &= c.Group.Started()
	if cpes == 0 {
		c.ReturnInt(errInvalid)
	} else if c.joined(c.Group, cpes) {
		c.Spend(cpe.LaunchCycles / 2 * int64(bits.OnesCount64(cpes)) / cpe.CPEs)
	}
}

func (c call) joined(g *cpe.Group, cpes uint64) bool {
	g.Cores[cpe.MPE] = c.Core
	if !g.Join(cpes) {
		return false
	}
	for ; cpes != 0; cpes &= cpes - 1 {
		dma.Drain(g.Cores[bits.TrailingZeros64(cpes)])
	}
	if g.Started() == 0 {
		dma.Joined(g)
	}
	return true
}

func halt(c call) {
	if !c.Job.Config.Chip.Pro && c.finishFirst(c.Group, c.Group.Started()) {
		threadsOf(c.Group).halted = true
	}
}

// Setup returns what earlier calls have settled for the next spawn.
func Setup(g *cpe.Group) (isInitialized bool, count int) {
	return threadsOf(g).initialized, threadsOf(g).count
}

// RestoreSetup makes Setup return its arguments.
func RestoreSetup(g *cpe.Group, isInitialized bool, count int) {
	threadsOf(g).initialized = isInitialized
	threadsOf(g).count = max(1, min(count, available(g)))
}
