package depend

import (
	"fmt"
	"slices"

	"swsim/internal/ir"
	"swsim/internal/poly"
	"swsim/internal/source"
)

// maxPairs bounds the pairs of distinct accesses that are compared for one loop.
const maxPairs = 20_000

// A Loop is a counted loop.
type Loop struct {
	For   *ir.For
	Outer *Loop
	// Reach is how far the index may move: the loop runs Reach/Stride + 1 times.
	// Stride is 0 if the step is not a constant.
	Reach  poly.Poly
	Stride int64

	analysis *Analysis
	depth    int
	span     span
	counter  *Symbol
	index    *Node
	step     poly.Poly
	facts    []poly.Poly // that hold before it
	inside   int         // how many facts hold in its body
	leaves   bool
	outlives map[*Node]*Access // reads of what the loop leaves behind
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
	// Hazards are the inputs on which a Conflict may happen.
	Hazards []*Hazard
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
	effect := func(pos source.Pos, reason string) {
		o.Obstacles = append(o.Obstacles, &Obstacle{Kind: Effect, Pos: pos, Reason: reason})
	}
	if a.tangled != nil {
		effect(a.tangled.Position(), "the flow of control around it is too irregular to follow")
	}
	if l.leaves {
		effect(l.For.Pos, "a jump may leave it early")
	}
	for _, e := range a.effects[l.span.firstEffect:l.span.endEffect] {
		o.Obstacles = append(o.Obstacles, &Obstacle{Kind: e.kind, Pos: e.stmt.Position(), Reason: e.what})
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
	t := &tester{Loop: l, question: question{Analysis: a, twinDepth: l.depth}, answers: map[string][]*Hazard{}}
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
			if other != n && (other.within(n) || n.within(other)) {
				t.conflicts(byNode[n], byNode[other])
			} else if may, certain := mayOverlap(n, other); may {
				t.alias(write, byNode[other][0], certain)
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
	return slices.DeleteFunc(slices.Clone(o.Obstacles), func(b *Obstacle) bool { return b.Write != nil && b.Write.Node.Named(hasClause) })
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

type tester struct {
	*Loop
	question
	answers map[string][]*Hazard
}

func (t *tester) block(kind ObstacleKind, write, other *Access, format string, args ...any) *Obstacle {
	o := &Obstacle{Kind: kind, Pos: write.Pos(), Write: write, Other: other, Reason: fmt.Sprintf(format, args...)}
	t.outcome.Obstacles = append(t.outcome.Obstacles, o)
	return o
}

func (t *tester) alias(write, other *Access, certain bool) {
	if certain {
		t.block(Conflict, write, other, "%s and %s share their storage", write.Name(), other.Name()).Hazards = []*Hazard{{}}
	} else {
		t.block(Alias, write, other, "%s and %s may be the same memory", write.Name(), other.Name())
	}
}

// IsScratch reports whether accesses, which are those of one array in order, set
// each element before they read it, and do read some.
func (a *Analysis) IsScratch(accesses []*Access) bool {
	return slices.ContainsFunc(accesses, func(access *Access) bool { return !access.Write }) && a.setsBeforeReading(accesses)
}

func (t *tester) testScalar(n *Node, write *Access, list []*Access) {
	exposed := slices.IndexFunc(list, func(a *Access) bool { return !a.Write && a.assigned < t.depth })
	switch operator := write.reduction; {
	case exposed < 0:
		t.makePrivate(n, write)
	case operator != "" && n.Parent == nil && !slices.ContainsFunc(list, func(a *Access) bool { return a.reduction != operator }):
		t.outcome.Reductions = append(t.outcome.Reductions, Reduction{n, operator})
	default:
		t.block(Carried, write, list[exposed], "%s is read at line %d with the value that an earlier iteration set at line %d",
			write.Name(), list[exposed].Pos().Line, write.Pos().Line)
	}
}

func (t *tester) makePrivate(n *Node, write *Access) {
	t.outcome.Private = append(t.outcome.Private, n)
	if reader := t.laterReader(n); reader != nil {
		t.block(LastValue, write, reader, "line %d uses what the last iteration leaves in %s", reader.Pos().Line, write.Name())
	} else if n.IsInput && n != t.index {
		t.block(LastValue, write, write, "the caller may use what the last iteration leaves in %s", write.Name())
	}
}

// laterReader returns a read outside the loop that may see what it stored in n, or nil.
func (t *tester) laterReader(n *Node) *Access {
	if reader := t.outlives[n]; reader != nil && (!n.versioned || !t.isRenewed(reader)) {
		return reader
	}
	for outer := t.Outer; outer != nil; outer = outer.Outer {
		for _, a := range t.analysis.Accesses[outer.span.firstAccess:t.span.firstAccess] {
			if a.Node == n && !a.Write && a.assigned < outer.depth {
				return a
			}
		}
	}
	return nil
}

// isRenewed reports whether every read of an array after the loop, from first on,
// is of elements that have been set again since.
func (t *tester) isRenewed(first *Access) bool {
	later := slices.DeleteFunc(slices.Clone(t.analysis.Accesses[t.span.endAccess:]), func(a *Access) bool { return a.Node != first.Node })
	return t.setsBeforeReading(later)
}

func (t *tester) testArray(n *Node, list []*Access) {
	before := len(t.outcome.Obstacles)
	t.conflicts(list, list)
	root := n.Root()
	if len(t.outcome.Obstacles) > before && !root.aliased && !root.IsInput && t.setsBeforeReading(list) {
		t.outcome.Obstacles = t.outcome.Obstacles[:before]
		t.makePrivate(n, firstWrite(list))
	} else if write := firstWrite(list); root.aliased && root.holder != nil && slices.ContainsFunc(root.holder.Tables,
		func(t *Table) bool { return t.Target == root && slices.Contains(t.Subscripts, Any) }) {
		t.block(Alias, write, write, "the pointers %s may lead to the same memory", write.Name())
	}
}

// setsBeforeReading reports whether an earlier write in list covers each read.
func (a *Analysis) setsBeforeReading(list []*Access) bool {
	for i, read := range list {
		if !read.Write && !slices.ContainsFunc(list[:i], func(write *Access) bool { return write.Write && a.covers(write, read) }) {
			return false
		}
	}
	return true
}

// covers reports whether write, with the loops that finish before read, has
// certainly stored the element that read loads.
func (a *Analysis) covers(write, read *Access) bool {
	if write.blurred || read.blurred || len(write.subs) != len(read.subs) {
		return false
	}
	var finished []*Loop
	known := len(write.facts)
	for l := write.loop; l != nil && !l.holds(read); l = l.Outer {
		if known != l.inside || l.Stride != 1 || l.leaves {
			return false
		}
		finished, known = append(finished, l), len(l.facts)
	}
	if commonPrefix(write.facts, read.facts) < known {
		return false
	}
	// The iteration that made the store is found by solving each subscript for its counter.
	needs := slices.Clone(write.facts[known:])
	for i, sub := range write.subs {
		if !sub.stride.Equal(read.subs[i].stride) {
			return false
		}
		needs = append(needs, equal(sub.offset(), read.subs[i].offset())...)
	}
	for _, l := range finished {
		x, value := l.counter.Atom, l.counter.first
		for _, p := range needs[len(write.facts)-known:] {
			if c, _ := coefficient(p, x); c == -1 {
				value = p.Add(x.Poly())
			}
		}
		for i, p := range needs {
			needs[i] = p.Substitute(x, value)
		}
	}
	return !slices.ContainsFunc(needs, func(p poly.Poly) bool { return len(a.hazards([]poly.Poly{Negate(p)}, read.facts)) > 0 })
}

// Fills reports whether each iteration certainly stores all of the array that write
// goes to, in the dimensions that whole selects, by that one statement.
func (l *Loop) Fills(write *Access, whole []bool) bool {
	a := l.analysis
	if len(write.subs) != len(whole) || !l.holds(write) {
		return false
	}
	read := &Access{subs: slices.Clone(write.subs), facts: slices.Clip(write.facts[:l.inside]), loop: l}
	for i, sub := range read.subs {
		if !whole[i] && a.depthOf(sub.value) > l.depth || whole[i] && !sub.bounded {
			return false
		} else if whole[i] {
			offset := a.newSymbol(counter).poly()
			read.subs[i].value, read.facts = sub.lower.Add(offset), append(read.facts, offset, above(sub.extent, offset))
		}
	}
	return a.covers(write, read)
}

func (l *Loop) holds(a *Access) bool {
	for inner := a.loop; inner != nil; inner = inner.Outer {
		if inner == l {
			return true
		}
	}
	return false
}

// conflicts reports the pairs of a write among writes and any of others that two iterations may share.
func (t *tester) conflicts(writes, others []*Access) {
	writes, others = distinct(writes), distinct(others)
	for _, write := range writes {
		for _, other := range others {
			if !write.Write {
				break
			}
			hazards := t.meetings(write, other)
			if len(hazards) == 0 {
				continue
			}
			reason := "one iteration may write at line %[2]d the element of %[1]s that another reads at line %[3]d"
			if other.Write {
				reason = "two iterations may write the same element of %[1]s, at lines %[2]d and %[3]d"
			}
			if other.Write && other.Pos().Line == write.Pos().Line {
				reason = "two iterations may write the same element of %[1]s at line %[3]d"
			}
			t.block(Conflict, write, other, reason, write.Name(), write.Pos().Line, other.Pos().Line).Hazards = hazards
		}
	}
}

// distinct drops the accesses that repeat another on the same line.
func distinct(list []*Access) (kept []*Access) {
	seen := map[string]bool{}
	for _, a := range list {
		if key := fmt.Sprint(a.Write, a.Pos().Line, a.key()); !seen[key] {
			seen[key], kept = true, append(kept, a)
		}
	}
	return kept
}

// key is equal for accesses to the same elements.
func (a *Access) key() string {
	if a.cachedKey == "" {
		parts := slices.Clone(a.facts)
		for _, sub := range a.subs {
			parts = append(parts, sub.offset(), sub.stride)
		}
		a.cachedKey = fmt.Sprint(a.blurred, len(a.subs), keyOf(parts...))
	}
	return a.cachedKey
}

// meetings returns the inputs on which two iterations may make a and b at one element.
func (t *tester) meetings(a, b *Access) []*Hazard {
	unknown := []*Hazard{{}}
	if a.blurred || b.blurred || a.Node == b.Node && len(a.subs) != len(b.subs) || len(t.answers) > maxPairs {
		return unknown
	}
	var differences []poly.Poly
	for i := range min(len(a.subs), len(b.subs)) {
		x, y := a.subs[i], b.subs[i]
		if !x.stride.Equal(y.stride) || len(a.subs) != len(b.subs) && !x.extent.Equal(y.extent) {
			return unknown
		}
		if t.depthOf(x.stride) >= t.depth || t.depthOf(x.lower) >= t.depth {
			break // the array is not the same one in each iteration
		}
		differences = append(differences, x.offset().Sub(t.twin(y.offset())))
	}
	own, twin := t.counter.poly(), t.twin(t.counter.poly())
	if slices.ContainsFunc(differences, own.Sub(twin).Equal) {
		return nil
	}
	key := a.key() + "|" + b.key()
	if known, ok := t.answers[key]; ok {
		return known
	}
	facts := slices.Clone(a.facts)
	for _, fact := range b.facts {
		facts = append(facts, t.twin(fact))
	}
	var found []*Hazard
	var fault []poly.Poly
	for _, d := range differences {
		fault = append(fault, t.separate(d, facts, &found)...)
	}
	gaps := []poly.Poly{one}
	if _, isConst := t.step.Value(); !isConst {
		gaps = []poly.Poly{t.step, t.step.Scale(-1)}
	}
	for _, gap := range gaps {
		for _, order := range []poly.Poly{own.Sub(twin), twin.Sub(own)} {
			found = append(found, t.ask(fault, slices.Concat(facts, []poly.Poly{atLeast(order, gap), above(gap, nil)}))...)
		}
	}
	t.answers[key] = found
	return found
}

// separate returns rows which say that d is 0. Where d is stride*q + r, as for
// i + n*j, they say that q and r are; found gets the inputs on which r can reach the stride.
func (t *tester) separate(d poly.Poly, facts []poly.Poly, found *[]*Hazard) []poly.Poly {
	x := t.productOf(d, func(s *Symbol) bool { return s.depth > 0 && s.Kind != defined || s.depth >= t.depth })
	if x == 0 {
		return equal(d, nil)
	}
	// The smallest stride comes first, since the others are multiples of it.
	var stride poly.Poly
	d.Has(func(x poly.Atom) bool {
		factor, _ := d.Split(x)
		if _, isConst := factor.Value(); !isConst && t.Symbol(x).depth >= t.depth && t.depthOf(factor) < t.depth && (stride == nil || degree(factor) < degree(stride)) {
			stride = factor
		}
		return false
	})
	if stride == nil {
		return equal(d, nil)
	}
	if stride[len(stride)-1].Coef < 0 {
		stride = stride.Scale(-1)
	}
	q, r := quotient(d, stride)
	if len(q) == 0 {
		return equal(d, nil)
	}
	*found = slices.Concat(*found, t.exceeds(atLeast(r, stride), facts), t.exceeds(atLeast(r.Scale(-1), stride), facts))
	return append(t.separate(q, facts, found), equal(r, nil)...)
}

func degree(p poly.Poly) (n int) {
	for _, t := range p {
		n = max(n, len(t.Atoms()))
	}
	return n
}

// quotient returns q and r such that p = divisor*q + r, dividing by the divisor's
// highest term for as long as that is exact.
func quotient(p, divisor poly.Poly) (q, r poly.Poly) {
	lead := divisor[len(divisor)-1]
	for _, t := range divisor {
		if len(t.Atoms()) > len(lead.Atoms()) {
			lead = t
		}
	}
	r = p
	for range maxTerms {
		part := r
		for _, x := range lead.Atoms() {
			part, _ = part.Split(x)
		}
		part = slices.DeleteFunc(part, func(t poly.Term) bool { return t.Coef%lead.Coef != 0 || len(t.Atoms()) == 0 })
		if len(part) == 0 {
			break
		}
		part = divided(part, lead.Coef)
		q, r = q.Add(part), r.Sub(part.Mul(divisor))
	}
	return q, r
}
