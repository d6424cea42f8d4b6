package acc

import (
	"iter"
	"slices"

	"swsim/internal/ir"
)

// An access is one use of a place by a statement. Where the address goes to a
// callee, it says what the callee does with it.
type access struct {
	stmt   ir.Stmt
	ref    *ir.Ref
	size   int64 // bytes from ref.Offset; 0 if unknown
	reads  bool
	writes bool
	kills  bool // it always writes all its bytes
	vague  bool // it may read and may write, for all we know
	passed bool // the address is an argument of a call
	roams  bool // it may reach past the one element that ref names
}

func (a *access) mayWrite() bool { return a.writes || a.vague }

func (a *access) covers(offset int64) bool {
	return a.size == 0 || len(a.ref.Index) > 0 || offset >= a.ref.Offset && offset < a.ref.Offset+a.size
}

// accessesOf lists the accesses of s itself, reads before writes.
func (l *lowerer) accessesOf(s ir.Stmt) []*access {
	if known, ok := l.accesses[s]; ok {
		return known
	}
	var list, passed []*access
	ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) {
		a := &access{stmt: s, ref: r, size: r.Scalar.Size(), reads: use == ir.Read, writes: use == ir.Write}
		switch {
		case use == ir.Address:
			l.describeAddress(a)
			passed = append(passed, a)
			return
		case r.Scalar == ir.Void:
			a.size, _ = ir.IntValue(blockSize(s))
			a.roams = a.size == 0 || r.Var != nil && a.size > r.Var.Type.Size
		}
		// A string of varying length is assigned in pieces, which together cover it.
		a.kills = a.writes && (len(r.Index) == 0 && a.size > 0 || r.Var != nil && r.Var.Type.Kind == ir.Character)
		list = append(list, a)
	})
	firstWrite := slices.IndexFunc(list, func(a *access) bool { return a.writes })
	if firstWrite < 0 {
		firstWrite = len(list)
	}
	list = slices.Insert(list, firstWrite, passed...)
	l.accesses[s] = list
	return list
}

// blockSize returns the bytes that a Copy or Fill moves, or nil.
func blockSize(s ir.Stmt) ir.Expr {
	switch s := s.(type) {
	case *ir.Copy:
		return s.Size
	case *ir.Fill:
		return s.Size
	}
	return nil
}

func (l *lowerer) accessesIn(body []ir.Stmt) []*access {
	var list []*access
	ir.Walk(body, func(s ir.Stmt) bool {
		list = append(list, l.accessesOf(s)...)
		return true
	})
	return list
}

// A flowNode is one step of a control-flow graph.
type flowNode struct {
	accesses []*access
	next     []*flowNode
	visit    int  // the last search that reached it
	branches bool // what follows depends on a condition other than a trip count
}

// A flowGraph is the control flow of a statement list. Jumps that leave the
// list, and returns, go to its exit.
type flowGraph struct {
	entry, exit *flowNode
	nodes       []*flowNode
	after       map[ir.Stmt]*flowNode // where each directive continues
	labels      map[*ir.Label]*flowNode
	searches    int
	accessesOf  func(ir.Stmt) []*access
}

func (l *lowerer) flowOf(body []ir.Stmt) *flowGraph {
	g := &flowGraph{exit: &flowNode{}, after: map[ir.Stmt]*flowNode{}, labels: map[*ir.Label]*flowNode{}, accessesOf: l.accessesOf}
	for label := range labelsIn(body) {
		g.labels[label] = &flowNode{}
	}
	g.entry = g.block(body, g.exit)
	return g
}

func (l *lowerer) flowOfFunc(f *ir.Func) *flowGraph {
	if l.flows[f] == nil {
		l.flows[f] = l.flowOf(f.Body)
	}
	return l.flows[f]
}

func labelsIn(body []ir.Stmt) map[*ir.Label]bool {
	labels := map[*ir.Label]bool{}
	ir.Walk(body, func(s ir.Stmt) bool {
		if label, ok := s.(*ir.Label); ok {
			labels[label] = true
		}
		return true
	})
	return labels
}

// jumpOut returns a statement that leaves body other than by its end, or nil.
func jumpOut(body []ir.Stmt) (jump ir.Stmt) {
	inside := labelsIn(body)
	ir.Walk(body, func(s ir.Stmt) bool {
		_, returns := s.(*ir.Return)
		if jump == nil && (returns || slices.ContainsFunc(ir.Targets(s), func(to *ir.Label) bool { return !inside[to] })) {
			jump = s
		}
		return jump == nil
	})
	return jump
}

func (g *flowGraph) block(body []ir.Stmt, next *flowNode) *flowNode {
	for _, s := range slices.Backward(body) {
		next = g.stmt(s, next)
	}
	return next
}

func (g *flowGraph) stmt(s ir.Stmt, next *flowNode) *flowNode {
	n := &flowNode{accesses: g.accessesOf(s), next: []*flowNode{next}}
	switch s := s.(type) {
	case *ir.If:
		n.next, n.branches = []*flowNode{g.block(s.Then, next), g.block(s.Else, next)}, true
	case *ir.For:
		again := &flowNode{}
		again.next = []*flowNode{g.block(s.Body, again), next}
		n.next, g.nodes = again.next, append(g.nodes, again)
		if trips, isConst := ir.IntValue(ir.Trips(s.Lo, s.Hi, s.Step)); isConst && trips > 0 {
			n.next = again.next[:1]
		}
	case *ir.Loop:
		n.next = []*flowNode{g.block(s.Body, n)}
	case *ir.Directive:
		g.after[s] = next
		n.next = []*flowNode{g.block(s.Body, next)}
	case *ir.Label:
		n = g.labels[s]
		n.next = []*flowNode{next}
	case *ir.Return:
		n.next = []*flowNode{g.exit}
	case *ir.Goto, *ir.Switch:
		n.next = nil
		for _, to := range ir.Targets(s) {
			target := g.labels[to]
			if target == nil {
				target = g.exit
			}
			n.next = append(n.next, target)
		}
		n.branches = len(n.next) > 1
	}
	g.nodes = append(g.nodes, n)
	return n
}

// An exposure tells where the value that a byte has at some point is used.
type exposure struct {
	reads   []*access // may see the value
	vague   []*access // its address goes where we cannot follow
	escapes bool      // the value may last until the exit
}

// expose follows the byte at offset of the place that selects picks, from start
// until it is overwritten. If straight is set it stops at conditions too.
func (g *flowGraph) expose(start *flowNode, selects func(*ir.Ref) bool, offset int64, straight bool) (e exposure) {
	for a := range g.exposed(start, selects, offset, straight) {
		e.escapes = e.escapes || a == nil
		if a != nil && a.reads {
			e.reads = append(e.reads, a)
		}
		if a != nil && a.vague {
			e.vague = append(e.vague, a)
		}
	}
	return e
}

// exposed yields what expose gathers, as it finds it: nil stands for the exit.
func (g *flowGraph) exposed(start *flowNode, selects func(*ir.Ref) bool, offset int64, straight bool) iter.Seq[*access] {
	return func(yield func(*access) bool) {
		g.searches++
		start.visit = g.searches
		work := []*flowNode{start}
	nodes:
		for len(work) > 0 {
			n := work[len(work)-1]
			if work = work[:len(work)-1]; n == g.exit && !yield(nil) {
				return
			}
			for _, a := range n.accesses {
				if !selects(a.ref) || !a.covers(offset) {
					continue
				}
				if (a.reads || a.vague) && !yield(a) {
					return
				}
				if a.kills || straight && a.mayWrite() {
					continue nodes
				}
			}
			for _, next := range n.next {
				if next.visit != g.searches && !(straight && n.branches) {
					next.visit = g.searches
					work = append(work, next)
				}
			}
		}
	}
}

func refsTo(v *ir.Var) func(*ir.Ref) bool { return func(r *ir.Ref) bool { return r.Var == v } }

// guardedRefs visits the places that s itself uses, each with the condition
// under which it is evaluated, or nil for always.
func guardedRefs(s ir.Stmt, visit func(r *ir.Ref, use ir.Use, guard ir.Expr)) {
	var expr func(e, guard ir.Expr)
	place := func(r *ir.Ref, use ir.Use, guard ir.Expr) {
		r.Exprs(func(e ir.Expr) { expr(e, guard) })
		visit(r, use, guard)
	}
	expr = func(e, guard ir.Expr) {
		ir.Inspect(e, func(e ir.Expr) bool {
			switch e := e.(type) {
			case *ir.Load:
				place(e.Ref, ir.Read, guard)
			case *ir.Addr:
				place(e.Ref, ir.Address, guard)
			case *ir.Cond:
				expr(e.If, guard)
				expr(e.Then, both(guard, e.If))
				expr(e.Else, both(guard, not(e.If)))
			default:
				return true
			}
			return false
		})
	}
	for _, e := range ir.Operands(s) {
		expr(e, nil)
	}
	switch s := s.(type) {
	case *ir.Assign:
		place(s.Dst, ir.Write, nil)
	case *ir.Copy:
		place(s.Src, ir.Read, nil)
		place(s.Dst, ir.Write, nil)
	case *ir.Fill:
		place(s.Dst, ir.Write, nil)
	}
}
