package crash

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"swsim/cpe"
	"swsim/decoder"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

const (
	instructionSize = 4
	// idleLoop is where the real runtime keeps a CPE that has nothing to run.
	idleLoop = "slave_Waiting_For_Task"
)

// A line is a line of source, known by the base name of its file so that the
// folder that a command runs in does not matter.
type line struct {
	file   string
	number int32
}

func lineOf(pos source.Pos) line { return line{filepath.Base(pos.Filename()), pos.Line} }

func (a line) compare(b line) int {
	return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.number, b.number))
}

// A routine is the code of all the functions that start on one line: a region
// may have several kernels.
type routine struct {
	name  string
	paths map[line]string // the file of each of its lines, as the user spelt it
	pcs   map[line]uint64
}

// A Text gives a program's CPE code addresses in the real range: the idle loop,
// and then one instruction for each line of each routine, in source order.
type Text struct {
	fingerprint  uint64 // changes with the sources, and with the addresses
	start        uint64
	instructions []decoder.Location
	routines     map[line]*routine
}

// NewText lays out a lowered program.
func NewText(prog *ir.Program, chip cpe.Chip) *Text {
	t := &Text{start: decoder.CPEText, routines: map[line]*routine{}}
	if chip.Pro {
		t.start = decoder.ProCPEText
	}
	for _, f := range prog.Funcs {
		if f.Side == ir.CPE && !f.Library && f.Pos.IsValid() {
			t.add(f)
		}
	}
	hash := xxhash.New()
	fmt.Fprintln(hash, chip.Name, sourceHashes(prog))
	t.instructions = []decoder.Location{{Symbol: idleLoop, Side: decoder.CPE}}
	for _, first := range slices.SortedFunc(maps.Keys(t.routines), line.compare) {
		r := t.routines[first]
		rest := slices.DeleteFunc(slices.SortedFunc(maps.Keys(r.paths), line.compare), func(l line) bool { return l == first })
		for i, l := range slices.Insert(rest, 0, first) {
			fmt.Fprintln(hash, l)
			r.pcs[l] = t.start + uint64(len(t.instructions))*instructionSize
			t.instructions = append(t.instructions, decoder.Location{
				Symbol: r.name, Offset: uint64(i) * instructionSize, Side: decoder.CPE, File: r.paths[l], Line: int(l.number),
			})
		}
	}
	t.fingerprint = hash.Sum64() | 1 // 0 means none
	return t
}

func (t *Text) add(f *ir.Func) {
	first := lineOf(f.Pos)
	r := t.routines[first]
	if r == nil {
		name, _, _ := strings.Cut(f.Name, ".") // without the suffix that made it unique
		r = &routine{name, map[line]string{}, map[line]uint64{}}
		t.routines[first] = r
	}
	last := first.number
	note := func(pos source.Pos) {
		if l := lineOf(pos); pos.IsValid() {
			r.paths[l] = pos.Filename()
			if l.file == first.file {
				last = max(last, l.number)
			}
		}
	}
	note(f.Pos)
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		note(s.Position())
		ir.StmtRefs(s, func(ref *ir.Ref, _ ir.Use) { note(ref.Pos) })
		return true
	})
	// The lines between count too, since which of them have code depends on how
	// the directives were lowered.
	for n := range min(int(last), len(f.Pos.File.Lines())) - int(first.number) {
		r.paths[line{first.file, first.number + int32(n)}] = f.Pos.Filename()
	}
}

// sourceHashes returns, sorted, a hash of each file that defines a function.
func sourceHashes(prog *ir.Program) []uint64 {
	hashes := map[*source.File]uint64{}
	for _, f := range prog.Funcs {
		if _, known := hashes[f.Pos.File]; !known && f.Pos.IsValid() && !f.Library {
			hash := xxhash.New()
			for _, text := range f.Pos.File.Lines() {
				fmt.Fprintf(hash, "%s\n", text)
			}
			hashes[f.Pos.File] = hash.Sum64()
		}
	}
	return slices.Compact(slices.Sorted(maps.Values(hashes)))
}

// pc returns the address of pos in f, or else of f's entry, or else of the idle loop.
func (t *Text) pc(f *ir.Func, pos source.Pos) uint64 {
	r := t.routines[lineOf(f.Pos)]
	if r == nil {
		return t.start
	}
	return cmp.Or(r.pcs[lineOf(pos)], r.pcs[lineOf(f.Pos)])
}

// Texts are the layouts of one program for several chips, whose addresses differ.
type Texts []*Text

// Lookup implements decoder.Symbols.
func (texts Texts) Lookup(address uint64) (decoder.Location, bool) {
	for _, t := range texts {
		if i := (address - t.start) / instructionSize; i < uint64(len(t.instructions)) {
			return t.instructions[i], true
		}
	}
	return decoder.Location{}, false
}

// Match returns an error unless the dumps of r were written for this program.
func (texts Texts) Match(r *decoder.Report) error {
	if len(r.Programs) == 0 {
		return errors.New("this dump was not written by swsim, or has lost its last line; for one from a real machine use --exe or --symbols")
	}
	for _, program := range r.Programs {
		if !slices.ContainsFunc(texts, func(t *Text) bool { return t.fingerprint == program }) {
			return errors.New("this dump did not come from these sources; give the files as they were, with the same -D, -I and --slave")
		}
	}
	return nil
}
