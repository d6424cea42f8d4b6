package check

import (
	"regexp"
	"slices"
	"strings"
)

// The oracle follows a generated routine on one input, and notes which store each load
// sees: once as the serial program has it, and once as the clauses do.

type faultKind int

const (
	overrun    faultKind = iota
	race                 // two iterations meet in main memory
	wrongLoad            // a load in the loop does not see the serial value
	lostValue            // nor does one after it
	unassigned           // copyout writes back what was never set
	// unsure is what only some compilers get wrong, or only some ways to cut an array.
	unsure
)

// A defect is a fault, and the variable that owns the memory.
type defect struct {
	kind     faultKind
	variable string
}

type cell struct {
	variable string
	index    int
}

// A version numbers a store. The value from before the loop is 0.
type version int

const undefined version = -1

type trace struct {
	hasPartialSum bool // which the original of total lacks
	input
	routine *routine
	clauses map[string]string // by variable
	inLoop  bool
	defects map[defect]bool

	stores version
	serial map[cell]version
	memory map[cell]version
	// copies are the current iteration's, by the name in the clause.
	copies           map[string]map[cell]version
	readers, writers map[cell][]int
}

var clausePattern = regexp.MustCompile(`(\w+)\((?:\+:)?([^)]*)\)`)

// defects returns what is wrong with a routine under a directive, on one input.
func (r *routine) defects(directive string, in input) map[defect]bool {
	clauses := map[string]string{}
	for _, match := range clausePattern.FindAllStringSubmatch(directive, -1) {
		for name := range strings.SplitSeq(match[2], ",") {
			clauses[strings.TrimSpace(name)] = match[1]
		}
	}
	found := r.follow(clauses, in)
	for name, clause := range clauses {
		if strings.HasPrefix(clause, "copy") && (r.isIrregular[name] || name == "w") {
			found[defect{unsure, name}] = true
		}
	}
	// A scalar that no clause names may be shared or private. It is at fault if it is so either way.
	for _, name := range []string{"t", "v", "total"} {
		if clauses[name] != "" || !slices.Contains(r.assigned, name) {
			continue
		}
		owner := r.cellOf(reference{name: name}, in).variable
		isOfOwner := func(d defect) bool { return d.variable == owner }
		clauses[name] = "firstprivate"
		ifPrivate := r.follow(clauses, in)
		clauses[name] = "private"
		failsUnset := hasDefect(r.follow(clauses, in), isOfOwner)
		delete(clauses, name)
		failsShared := hasDefect(found, isOfOwner)
		for d := range found {
			if isOfOwner(d) {
				delete(found, d)
			}
		}
		for d := range ifPrivate {
			if isOfOwner(d) && failsShared {
				found[d] = true
			}
		}
		if failsUnset || failsShared && (len(r.contained)+len(r.ofModule) > 0 || name == "v") {
			found[defect{unsure, owner}] = true
		}
	}
	return found
}

func hasDefect(defects map[defect]bool, matches func(defect) bool) bool {
	for d := range defects {
		if matches(d) {
			return true
		}
	}
	return false
}

func (r *routine) follow(clauses map[string]string, in input) map[defect]bool {
	t := &trace{input: in, routine: r, clauses: clauses, inLoop: true, defects: map[defect]bool{},
		serial: map[cell]version{}, memory: map[cell]version{}, readers: map[cell][]int{}, writers: map[cell][]int{}}
	for t.i = 1; t.i <= t.n; t.i++ {
		t.copies = map[string]map[cell]version{}
		t.run(r.body)
		t.writeBack()
	}
	for c, writers := range t.writers {
		if slices.ContainsFunc(slices.Concat(writers, t.readers[c]), func(i int) bool { return i != writers[0] }) {
			t.defects[defect{race, c.variable}] = true
		}
	}
	t.inLoop = false
	t.run(r.tail)
	if r.repeats {
		t.run(r.head)
	}
	for c := range t.serial {
		kept, isWork := r.storage[c.variable]
		isReadByNextCall := kept == saved && slices.ContainsFunc(r.head, func(s statement) bool { return strings.HasSuffix(s.text, c.spelling()) })
		if !isWork || kept != local && kept != saved || isReadByNextCall {
			t.check(c, t.memory[c])
		}
	}
	return t.defects
}

// spelling returns the text by which the code around the loop reads t or w(1).
func (c cell) spelling() string {
	if c.variable == "t" {
		return "= t"
	}
	return element(c.variable, c.index).String()
}

func (t *trace) run(list []statement) {
	for _, s := range list {
		s.run(t)
	}
}

func (r *routine) cellOf(ref reference, in input) cell {
	c := cell{variable: ref.name}
	if ref.subscript.value != nil {
		c.index = ref.subscript.value(in)
	}
	switch {
	case ref.name == "v":
		return cell{"w", 2}
	case ref.name == "p":
		return cell{"a", c.index + r.pointerShift}
	case ref.name == "b" && in.isAliased:
		c.variable = "a"
	}
	return c
}

// locate returns the memory of a reference, and whether it is in bounds.
func (t *trace) locate(ref reference) (cell, bool) {
	c := t.routine.cellOf(ref, t.input)
	if c.variable != "w" && (c.index < 0 || c.index > t.n+1) {
		t.defects[defect{overrun, c.variable}] = true
		return c, false
	}
	return c, true
}

func (t *trace) check(c cell, seen version) {
	switch {
	case seen == t.serial[c]:
	case t.inLoop:
		t.defects[defect{wrongLoad, c.variable}] = true
	default:
		t.defects[defect{lostValue, c.variable}] = true
	}
}

func (t *trace) read(ref reference) {
	clause := t.clauses[ref.name]
	if clause == "" || !t.inLoop {
		t.readOriginal(ref)
		return
	}
	c, isValid := t.locate(ref)
	if !isValid {
		return
	}
	seen, isSet := t.copies[ref.name][c]
	switch {
	case isSet:
	case clause == "copy" || clause == "copyin":
		t.readers[c] = append(t.readers[c], t.i)
		seen = t.memory[c]
		if writers := t.writers[c]; slices.Contains(writers, t.i) {
			seen = undefined // it was fetched before that store
		}
	case clause == "firstprivate":
		seen = 0
	default:
		seen = undefined
	}
	t.check(c, seen)
}

func (t *trace) readOriginal(ref reference) {
	if ref.name == "total" && t.inLoop && t.hasPartialSum {
		t.defects[defect{wrongLoad, ref.name}] = true
	}
	if c, isValid := t.locate(ref); isValid {
		t.readers[c] = append(t.readers[c], t.i)
		t.check(c, t.memory[c])
	}
}

func (t *trace) write(ref reference) {
	if t.clauses[ref.name] == "" {
		t.writeOriginal(ref)
		return
	}
	c, isValid := t.locate(ref)
	if !isValid {
		return
	}
	if t.copies[ref.name] == nil {
		t.copies[ref.name] = map[cell]version{}
	}
	t.stores++
	t.serial[c], t.copies[ref.name][c] = t.stores, t.stores
}

func (t *trace) writeOriginal(ref reference) {
	if c, isValid := t.locate(ref); isValid {
		t.stores++
		t.serial[c], t.memory[c] = t.stores, t.stores
		t.writers[c] = append(t.writers[c], t.i)
	}
}

// writeAll sets t or w after the loop.
func (t *trace) writeAll(name string) {
	for index := range 3 {
		delete(t.serial, cell{name, index})
		delete(t.memory, cell{name, index})
	}
}

func (t *trace) accumulate() {
	if total := (reference{name: "total"}); t.clauses[total.name] != "reduction" {
		t.read(total)
		t.write(total)
	} else {
		t.hasPartialSum = true
	}
}

func (t *trace) writeBack() {
	for name, clause := range t.clauses {
		if clause != "copy" && clause != "copyout" {
			continue
		}
		for c, stored := range t.copies[name] {
			t.memory[c] = stored
			t.writers[c] = append(t.writers[c], t.i)
		}
		own := t.routine.cellOf(reference{name, subscripts[0]}, t.input)
		if _, isSet := t.copies[name][own]; !isSet && clause == "copyout" && !t.routine.isIrregular[name] {
			t.defects[defect{unassigned, own.variable}] = true
		}
	}
}
