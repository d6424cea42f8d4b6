package decoder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// explainFaults describes the exceptions of single CPEs. The event takes the
// kind that most of them have.
func (e *Event) explainFaults(faults []fault, meaning func(bit int) trap) {
	var traps []trap
	hit := map[trap]CPESet{}
	var withoutPC CPESet
	for _, f := range faults {
		e.CPEs |= only(f.cpe)
		e.identity += fmt.Sprint(f)
		if !f.hasPC {
			withoutPC |= only(f.cpe)
		}
		own := []trap{unnamedTrap}
		if f.vector != 0 {
			own = nil
		}
		for _, bit := range setBits(f.vector) {
			own = append(own, meaning(bit))
		}
		for _, t := range own {
			if hit[t] == 0 {
				traps = append(traps, t)
			}
			hit[t] |= only(f.cpe)
		}
	}
	slices.SortStableFunc(traps, func(a, b trap) int { return hit[b].Len() - hit[a].Len() })
	var parts []string
	for _, t := range traps {
		parts = append(parts, fmt.Sprintf("%v hit %s", hit[t], t.meaning))
		e.Exceptions = append(e.Exceptions, Exception{t.kind, t.meaning, hit[t]})
	}
	e.Kind, e.Summary = traps[0].kind, strings.Join(parts, "; ")
	if withoutPC != 0 {
		e.missing("The PC at which %v faulted.", withoutPC)
	}
	e.explainFaultPCs(groupByPC(faults))
}

// maxListedPCs is the number of distinct PCs above which they count as scattered.
const maxListedPCs = 8

func (e *Event) explainFaultPCs(groups []PCGroup) {
	var astray CPESet
	for _, g := range groups {
		if len(groups) <= maxListedPCs {
			e.fact("%v faulted at %s.", g.CPEs, e.describeCode(g.PC))
		}
		if !segmentOf(g.PC).image {
			astray |= g.CPEs
		}
	}
	if len(groups) > maxListedPCs {
		byPC := func(a, b PCGroup) int { return cmp.Compare(a.PC, b.PC) }
		e.fact("They faulted at %d different PCs, scattered from %#x to %#x.", len(groups), slices.MinFunc(groups, byPC).PC, slices.MaxFunc(groups, byPC).PC)
	}
	if astray != 0 {
		e.fact("%v faulted outside the program, where it has no code.", astray)
		e.cause("The CPEs jumped to a wrong address, so the PCs show where they landed and not where the bug is.")
	}
}

func groupByPC(cpes []fault) (groups []PCGroup) {
	for _, f := range cpes {
		if !f.hasPC {
			continue
		}
		i := slices.IndexFunc(groups, func(g PCGroup) bool { return g.PC == f.pc })
		if i < 0 {
			i, groups = len(groups), append(groups, PCGroup{PC: f.pc})
		}
		groups[i].CPEs |= only(f.cpe)
	}
	return groups
}

// groupFaultPCs sets e.PCs, with the groups of CPEs at fault first.
func (e *Event) groupFaultPCs(cpes []fault) {
	e.PCs = groupByPC(cpes)
	for i := range e.PCs {
		g := &e.PCs[i]
		g.Location, g.Place = e.lookup(g.PC), e.placeCode(g.PC)
		if g.Side == MPE && !e.otherBuild && len(e.PCs) <= maxListedPCs {
			e.fact("%s in %s, which is MPE code that a CPE cannot run.", g.CPEs.are(), g.Symbol)
		}
	}
	innocent := func(g PCGroup) int { return 1 - min(1, (g.CPEs&e.CPEs).Len()) }
	slices.SortStableFunc(e.PCs, func(a, b PCGroup) int { return innocent(a) - innocent(b) })
}

// groupPCs sets e.PCs from a table of PCs.
func (e *Event) groupPCs(pcs *[NumCPEs]uint64, known CPESet) {
	var cpes []fault
	for _, cpe := range known.List() {
		cpes = append(cpes, fault{cpe: cpe, pc: pcs[cpe], hasPC: true})
	}
	e.groupFaultPCs(cpes)
}

func (e *Event) explainSpawned(entry uint64) {
	if entry == 0 {
		e.fact("No function had been spawned yet.")
		return
	}
	at := e.lookup(entry)
	e.fact("The last function spawned starts at %s.", e.describeCode(entry))
	if e.symbols != nil && (at.Symbol == "" || at.Offset != 0 || at.Side == MPE) {
		e.otherBuild = true
		e.conflict("No CPE function of the given executable starts at %#x. It is probably not the build that ran, so distrust the names and lines here.", entry)
	}
	e.Spawned = &PCGroup{PC: entry, Location: at}
}

func isIdleLoop(symbol string) bool { return strings.Contains(symbol, "Waiting_For_Task") }

// idle returns the CPEs that wait for a kernel. Without symbols, the runtime's
// idle loop shows by its shape: the rest of row 0 waits on the row, and the
// other rows wait on their columns, 16 bytes further on.
func (e *Event) idle() (idle CPESet) {
	const restOfRow0, otherRows = CPESet(0xfe), allCPEs &^ 0xff
	for _, g := range e.PCs {
		if isIdleLoop(g.Symbol) && !e.otherBuild {
			idle |= g.CPEs
		}
		if g.CPEs == restOfRow0 && g.Symbol == "" && slices.ContainsFunc(e.PCs, func(h PCGroup) bool { return h.CPEs == otherRows && h.PC == g.PC+0x10 }) {
			idle = allCPEs
		}
	}
	return idle &^ e.CPEs
}

// explainCluster reads the table of PCs: who is idle, blocked, spinning or apart.
func (e *Event) explainCluster(comm *[NumCPEs]CommState) {
	idle := e.idle()
	if idle != 0 && e.symbols != nil {
		e.fact("%s in the runtime's idle loop, waiting for the next kernel.", idle.are())
	} else if idle != 0 {
		e.cause("The PCs have the pattern of the runtime's idle loop: %s waiting for the next kernel.", idle.are())
	}
	if idle == allCPEs {
		e.step("No kernel is running, so if the job hangs, look at the MPE and at MPI.")
		return
	}
	blocked := e.explainBlocked(comm, idle)
	crowd, low, high := e.largestCrowd(^(e.CPEs | idle | blocked))
	switch {
	case crowd.Len() < clusterSide:
		crowd = 0
	case low == high:
		e.cause("%s at one instruction, %#x: probably waiting at a barrier, for a DMA reply, or in a spin loop.", crowd.are(), low)
	default:
		e.cause("The %d CPEs between %#x and %#x are within %d bytes of each other. That looks like one spin loop (load, compare, branch): they are waiting, not at fault.", crowd.Len(), low, high, high-low)
	}
	var known CPESet
	for _, g := range e.PCs {
		known |= g.CPEs
	}
	waiting := crowd | blocked | idle
	odd := known &^ waiting
	if odd == 0 || odd.Len() > clusterSide || waiting.Len() < NumCPEs/2 {
		return
	}
	e.Odd = odd
	e.fact("%s the odd %s out, apart from the other %d.", odd.are(), plural(odd.Len(), "one", "ones"), waiting.Len())
	if e.CPEs == 0 {
		e.step("Look first at what %s doing: the others may be waiting for that.", odd.are())
	} else if odd == e.CPEs && odd.Len() == 1 && low != high && crowd != 0 {
		e.cause("The others may be waiting for a lock that %v holds, as the runtime's I/O takes for a print. Printing on a CPE is legal, so a print that triggers this is not itself the bug.", odd)
		e.step("Check the size of the CPE stack, which is in LDM under bsub -b: library calls such as a print need room there.")
	}
}

func (e *Event) explainBlocked(comm *[NumCPEs]CommState, idle CPESet) (blocked CPESet) {
	var sets [Put + 1]CPESet
	for cpe, state := range comm {
		sets[state] |= only(cpe) &^ idle
	}
	reasons := [...]string{
		GetColumn: "waiting for a message from the same column",
		GetRow:    "waiting for a message from the same row",
		Put:       "sending to a CPE whose buffer is full",
	}
	for state := GetColumn; state <= Put; state++ {
		if sets[state] != 0 {
			blocked |= sets[state]
			e.Blocked = append(e.Blocked, Blocked{commNames[state], sets[state]})
			e.fact("%s blocked on register communication (%s), %s.", sets[state].are(), commNames[state], reasons[state])
		}
	}
	if blocked != 0 {
		e.cause("The puts and gets of register communication do not pair up: a CPE skipped one, or sent to the wrong row or column.")
	}
	return blocked
}

// largestCrowd finds the most CPEs among candidates that fit in a loop of a
// few instructions, and the lowest and highest of their PCs.
func (e *Event) largestCrowd(candidates CPESet) (crowd CPESet, low, high uint64) {
	const maxLoopBytes = 24
	for _, first := range e.PCs {
		if first.CPEs&candidates == 0 {
			continue
		}
		set, last := CPESet(0), first.PC
		for _, g := range e.PCs {
			if g.PC-first.PC <= maxLoopBytes && g.CPEs&candidates != 0 {
				set, last = set|g.CPEs&candidates, max(last, g.PC)
			}
		}
		if set.Len() > crowd.Len() {
			crowd, low, high = set, first.PC, last
		}
	}
	return crowd, low, high
}
