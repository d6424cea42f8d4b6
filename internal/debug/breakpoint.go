package debug

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/compile/exe"
	"swsim/internal/debug/expr"
	"swsim/internal/diag"
	"swsim/internal/diag/explain"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// A Kind is a kind of Breakpoint.
type Kind string

const (
	Break     Kind = "breakpoint"
	Catch     Kind = "catchpoint"
	Watch     Kind = "watchpoint"
	ReadWatch Kind = "read watchpoint"
)

// A CoreSet is some cores of one rank or of all.
type CoreSet struct {
	CPEs uint64
	MPE  bool
	Rank int // or AnyRank
}

// AnyRank is the Rank of a CoreSet that spans all ranks.
const AnyRank = -1

// AllCores is every core of every rank.
var AllCores = CoreSet{math.MaxUint64, true, AnyRank}

// Has reports whether c is in the set.
func (set CoreSet) Has(c *cpe.Core) bool {
	return (set.CPEs&c.Mask() != 0 || set.MPE && c.IsMPE()) && (set.Rank == AnyRank || set.Rank == c.Process.Rank)
}

// A Breakpoint is a breakpoint, a catchpoint or a watchpoint.
type Breakpoint struct {
	ID   int
	Kind Kind
	What string     // the function, event or expression
	Pos  source.Pos // of a Break
	Filter
	Hits int

	Disabled  bool
	Temporary bool // its first stop deletes it
	Ignore    int  // how many more hits it lets pass
	// Commands are for whoever presents the session to run at each of its stops.
	Commands []string

	points    []*exe.Point
	condition *expr.Expr
	watch     *watch
	catches   func(*diag.Finding) bool // of a catchpoint on findings
}

// A Filter limits the hits of a Breakpoint.
type Filter struct {
	Cores     CoreSet
	Condition string // "" for none
}

func (b *Breakpoint) mark() byte {
	if b.Cores == AllCores {
		return markAll
	}
	return markSome << (b.ID % someMarks)
}

// Breakpoints returns all of them, in order.
func (s *Session) Breakpoints() []*Breakpoint { return s.breakpoints }

// enabled returns those that can stop the program.
func (s *Session) enabled() []*Breakpoint {
	isDisabled := func(b *Breakpoint) bool { return b.Disabled }
	if !slices.ContainsFunc(s.breakpoints, isDisabled) {
		return s.breakpoints
	}
	return slices.DeleteFunc(slices.Clone(s.breakpoints), isDisabled)
}

// Breakpoint returns the one of any kind that has a number.
func (s *Session) Breakpoint(id int) (*Breakpoint, error) {
	i := slices.IndexFunc(s.breakpoints, func(b *Breakpoint) bool { return b.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("there is no breakpoint %d: `info breakpoints` lists them", id)
	}
	return s.breakpoints[i], nil
}

// countHit follows a stop on the way forwards, and reports whether its breakpoint lets it pass.
func (s *Session) countHit(stop Stop) (passes bool) {
	b := stop.Breakpoint
	if b == nil {
		return false
	}
	b.Hits++
	isError := stop.Finding != nil && stop.Finding.Severity == diag.Error
	if b.Ignore > 0 && stop.Problem == nil && !isError {
		b.Ignore--
		return true
	}
	if b.Temporary {
		_ = s.Delete(b.ID) // it exists
	}
	return false
}

func (s *Session) add(b *Breakpoint) *Breakpoint {
	s.lastID++
	b.ID, s.breakpoints = s.lastID, append(s.breakpoints, b)
	return b
}

// Delete removes breakpoints of any kind, or none if one does not exist.
func (s *Session) Delete(ids ...int) error {
	for _, id := range ids {
		if _, err := s.Breakpoint(id); err != nil {
			return err
		}
	}
	s.breakpoints = slices.DeleteFunc(slices.Clone(s.breakpoints), func(b *Breakpoint) bool { return slices.Contains(ids, b.ID) })
	return nil
}

// Break sets a breakpoint at FILE:LINE, LINE or FUNCTION.
func (s *Session) Break(location string, filter Filter) (*Breakpoint, error) {
	points, err := s.locate(location)
	if err != nil {
		return nil, err
	}
	first := points[0]
	b := &Breakpoint{Kind: Break, What: first.Frame.Func.Display, Pos: first.Site.Pos, Filter: filter, points: points}
	runsOn := func(side ir.Side) bool {
		return slices.ContainsFunc(points, func(p *exe.Point) bool { return p.Frame.Func.Side == side })
	}
	switch {
	case !filter.Cores.MPE && !runsOn(ir.CPE):
		return nil, fmt.Errorf("only the MPE runs %s: leave out `cpe`, or choose a line inside a region or kernel", b.Pos.FileLine())
	case filter.Cores.CPEs == 0 && !runsOn(ir.MPE):
		return nil, fmt.Errorf("only CPEs run %s: leave out `mpe`", b.Pos.FileLine())
	}
	if err := b.parseCondition(first.Frame.Func.Language); err != nil {
		return nil, err
	}
	if b.condition != nil {
		known := s.symbols.namesIn(first.Frame)
		for _, name := range b.condition.Names() {
			if !slices.ContainsFunc(known, func(other string) bool { return sameName(first.Frame.Func.Language, name, other) }) {
				return nil, unknownName(name, b.What, first.Frame.Func.Language, known)
			}
		}
	}
	return s.add(b), nil
}

func (b *Breakpoint) parseCondition(language ir.Language) (err error) {
	if b.Condition != "" {
		b.condition, err = expr.Parse(b.Condition, language)
	}
	return err
}

// Events are what can be caught, with the link names of the calls that cause each.
var Events = map[string]func() *regexp.Regexp{
	"spawn":   lazy.Regexp(`athread_(spawn|create)|^` + abi.Launch + `$`),
	"dma":     lazy.Regexp(`^(athread_(get|put)_*|__(swsim|asm)_dma|` + abi.Fetch + `|` + abi.Store + `)$|_[dr]ma_\w*(get|put|cast)`),
	"barrier": lazy.Regexp(`^__asm_syn|^athread_syn_*$|_s?sync(_|$)|^(?i:mpi_barrier)|^` + abi.Barrier + `$`),
}

// AnyWarning is the event that stands for the findings of every code.
const AnyWarning = "warning"

// Catchable returns all that Catch takes.
func Catchable() []string {
	names := append(slices.Sorted(maps.Keys(Events)), AnyWarning)
	for _, topic := range explain.Topics() {
		names = append(names, string(topic.Code))
	}
	return names
}

func (s *Session) catchFindings(code string, filter Filter) (*Breakpoint, error) {
	if !slices.Contains(Catchable(), code) {
		hint := "the events are spawn, dma, barrier, warning, and the code of any finding"
		if near := diag.Nearest(code, Catchable()); near != "" {
			hint = "did you mean " + near + "?"
		}
		return nil, fmt.Errorf("cannot catch %q: %s", code, hint)
	}
	b := &Breakpoint{Kind: Catch, What: code, Filter: filter}
	b.catches = func(f *diag.Finding) bool {
		return f.Code == diag.Code(code) || code == AnyWarning && f.Severity == diag.Warning
	}
	if err := b.parseCondition(s.Top(s.focus).Language()); err != nil {
		return nil, err
	}
	return s.add(b), nil
}

// catcherOf returns the catchpoint that stops at a finding of c's, or nil.
func (s *Session) catcherOf(f *diag.Finding, c *cpe.Core) *Breakpoint {
	for _, b := range s.enabled() {
		if b.catches == nil || !b.catches(f) || !b.Cores.Has(c) {
			continue
		}
		if holds, _ := s.holds(b, c, nil); holds {
			return b
		}
	}
	return nil
}

// Catch stops before each call that causes one of Events, or before each new finding with a code.
func (s *Session) Catch(event string, filter Filter) (*Breakpoint, error) {
	callees := Events[event]
	if callees == nil {
		return s.catchFindings(event, filter)
	}
	b := &Breakpoint{Kind: Catch, What: event, Filter: filter}
	for _, layout := range s.symbols.layouts {
		for _, p := range layout.Points {
			if s.Job.Image.Runtime[p.Callee] && callees().MatchString(p.Callee) {
				b.points = append(b.points, p)
			}
		}
	}
	if len(b.points) == 0 {
		return nil, fmt.Errorf("this program has no %s to catch", strings.Replace(event, "dma", "DMA", 1))
	}
	if err := b.parseCondition(b.points[0].Frame.Func.Language); err != nil {
		return nil, err
	}
	return s.add(b), nil
}

// entersLine reports whether a point is a hit for a breakpoint on its line.
func (s *Session) entersLine(c *cpe.Core, point *exe.Point) bool {
	return point.Repeats || s.startsLine(c, point)
}

func (s *Session) tryBreakpoints(c *cpe.Core, point *exe.Point) {
	for _, b := range s.pursuit.byPoint[point] {
		if !b.Cores.Has(c) || !s.pursuit.breakpoints(c) || b.Kind == Break && !s.entersLine(c, point) {
			continue
		}
		if holds, err := s.holds(b, c, point); holds {
			s.reach(Stop{Reason: Hit, Core: c, Breakpoint: b, Problem: err, moment: s.state.now})
			return
		}
	}
}

// holds evaluates a condition in the innermost frame of c. One that fails counts as true.
func (s *Session) holds(b *Breakpoint, c *cpe.Core, point *exe.Point) (bool, error) {
	if b.condition == nil {
		return true, nil
	}
	s.frameAt(&s.probe, c, c.Debug().Frame, point)
	truth, err := b.condition.Truth(&s.probe)
	return truth || err != nil, err
}
