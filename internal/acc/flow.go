package acc

import (
	"slices"

	"swsim/internal/analysis/effects"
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
			a.size = ir.AccessSize(s, r)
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

func (l *lowerer) accessesIn(body []ir.Stmt) []*access {
	var list []*access
	ir.Walk(body, func(s ir.Stmt) bool {
		list = append(list, l.accessesOf(s)...)
		return true
	})
	return list
}

// exposedReads returns the reads in flow that may see the value which a byte of v has
// at its entry. If straight is set, they run whenever the loops around them do.
func (l *lowerer) exposedReads(flow *effects.Flow, v *ir.Var, offset int64, straight bool) (reads []*access) {
	effects.Search([]*effects.Node{flow.Entry}, func(n *effects.Node) []*effects.Node {
		for _, a := range l.accessesOf(n.Stmt) {
			if a.ref.Var != v || !a.covers(offset) {
				continue
			}
			if a.reads && !a.ref.Incidental {
				reads = append(reads, a)
			}
			if a.kills || straight && a.mayWrite() {
				return nil
			}
		}
		_, isLoop := n.Stmt.(*ir.For)
		switch {
		case straight && n.Branches:
			return nil
		case straight && isLoop:
			return n.Next[:1]
		}
		return n.Next
	})
	return reads
}
