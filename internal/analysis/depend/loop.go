package depend

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// maxPairs bounds the pairs of distinct accesses that are compared for one loop.
const maxPairs = 20_000

// A Loop is a counted loop.
type Loop struct {
	loops.Header
	Outer *Loop
	// Distance is how far the index may move: the loop runs Distance/Stride + 1 times.
	// Stride is 0 if the step is not a constant.
	Distance poly.Poly
	Stride   int64

	analysis *Analysis
	depth    int
	span     span
	counter  *Symbol
	index    *Node
	facts    []poly.Poly // that hold before it
	inside   int         // how many facts hold in its body
	leaves   bool
	outcome  *Outcome
}

// An Outcome says what it takes to run a loop's iterations in any order.
type Outcome struct {
	// Private are the variables that each iteration sets before it reads them.
	Private    []*Node
	Reductions []Reduction
	// Obstacles are what else is in the way. There are none for an independent loop.
	Obstacles []*Obstacle
}

// A Reduction is a scalar that the loop only accumulates into.
type Reduction struct {
	Node     *Node
	Operator string // as in ir.Clause
}

// An ObstacleKind classifies an Obstacle.
type ObstacleKind uint8

const (
	Conflict  ObstacleKind = iota // two iterations may meet at an element
	Carried                       // a scalar passes from one iteration to the next
	LastValue                     // what the last iteration leaves in a private variable is used
	InCallee                      // a callee uses by name what would have to be private
	Alias                         // two names may be the same memory
	Effect                        // input or output, or a jump
	Gap                           // code that is missing, or is not followed
)

// An Obstacle is one reason why a loop is not proved independent.
type Obstacle struct {
	Kind   ObstacleKind
	Pos    source.Pos
	Reason string // a clause: "s is read before the iteration sets it"
	// Write and Other are the two accesses, except for an Effect or a Gap.
	Write, Other *Access
	// Stmt is the cause of those, if a statement is.
	Stmt ir.Stmt
	// Hazards are the inputs on which a Conflict may happen.
	Hazards []*Hazard
	// Shifts are how far apart its accesses are in one iteration, where inputs decide that.
	Shifts []poly.Poly
}

// Accesses returns the accesses of the loop's body.
func (l *Loop) Accesses() []*Access { return l.analysis.Accesses[l.span.firstAccess:l.span.endAccess] }

// Test decides whether the loop's iterations are independent.
func (l *Loop) Test() *Outcome {
	if l.outcome != nil {
		return l.outcome
	}
	a, o := l.analysis, new(Outcome)
	l.outcome = o
	if a.tangled != nil {
		o.Obstacles = append(o.Obstacles, &Obstacle{Kind: Gap, Pos: a.tangled.Position(), Reason: "the flow of control around it is too irregular to follow"})
	}
	if l.leaves {
		o.Obstacles = append(o.Obstacles, &Obstacle{Kind: Effect, Pos: l.For.Pos, Reason: "a jump may leave it early"})
	}
	for _, e := range a.events[l.span.firstEvent:l.span.endEvent] {
		o.Obstacles = append(o.Obstacles, &Obstacle{Kind: e.kind, Stmt: e.stmt, Pos: e.stmt.Position(), Reason: e.what})
	}
	var nodes []*Node
	byNode := map[*Node][]*Access{}
	for _, access := range l.Accesses() {
		if n := access.Node; n.frame < l.depth {
			if byNode[n] == nil {
				nodes = append(nodes, n)
			}
			byNode[n] = append(byNode[n], access)
		}
	}
	t := l.newTester(o)
	for _, n := range nodes {
		write := firstWrite(byNode[n])
		if write == nil {
			continue
		}
		if n.versioned || n.Root().aliased {
			t.testArray(n, byNode[n])
		} else {
			t.testScalar(n, write, byNode[n])
		}
		for _, other := range nodes {
			may, certain := mayOverlap(n, other)
			if certain || other != n && n.Overlaps(other) {
				t.conflicts(byNode[n], byNode[other])
			} else if may {
				t.block(Alias, write, byNode[other][0], "%s and %s may be the same memory", write.Name(), byNode[other][0].Name())
			}
		}
	}
	return o
}

// Objection returns why the loop cannot be spread as it stands, or "" if it can.
// hasClause says whether a clause makes a variable private or reduces it.
func (o *Outcome) Objection(hasClause func(*ir.Var) bool) string {
	if rest := o.Remaining(hasClause); len(rest) > 0 {
		return rest[0].Reason
	}
	for _, r := range o.Reductions {
		if !r.Node.Named(hasClause) {
			return r.Node.Name + " is accumulated, and is in no reduction clause"
		}
	}
	for _, n := range o.Private {
		if n.IsArray() && !n.Named(hasClause) {
			return "every iteration uses " + n.Name + " as scratch space, and no clause makes it private"
		}
	}
	return ""
}

// Remaining returns the Obstacles that do not concern a variable in a clause.
func (o *Outcome) Remaining(hasClause func(*ir.Var) bool) []*Obstacle {
	return slices.DeleteFunc(slices.Clone(o.Obstacles), func(b *Obstacle) bool {
		isOwn := func(a *Access) bool { return a != nil && a.Callee == nil && a.Node.Named(hasClause) }
		return b.Kind != Alias && isOwn(b.Write) && isOwn(b.Other)
	})
}

// Named reports whether n is part of a variable that named accepts.
func (n *Node) Named(named func(*ir.Var) bool) bool {
	root := n.Root()
	return root.Var != nil && !root.aliased && named(root.Var)
}

// IsArray reports whether n is written element by element, or is a component.
func (n *Node) IsArray() bool {
	return n.versioned || n.Parent != nil && n.Parent.Type.Kind != ir.Complex
}

func firstWrite(list []*Access) *Access {
	if i := slices.IndexFunc(list, func(a *Access) bool { return a.Write }); i >= 0 {
		return list[i]
	}
	return nil
}

// Pos returns the position of the access, or else of its statement.
func (a *Access) Pos() source.Pos {
	if a.Ref.Pos.IsValid() {
		return a.Ref.Pos
	}
	return a.Stmt.Position()
}

// Name returns the user's name for what is accessed.
func (a *Access) Name() string {
	if a.Node.Type.Kind == ir.Opaque && a.Ref.Name() != "" {
		return a.Ref.Name() // the Node is all of an EQUIVALENCE
	}
	for _, name := range []string{a.Node.Name, a.Ref.Name()} {
		if name != "" {
			return name
		}
	}
	return "a temporary"
}

// IsElement reports whether the access has subscripts that vary.
func (a *Access) IsElement() bool {
	return a.blurred || slices.ContainsFunc(a.subs, func(s subscript) bool { _, isConst := s.value.Value(); return !isConst })
}

// Accumulates reports whether the access is part of a statement like s = s + x.
func (a *Access) Accumulates() bool { return a.reduction != "" }

// Operator returns the operator of that statement, as in ir.Clause, or "".
func (a *Access) Operator() string { return a.reduction }

type tester struct {
	*Loop
	question
	outcome *Outcome
	answers map[string][]*Hazard
	pairs   int // that meetings has been asked about
}

func (t *tester) block(kind ObstacleKind, write, other *Access, format string, args ...any) *Obstacle {
	o := &Obstacle{Kind: kind, Pos: write.Pos(), Write: write, Other: other, Reason: fmt.Sprintf(format, args...)}
	t.outcome.Obstacles = append(t.outcome.Obstacles, o)
	return o
}

func (t *tester) testScalar(n *Node, write *Access, list []*Access) {
	exposed := slices.IndexFunc(list, func(a *Access) bool { return !a.Write && a.assigned < t.depth })
	operator := write.reduction
	isReduced := operator != "" && n.Parent == nil && !slices.ContainsFunc(list, func(a *Access) bool { return a.reduction != operator })
	switch {
	case exposed < 0:
		t.makePrivate(n, list)
	case isReduced && t.isOutOfReach(list):
	case isReduced:
		t.outcome.Reductions = append(t.outcome.Reductions, Reduction{n, operator})
	default:
		t.block(Carried, write, list[exposed], "%s is read at line %d with the value that an earlier iteration set at line %d",
			write.Name(), list[exposed].Pos().Line, write.Pos().Line)
	}
}

// isOutOfReach reports a callee that uses a variable by name, where no clause applies.
func (t *tester) isOutOfReach(list []*Access) bool {
	i := slices.IndexFunc(list, func(a *Access) bool { return a.Callee != nil })
	if i >= 0 {
		write := firstWrite(list)
		t.block(InCallee, write, list[i], "line %d assigns %s, and %s uses the one %[2]s that all CPEs share", write.Pos().Line, write.Name(), list[i].Callee.Display)
	}
	return i >= 0
}

func (t *tester) makePrivate(n *Node, list []*Access) {
	if t.isOutOfReach(list) {
		return
	}
	write, v := firstWrite(list), n.Root().Var
	t.outcome.Private = append(t.outcome.Private, n)
	if v == nil || v.Role == ir.Temporary && v.Storage == ir.Auto {
		return
	}
	fate := t.analysis.FateAfter(t.For, ir.Item{Var: v})
	if fate.Within.Liveness != effects.Dead {
		verb := "uses"
		if fate.Within.Liveness != effects.Read {
			verb = "may use"
		}
		t.block(LastValue, write, write, "line %d %s what the last iteration leaves in %s", fate.Within.Pos.Line, verb, write.Name())
	} else if fate.Outlives && n != t.index {
		t.block(LastValue, write, write, "the caller may use what the last iteration leaves in %s", write.Name())
	}
}

func (t *tester) testArray(n *Node, list []*Access) {
	before := len(t.outcome.Obstacles)
	t.conflicts(list, list)
	root := n.Root()
	if len(t.outcome.Obstacles) > before && !root.aliased && !root.overlaid && t.isScratchIn(list, t.outcome.Obstacles[before:]) {
		t.outcome.Obstacles = t.outcome.Obstacles[:before]
		t.makePrivate(n, list)
	} else if write := firstWrite(list); root.aliased && root.holder != nil && slices.ContainsFunc(root.holder.Tables,
		func(t *Table) bool { return t.Target == root && slices.Contains(t.Subscripts, Any) }) {
		t.block(Alias, write, write, "the pointers %s may lead to the same memory", write.Name())
	}
}

// isScratchIn reports whether an array at which iterations meet is only their scratch
// space. It is a result if inputs can keep them apart, or if the caller's is never read.
func (t *tester) isScratchIn(list []*Access, conflicts []*Obstacle) bool {
	alwaysMeet := slices.ContainsFunc(conflicts, func(o *Obstacle) bool {
		return slices.ContainsFunc(o.Hazards, func(h *Hazard) bool { return len(h.Escapes()) == 0 })
	})
	if !list[0].Node.IsInput {
		return alwaysMeet && t.setsBeforeReading(list)
	}
	return alwaysMeet && t.IsScratch(list) && !slices.ContainsFunc(list, t.FollowsData)
}

// ConflictsOn returns where iterations meet if they all share a Node, which Test may
// have found to be private, reduced or carried.
func (l *Loop) ConflictsOn(n *Node) []*Obstacle {
	list := slices.DeleteFunc(slices.Clone(l.Accesses()), func(a *Access) bool { return a.Node != n })
	t := l.newTester(new(Outcome))
	t.conflicts(list, list)
	return t.outcome.Obstacles
}

func (l *Loop) newTester(o *Outcome) *tester {
	return &tester{Loop: l, outcome: o, question: question{Analysis: l.analysis, twinDepth: l.depth}, answers: map[string][]*Hazard{}}
}
