package acc

import (
	"slices"

	"swsim/internal/ir"
)

// A liveness says where in a flowGraph the value of a variable may still be read.
// It searches backwards from the reads, once for each byte that is asked about, so a
// routine with many regions is not searched again from each.
type liveness struct {
	previous map[*flowNode][]*flowNode
	users    map[*ir.Var][]*flowNode
	live     map[varByte]map[*flowNode]bool
}

type varByte struct {
	v      *ir.Var
	offset int64
}

func livenessOf(g *flowGraph) *liveness {
	l := &liveness{previous: map[*flowNode][]*flowNode{}, users: map[*ir.Var][]*flowNode{}, live: map[varByte]map[*flowNode]bool{}}
	for _, n := range g.nodes {
		for _, next := range n.next {
			l.previous[next] = append(l.previous[next], n)
		}
		for _, a := range n.accesses {
			l.users[a.ref.Var] = append(l.users[a.ref.Var], n)
		}
	}
	return l
}

// isLive reports whether the value that b has before start may be read.
func (l *liveness) isLive(b varByte, start *flowNode) bool {
	if l.live[b] == nil {
		live := map[*flowNode]bool{}
		work := slices.DeleteFunc(slices.Clone(l.users[b.v]), func(n *flowNode) bool { return b.firstUse(n) == nil })
		for len(work) > 0 {
			n := work[len(work)-1]
			work = work[:len(work)-1]
			if first := b.firstUse(n); !live[n] && (first == nil || first.reads || first.vague) {
				live[n], work = true, append(work, l.previous[n]...)
			}
		}
		l.live[b] = live
	}
	return l.live[b][start]
}

// firstUse returns the first access of n that may read b or surely overwrites it, or nil.
func (b varByte) firstUse(n *flowNode) *access {
	for _, a := range n.accesses {
		if a.ref.Var == b.v && a.covers(b.offset) && (a.reads || a.vague || a.kills) {
			return a
		}
	}
	return nil
}
