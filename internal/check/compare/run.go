package compare

import (
	"bytes"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// A Mode says how a construct runs when it is reached.
type Mode uint8

const (
	Skip Mode = iota
	Lowered
	Both // serially too, if that is possible
)

// A Run is what happens to the constructs in one run of the program.
type Run struct {
	// Choose, if set, is asked each time that a construct is reached, with the indices of
	// the loops around it. The default is Both.
	Choose func(c *cpe.Core, construct int, indices []int64) Mode
	// Tallies has one entry for each construct.
	Tallies []Tally
	// SerialFindings says that a serial copy has had findings of its own.
	SerialFindings bool

	indices []int64
	plan    *Plan
	ranks   map[int]*comparison
}

// A Tally is how far a construct has got.
type Tally struct {
	Entered, Left int
	MostTrips     int64  // of its first loop
	Covered       []bool // by segment
}

// A comparison is the state of the construct that is running on one rank.
type comparison struct {
	construct *Construct
	serial    bool
	abandoned bool
	start     int64 // the virtual time before the serial copy
	watched   []*memory.Object
	changes   []*change
	expected  map[int64]expectation
	mismatch  *diag.Finding
}

// A change is an object that the serial copy has written.
type change struct {
	object         *memory.Object
	site           *exe.Site
	before, serial []byte
}

type expectation struct {
	bits      uint64
	magnitude float64
}

// NewRun returns the state of a run, whose Library the run must be given.
func (p *Plan) NewRun() *Run {
	r := &Run{plan: p, ranks: map[int]*comparison{}, Tallies: make([]Tally, len(p.Constructs))}
	for i, c := range p.Constructs {
		r.Tallies[i].Covered = make([]bool, len(c.Segments))
	}
	return r
}

// Library returns the functions that the marked program calls.
func (r *Run) Library() cpe.Library {
	return cpe.Library{
		Functions: map[string]cpe.Function{
			enterCall:   r.enter,
			coverCall:   func(c *cpe.Core) { r.Tallies[c.Int(0)].Covered[c.Int(1)] = true },
			abandonCall: func(c *cpe.Core) { r.ranks[c.Process.Rank].abandoned = true },
			expectCall:  func(c *cpe.Core) { r.ranks[c.Process.Rank].expected[c.Int(1)] = expectation{c.Bits(2), c.Float(3)} },
			rewindCall:  func(c *cpe.Core) { r.ranks[c.Process.Rank].rewind(c) },
			resultCall:  func(c *cpe.Core) { r.ranks[c.Process.Rank].compareScalar(c) },
			leaveCall:   r.leave,
		},
		Finding: func(c *cpe.Core, f *diag.Finding, _ *cpe.Access) bool {
			if k := r.ranks[c.Process.Rank]; k != nil && k.serial {
				if r.SerialFindings = true; !f.Region.IsValid() {
					f.Region = k.construct.Directive.Pos
				}
			}
			return true
		},
	}
}

// IsSerial reports whether the MPE of a rank is in the serial copy of a construct.
func (r *Run) IsSerial(rank int) bool { return r.ranks[rank] != nil && r.ranks[rank].serial }

func (r *Run) enter(c *cpe.Core) {
	number, mode := int(c.Int(0)), Both
	if r.Choose != nil {
		r.indices = r.indices[:0]
		for i := 2; i < c.NumArgs(); i++ {
			r.indices = append(r.indices, c.Int(i))
		}
		mode = r.Choose(c, number, r.indices)
	}
	if mode == Skip {
		c.ReturnInt(int64(Skip))
		return
	}
	r.Tallies[number].MostTrips = max(r.Tallies[number].MostTrips, c.Int(1))
	k := &comparison{construct: r.plan.Constructs[number], start: c.Cycles(), expected: map[int64]expectation{}}
	if mode = min(mode, k.construct.Most); mode != Skip {
		r.Tallies[number].Entered++
	}
	if r.ranks[c.Process.Rank] = k; mode == Both {
		k.watchAll(c)
	}
	c.ReturnInt(int64(mode))
}

func (k *comparison) watchAll(c *cpe.Core) {
	k.serial = true
	for o := range c.Objects() {
		if o.Kind == memory.StackObject {
			k.watched = append(k.watched, o)
		}
	}
	for id := uint32(memory.FirstStaticObject); ; id++ {
		o := c.ObjectOf(memory.NewPointer(id, 0))
		if o == nil {
			break
		}
		if !o.Freed && !o.Start.IsLocal() && (o.Global == nil || !o.Global.ReadOnly) {
			k.watched = append(k.watched, o)
		}
	}
	for _, o := range k.watched {
		c.Process.Watch(o, k)
	}
}

// Accessed saves an object before the serial copy first writes it.
func (k *comparison) Accessed(c *cpe.Core, a *cpe.Access) bool {
	if o := a.Object; a.Write {
		k.changes = append(k.changes, &change{object: o, site: a.Site, before: bytes.Clone(c.Raw(o.Start, o.Size))})
		c.Process.Unwatch(o, k)
	}
	return false
}

func (k *comparison) rewind(c *cpe.Core) {
	for _, o := range k.watched {
		c.Process.Unwatch(o, k)
	}
	k.changes = slices.DeleteFunc(k.changes, func(ch *change) bool { return ch.object.Freed })
	for _, ch := range k.changes {
		memory := c.Raw(ch.object.Start, ch.object.Size)
		ch.serial = bytes.Clone(memory)
		copy(memory, ch.before)
	}
	k.serial = false
	c.Spend(k.start - c.Cycles())
}

func (r *Run) leave(c *cpe.Core) {
	r.Tallies[c.Int(0)].Left++
	k := r.ranks[c.Process.Rank]
	delete(r.ranks, c.Process.Rank)
	if k == nil || k.abandoned || k.construct.unordered {
		return
	}
	for _, ch := range k.changes {
		if now := c.Raw(ch.object.Start, ch.object.Size); !ch.object.Freed && k.mismatch == nil && !bytes.Equal(now, ch.serial) {
			k.compareObject(ch, now)
		}
	}
	// Any other finding in the region is a better explanation.
	if k.mismatch != nil && !slices.ContainsFunc(c.Job.Findings.Findings, func(f *diag.Finding) bool {
		return f.Severity != diag.Note && f.Region.File == k.mismatch.Region.File && k.construct.Holds(f.Region.Line)
	}) {
		c.Report(*k.mismatch)
	}
}
