package port

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"swsim/cpe"
	"swsim/internal/check/advice"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

const (
	// The survey ends once the program has run for enoughCycles or entered enoughHooks loops,
	// and has met no new loop in the last three quarters of its time.
	enoughCycles = 3_000_000_000
	enoughHooks  = 20_000_000
	// maxGroups bounds the sizes for which a loop is tuned.
	maxGroups = 12
	// shortShapes is how many entries that are shorter than a launch have their sizes looked at.
	shortShapes = 256
)

// An entry is one of the times that a rank reaches a loop.
type entry struct {
	rank   int
	number int64 // from 1
}

// A group is the entries of a loop whose sizes are within a factor of two of each other.
type group struct {
	// The longest of them stands for all.
	entry
	values []int64
	cycles int64

	count, total int64
}

// timing is what the survey has seen of a loop.
type timing struct {
	serial  float64 // the cycles of a rank, on average
	entries int64
	groups  []*group // the dearest first
	// extremes has, for each of the sizes, the entry in which it is greatest.
	extremes []*group
	// inside holds the cycles of the loops that have run during it.
	inside map[*loop]int64

	cycles     int64
	byShape    map[string]*group
	greatest   []int64
	lastValues []int64
	lastGroup  *group
}

// A visit is an entry in progress.
type visit struct {
	*loop
	entry  entry
	start  int64
	values []int64
}

// A surveyor times the loops of a serial run.
type surveyor struct {
	*porter
	stop    func()
	stacks  [][]visit // by rank
	counts  [][]int64 // by rank and loop
	ends    []int64   // by rank
	lastNew int64     // when a loop was last entered for the first time
	isCut   bool
}

// isTimed reports whether the survey brackets a loop.
func (l *loop) isTimed() bool {
	if l.Nest == nil {
		return !l.IsInner
	}
	return l.Nest.Existing != nil || !l.Nest.IsAlwaysShort()
}

// survey runs the program with all of its loops serial. If it cannot, the sizes are made up instead.
func (p *porter) survey() error {
	var diags diag.List
	built := p.build(p.bracketLoops, false, &diags)
	if built == nil {
		p.giveUpProgram(fmt.Errorf("the program does not build (%s)", describe(firstError(&diags))))
		return nil
	}
	ranks := max(p.opts.Ranks, 1)
	s := &surveyor{porter: p, stacks: make([][]visit, ranks), ends: make([]int64, ranks)}
	for range ranks {
		s.counts = append(s.counts, make([]int64, len(p.loops)))
	}
	result, isLate, err := p.run(built, nil, func(stop func()) cpe.Library {
		s.stop = stop
		return cpe.Library{Functions: map[string]cpe.Function{enterCall: s.enter, leaveCall: s.leave}, Finish: s.finish}
	})
	if err != nil {
		return err
	}
	p.program.known = result.Findings.Findings
	fault := firstError(&result.Findings)
	ending := fmt.Sprintf("ends with status %d", result.Status)
	if fault != nil {
		ending = "has an error (" + describe(fault) + ")"
	}
	hasFailed := fault != nil || result.Status != 0
	if hasFailed && !slices.ContainsFunc(p.loops, func(l *loop) bool { return l.Nest != nil && l.cycles > cpe.LaunchCycles }) {
		p.giveUpProgram(fmt.Errorf("the program %s before it has done any work", ending))
		return nil
	}
	if hasFailed {
		p.remark("as it stands, the program %s", ending)
	}
	p.total = float64(slices.Max(s.ends))
	p.describeBasis(s.isCut, isLate)
	for _, l := range p.loops {
		l.sumUp(ranks)
	}
	return nil
}

func (p *porter) describeBasis(isCut, isLate bool) {
	p.result.Basis = "for a run of the main program"
	if p.opts.Replay.Recording != nil {
		p.result.Basis = "for the recorded calls"
	}
	switch {
	case isLate:
		p.remark("only the start of the program is measured, since it was stopped after %s; --timeout allows more", p.opts.RunTimeout)
	case isCut:
		p.remark("only the start of the program is measured, since it had long been repeating its loops; --whole runs all of it")
	}
}

func (p *porter) bracketLoops(copies map[*ir.Func]*ir.Func) {
	for number, l := range p.loops {
		f := copies[l.routine.fn]
		if !l.isTimed() {
			continue
		}
		var probes []ir.Expr
		if l.Nest != nil {
			probes = l.Nest.Probes(f)
			l.Nest.Replace(f, advice.Serial)
		}
		f.Body = advice.ReplaceLoop(f.Body, l.ID, func(s *ir.For) []ir.Stmt {
			return []ir.Stmt{hook(enterCall, s, number, probes...), s, hook(leaveCall, s, number)}
		})
	}
}

func (s *surveyor) enter(c *cpe.Core) {
	c.Spend(-cpe.CallCycles)
	if s.isCut || !c.IsMPE() {
		return
	}
	rank, number := c.Process.Rank, c.Int(0)
	l := s.loops[number]
	s.close(c, l) // if a jump has left it
	if l.entries == 0 {
		s.lastNew = c.Cycles()
	}
	isEnough := c.Cycles() > enoughCycles || s.program.hooks > enoughHooks
	if isEnough && c.Cycles() > 4*s.lastNew && !s.opts.Whole && s.opts.Replay.Recording == nil {
		s.cut(c)
		return
	}
	s.program.hooks++
	l.entries++
	s.counts[rank][number]++
	stack := slices.Grow(s.stacks[rank], 1)[:len(s.stacks[rank])+1]
	v := &stack[len(stack)-1]
	*v = visit{l, entry{rank, s.counts[rank][number]}, c.Cycles(), v.values[:0]}
	for i := 1; i < c.NumArgs(); i++ {
		v.values = append(v.values, c.Int(i))
	}
	s.stacks[rank] = stack
}

func (s *surveyor) leave(c *cpe.Core) {
	c.Spend(-cpe.CallCycles)
	if !s.isCut && c.IsMPE() {
		s.close(c, s.loops[c.Int(0)])
	}
}

// close ends the visit to a loop, if one is in progress, and those inside it.
func (s *surveyor) close(c *cpe.Core, l *loop) {
	rank := c.Process.Rank
	depth := slices.IndexFunc(s.stacks[rank], func(v visit) bool { return v.loop == l })
	for depth >= 0 && len(s.stacks[rank]) > depth {
		s.pop(rank, c.Cycles(), true)
	}
}

func (s *surveyor) pop(rank int, now int64, isComplete bool) {
	stack := s.stacks[rank]
	v := stack[len(stack)-1]
	s.stacks[rank] = stack[:len(stack)-1]
	cycles := now - v.start
	v.cycles += cycles
	if v.Nest == nil || !isComplete {
		return
	}
	v.addEntry(v, cycles)
	for _, outer := range s.stacks[rank] {
		if outer.inside == nil {
			outer.inside = map[*loop]int64{}
		}
		outer.inside[v.loop] += cycles
	}
}

// cut ends the survey at this moment, though the machine takes a little longer to stop.
func (s *surveyor) cut(c *cpe.Core) {
	for _, rank := range c.Job.Ranks {
		s.finish(rank.Group)
	}
	s.isCut = true
	s.stop()
}

func (s *surveyor) finish(g *cpe.Group) {
	if s.isCut {
		return
	}
	rank := g.Process.Rank
	s.ends[rank] = max(s.ends[rank], g.Cores[cpe.MPE].Cycles())
	for len(s.stacks[rank]) > 0 {
		s.pop(rank, s.ends[rank], false)
	}
}

// addEntry puts a finished visit in its group.
func (l *loop) addEntry(v visit, cycles int64) {
	isRepeat := l.lastGroup != nil && slices.Equal(v.values, l.lastValues)
	isMinor := cycles < cpe.LaunchCycles && l.entries > shortShapes && l.lastGroup != nil && l.lastGroup.cycles < cpe.LaunchCycles
	if !isRepeat && !isMinor {
		l.lastValues = slices.Clone(v.values)
		l.lastGroup = l.groupOf(&group{entry: v.entry, values: l.lastValues, cycles: cycles})
	}
	l.lastGroup.count++
	l.lastGroup.total += cycles
}

// groupOf returns the group of one entry, which may come to stand for it or to be an extreme.
func (l *loop) groupOf(one *group) *group {
	shape := l.Nest.Shape(one.values)
	if l.byShape == nil {
		l.byShape = map[string]*group{}
		l.greatest = make([]int64, len(shape))
		l.extremes = make([]*group, len(shape))
	}
	var key []byte
	for i, size := range shape {
		key = append(key, byte(bits.Len64(uint64(size))))
		if size > l.greatest[i] {
			l.greatest[i], l.extremes[i] = size, one
		}
	}
	g := l.byShape[string(key)]
	if g == nil {
		g = &group{cycles: -1}
		l.byShape[string(key)] = g
	}
	if one.cycles > g.cycles && (g.cycles < 0 || !slices.Equal(shape, l.Nest.Shape(g.values))) {
		g.entry, g.values, g.cycles = one.entry, one.values, one.cycles
	}
	return g
}

// sumUp makes the Samples of the loop.
func (l *loop) sumUp(ranks int) {
	l.serial = float64(l.cycles) / float64(ranks)
	l.before = l.serial
	l.groups = slices.SortedFunc(maps.Values(l.byShape), func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.total, a.total), cmp.Compare(a.number, b.number), a.rank-b.rank)
	})
	for len(l.groups) > maxGroups {
		last, previous := l.groups[len(l.groups)-1], l.groups[len(l.groups)-2]
		previous.count += last.count
		previous.total += last.total
		l.groups = l.groups[:len(l.groups)-1]
	}
	for _, g := range l.groups {
		l.Samples = append(l.Samples, advice.Sample{Values: g.values, Entries: float64(g.count) / float64(ranks), Cycles: max(float64(g.total)/float64(g.count), 1)})
	}
	all := l.extremes
	l.extremes = nil
	for _, extreme := range all {
		if extreme != nil && !slices.ContainsFunc(l.Samples, func(s advice.Sample) bool { return slices.Equal(s.Values, extreme.values) }) {
			l.extremes = append(l.extremes, extreme)
			l.Samples = append(l.Samples, advice.Sample{Values: extreme.values})
		}
	}
}
