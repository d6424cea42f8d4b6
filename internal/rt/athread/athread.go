// Package athread is the vendor's thread library on both chips: the named entry
// points that C and Fortran call, and the instructions of inline assembly.
//
// It only decodes arguments and checks that calls are used as documented. The
// work is done by packages dma and cpe. Each entry is written once, and is given
// its C name and the names that Fortran compilers make of it.
package athread

import (
	"fmt"
	"strings"

	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/diag"
	"swsim/internal/rt/catalog"
)

// Library returns the entry points of both chips.
func Library() cpe.Library {
	t := table{}
	t.addQueries()
	t.addHeap()
	t.addDMA()
	t.addDescriptors()
	t.addProDMA()
	t.addStatus()
	t.addBarriers()
	t.addThreads()
	t.addLocks()
	t.addInstructions()
	t.addAtomics()
	t.addRMA()
	t.addCollectives()
	t.addGroups()
	t.addMeetings()
	t.addSharedLDM()
	t.addCache()
	t.addSignals()
	t.addRefusals()
	lib := dma.Library()
	startDMA := lib.Start
	lib.Functions, lib.Finish = t, finish
	lib.Start = func(g *cpe.Group) {
		startDMA(g)
		start(g)
	}
	amend := lib.Finding
	lib.Finding = func(c *cpe.Core, f *diag.Finding, a *cpe.Access) bool {
		softenSharedPointer(c, f, a)
		return amend(c, f, a)
	}
	return lib
}

// A call is the arguments of an entry, in either language.
type call struct {
	*cpe.Core
	fortran bool
}

// integer returns an argument that is a C int or a default INTEGER.
func (c call) integer(i int) int64 { return c.sized(i, 4) }

// sized returns an integer argument of 4 or 8 bytes.
func (c call) sized(i int, size int64) int64 {
	switch {
	case c.fortran && i < c.NumArgs():
		return c.LoadInt(c.Ptr(i), size)
	case size == 4:
		return int64(int32(c.Int(i)))
	}
	return c.Int(i)
}

// A use says which cores may call an entry.
type use uint8

const (
	onMPE use = 1 << iota
	onCPE
	onOld
	onPro

	mpeOnly = onMPE | onOld | onPro
	cpeOnly = onCPE | onOld | onPro
	anyCore = mpeOnly | cpeOnly
	oldCPE  = onCPE | onOld
	proCPE  = onCPE | onPro
	proCore = proCPE | onMPE
)

// check ends the job if c may not make its call.
func (u use) check(c *cpe.Core) {
	needs := onCPE | onOld
	if c.IsMPE() {
		needs ^= onCPE | onMPE
	}
	if c.Job.Config.Chip.Pro {
		needs ^= onOld | onPro
	}
	if missing := needs &^ u; missing != 0 {
		refuseCaller(c, missing)
	}
}

func refuseCaller(c *cpe.Core, missing use) {
	f := diag.Finding{Code: diag.Link}
	switch name := calleeName(c); {
	case missing&onOld != 0:
		f.Message, f.Fix = name+" exists only on the SW26010-Pro", "run with --chip sw26010-pro"
	case missing&onPro != 0:
		f.Message, f.Fix = name+" does not exist on the SW26010-Pro", "run with --chip sw26010, or use the Pro's DMA and RMA calls"
	case missing&onMPE != 0:
		f.Message, f.Fix = "the MPE calls "+name+", which only a CPE can", "call it in a function that athread_spawn starts"
	default:
		f.Message, f.Fix = fmt.Sprintf("%s calls %s, which only the MPE can", c, name), "move the call to the MPE's code"
	}
	c.Trap(f, cpe.Fault{Kind: cpe.IllegalInstruction})
}

// calleeName returns the entry that c is in, as the user wrote it.
func calleeName(c *cpe.Core) string {
	name := strings.TrimRight(c.Site.Callee, "_")
	for _, prefix := range []string{"__asm_", "__swsim_", "__real_"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

type table map[string]cpe.Function

// addC adds an entry that only C can call.
func (t table) addC(name string, u use, f func(call)) {
	t[name] = func(c *cpe.Core) {
		u.check(c)
		f(call{Core: c})
	}
}

// add adds an entry for both languages.
func (t table) add(name string, u use, f func(call)) {
	t.addC(name, u, f)
	for _, name := range catalog.FortranNames(name) {
		t[name] = func(c *cpe.Core) {
			u.check(c)
			f(call{Core: c, fortran: true})
		}
	}
}

// addCRTS adds an entry of the Pro under both of its prefixes.
func (t table) addCRTS(name string, u use, f func(call)) {
	t.add("CRTS_"+name, u, f)
	t.add("athread_"+name, u, f)
}

// unsupported ends the job because swsim lacks something.
func (c call) unsupported(fix, format string, args ...any) {
	c.Trap(diag.Finding{Code: diag.Unsupported, Message: fmt.Sprintf(format, args...), Fix: fix}, cpe.Fault{Kind: cpe.Halted})
}

// addRefusals adds the calls that swsim knows and cannot run. They stop a program
// only if it reaches them.
func (t table) addRefusals() {
	for _, name := range []string{"athread_task", "athread_spawn_task"} {
		t.add(name, anyCore, func(c call) {
			c.unsupported("use athread_spawn and athread_join", "%s is not supported: the manual does not say what a task is given", calleeName(c.Core))
		})
	}
}
