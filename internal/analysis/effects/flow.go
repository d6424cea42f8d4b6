package effects

import (
	"slices"

	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A Flow is the control flow of a list of statements. Returns, and jumps that leave
// the list, go to its Exit.
type Flow struct {
	Entry, Exit *Node
	after       map[ir.Stmt]*Node
	labels      map[*ir.Label]*Node
}

// A Node is one step of a Flow.
type Node struct {
	Stmt ir.Stmt // without those nested in it; nil where paths only meet
	Next []*Node
	// Branches says that a condition other than a trip count chooses among Next.
	// For a loop, the first of Next is its body.
	Branches bool
	context
}

// A context is what lies around a Node.
type context struct {
	private []ir.Item // what the clauses give copies that start unset
	inIf    bool
}

// FlowOf returns the control flow of body.
func FlowOf(body []ir.Stmt) *Flow {
	g := &Flow{Exit: &Node{}, after: map[ir.Stmt]*Node{}, labels: map[*ir.Label]*Node{}}
	ir.Walk(body, func(s ir.Stmt) bool {
		if label, ok := s.(*ir.Label); ok {
			g.labels[label] = &Node{}
		}
		return true
	})
	g.Entry = g.block(body, g.Exit, context{})
	return g
}

// After returns where control goes when a loop, a directive or a call has ended.
func (g *Flow) After(s ir.Stmt) *Node { return g.after[s] }

func (g *Flow) block(body []ir.Stmt, next *Node, around context) *Node {
	for _, s := range slices.Backward(body) {
		next = g.statement(s, next, around)
	}
	return next
}

func (g *Flow) statement(s ir.Stmt, next *Node, around context) *Node {
	n := &Node{Stmt: s, Next: []*Node{next}, context: around}
	switch s := s.(type) {
	case *ir.If:
		around.inIf = true
		n.Next = []*Node{g.block(s.Then, next, around), g.block(s.Else, next, around)}
		n.Branches = true
		if value, isConst := ir.IntValue(s.Cond); isConst && value != 0 {
			n.Next[1] = n.Next[0]
		} else if isConst {
			n.Next[0] = n.Next[1]
		}
	case *ir.For:
		g.after[s] = next
		again := &Node{}
		again.Next = []*Node{g.block(s.Body, again, around), next}
		n.Next = again.Next
		if trips, isConst := ir.IntValue(ir.Trips(s.Lo, s.Hi, s.Step)); isConst && trips > 0 {
			n.Next = again.Next[:1]
		}
	case *ir.Loop:
		n.Next = []*Node{g.block(s.Body, n, around)}
	case *ir.Directive:
		around.private = slices.Concat(around.private, unsetItems(s))
		g.after[s] = next
		n.Next = []*Node{g.block(s.Body, next, around)}
	case *ir.Call:
		g.after[s] = next
	case *ir.Label:
		n = g.labels[s]
		n.Next = []*Node{next}
	case *ir.Return:
		n.Next = []*Node{g.Exit}
	case *ir.Goto, *ir.Switch:
		n.Next = nil
		for _, to := range ir.Targets(s) {
			n.Next = append(n.Next, g.labelled(to))
		}
		n.Branches = len(n.Next) > 1
	}
	return n
}

func (g *Flow) labelled(label *ir.Label) *Node {
	if n := g.labels[label]; n != nil {
		return n
	}
	return g.Exit
}

func unsetItems(d *ir.Directive) (items []ir.Item) {
	for _, clause := range d.Clauses {
		if clause.Kind == directive.Private || clause.Kind == directive.Local {
			items = append(items, clause.Items...)
		}
	}
	return slices.DeleteFunc(items, func(item ir.Item) bool { return item.Var == nil })
}

// Search visits once each Node that can be reached from starts, in no set order.
// visit returns the Nodes to go on to.
func Search(starts []*Node, visit func(*Node) []*Node) {
	seen := map[*Node]bool{}
	work := slices.Clone(starts)
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if !seen[n] {
			seen[n] = true
			work = append(work, visit(n)...)
		}
	}
}
