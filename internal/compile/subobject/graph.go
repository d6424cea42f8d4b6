package subobject

import (
	"iter"
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/compile/exe"
	"swsim/internal/ir"
)

// A node is a pointer in a register.
type node struct {
	sources []edge
	// reach is the most bytes from it that are used through it or its copies, and isStored whether any is written.
	reach    int64
	isStored bool
	// What it may hold, where that matters.
	bounded, bytes, readOnly bool
	// moved says that it may have been advanced, so that even a plain dereference may be outside.
	moved bool
}

func (n *node) isConfined() bool { return n != nil && (n.bounded || n.readOnly) }

// An edge is a pointer expression, as far as it comes from another pointer or an origin.
type edge struct {
	from   *ir.Var
	origin *origin
	moves  bool
}

// A graph is the flow of pointers through the registers of a program.
type graph struct {
	funcs map[string]*ir.Func // those that may get hidden arguments
	nodes map[*ir.Var]*node
	order []*node
	// The nodes of each function and of the parameters that it passes to, and whether it has a marked address.
	mentions map[*ir.Func][]*node
	marked   map[*ir.Func]bool
}

func newGraph(prog *ir.Program) *graph {
	g := &graph{funcs: directlyCalled(prog), nodes: map[*ir.Var]*node{}, mentions: map[*ir.Func][]*node{}, marked: map[*ir.Func]bool{}}
	for _, f := range prog.Funcs {
		g.addNodes(f)
	}
	for _, f := range prog.Funcs {
		g.addEdges(f)
	}
	return g
}

// directlyCalled returns the functions whose every call is known.
func directlyCalled(prog *ir.Program) map[string]*ir.Func {
	funcs := map[string]*ir.Func{}
	for _, f := range prog.Funcs {
		if !f.Variadic && !f.Library && f.Name != "main" {
			funcs[f.Name] = f
		}
	}
	for _, global := range prog.Globals {
		for _, r := range global.Relocs {
			delete(funcs, r.Func)
		}
	}
	for _, f := range prog.Funcs {
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			if call, ok := s.(*ir.Call); ok && call.Func == abi.Launch {
				return true
			}
			for _, operand := range ir.Operands(s) {
				ir.Inspect(operand, func(e ir.Expr) bool {
					if address, ok := e.(*ir.FuncAddr); ok {
						delete(funcs, address.Name)
					}
					return true
				})
			}
			return true
		})
	}
	return funcs
}

// launchArgs is the number of arguments of abi.Launch before those of its kernel.
const launchArgs = 5

// callee returns the function that a call may pass hidden arguments to, or nil, and the arguments for its parameters.
func (g *graph) callee(call *ir.Call) (*ir.Func, []ir.Expr) {
	name, args := call.Func, call.Args
	if name == abi.Launch && len(args) >= launchArgs {
		if kernel, ok := args[1].(*ir.FuncAddr); ok {
			name, args = kernel.Name, args[launchArgs:]
		}
	}
	return g.funcs[name], args
}

func (g *graph) addNodes(f *ir.Func) {
	inMemory := map[*ir.Var]bool{}
	ir.BodyRefs(f.Body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if r.Var != nil && (use == ir.Address || r.WholeScalar() == nil) {
			inMemory[r.Var] = true
		}
		if r.Confined {
			g.marked[f] = true
		}
	})
	for _, v := range slices.Concat(f.Params, f.Vars) {
		isPointer := v.Storage == ir.Auto && v.Type.Scalar() == ir.Ptr && len(v.Dims) == 0
		if isPointer && !inMemory[v] && !v.Volatile && !f.Library && g.nodes[v] == nil {
			n := new(node)
			g.nodes[v] = n
			g.order = append(g.order, n)
			g.mentions[f] = append(g.mentions[f], n)
		}
	}
}

// trace returns where a pointer expression of f comes from.
func (g *graph) trace(f *ir.Func, e ir.Expr, isPassed bool) (from edge) {
	switch e := e.(type) {
	case *ir.Binary:
		from = g.trace(f, e.X, isPassed)
		from.moves = true
	case *ir.Addr:
		if o, found := originOf(f, e.Ref, isPassed); found {
			return edge{origin: &o}
		}
		if base := e.Ref.Base(); base != nil {
			from = g.trace(f, base, false)
			from.moves = from.moves || e.Ref.Offset != 0 || len(e.Ref.Index) > 0
		}
	case *ir.Load:
		if v := ir.VarOf(e); g.nodes[v] != nil {
			from.from = v
		}
	}
	return from
}

// traceAssigned is trace for the value of an assignment. A step back to a structure leaves the member behind.
func (g *graph) traceAssigned(f *ir.Func, s *ir.Assign) edge {
	if sum, ok := s.Value.(*ir.Binary); ok && s.Dst.Var.Type.Elem != nil && s.Dst.Var.Type.Elem.Kind == ir.Struct {
		if step, _ := ir.IntValue(sum.Y); step < 0 {
			return edge{}
		}
	}
	return g.trace(f, s.Value, false)
}

func (g *graph) addEdges(f *ir.Func) {
	limits := map[*ir.Var]int64{}
	var walk func(body []ir.Stmt)
	walk = func(body []ir.Stmt) {
		for _, s := range body {
			g.addStatement(f, s, limits)
			loop, _ := s.(*ir.For)
			if last, found := lastIndex(loop); found {
				limits[loop.Var] = last
			}
			for _, block := range ir.Blocks(s) {
				walk(*block)
			}
			if loop != nil {
				delete(limits, loop.Var)
			}
		}
	}
	walk(f.Body)
}

// lastIndex returns the largest index of a loop with constant bounds that are not negative.
func lastIndex(loop *ir.For) (last int64, found bool) {
	if loop == nil {
		return 0, false
	}
	lo, hasLo := ir.IntValue(loop.Lo)
	hi, hasHi := ir.IntValue(loop.Hi)
	return max(lo, hi), hasLo && hasHi && min(lo, hi) >= 0
}

func (g *graph) addStatement(f *ir.Func, s ir.Stmt, limits map[*ir.Var]int64) {
	switch s := s.(type) {
	case *ir.Assign:
		if n := g.nodes[s.Dst.WholeScalar()]; n != nil {
			n.sources = append(n.sources, g.traceAssigned(f, s))
		}
	case *ir.Call:
		callee, args := g.callee(s)
		for i := 0; callee != nil && i < min(len(args), len(callee.Params)); i++ {
			if n := g.nodes[callee.Params[i]]; n != nil {
				n.sources = append(n.sources, g.trace(f, args[i], true))
				g.mentions[f] = append(g.mentions[f], n)
			}
		}
	}
	ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) {
		if use == ir.Address || r.Base() == nil {
			return
		}
		through := g.trace(f, r.Base(), false)
		n := g.nodes[through.from]
		if n == nil {
			return
		}
		n.isStored = n.isStored || use == ir.Write
		n.reach = max(n.reach, r.Offset+largestOffset(r.Index, limits)+ir.AccessSize(s, r))
		if through.moves {
			n.reach = unbounded
		}
	})
}

// solve passes what is used back to where the pointers come from, and then what they hold forward.
func (g *graph) solve() {
	g.untilSettled(slices.Backward(g.order), func(n *node, e edge) bool {
		source := g.nodes[e.from]
		if source == nil {
			return false
		}
		reach := n.reach
		if e.moves && reach > 0 {
			reach = unbounded
		}
		changes := reach > source.reach || n.isStored && !source.isStored
		source.reach = max(source.reach, reach)
		source.isStored = source.isStored || n.isStored
		return changes
	})
	g.untilSettled(slices.All(g.order), func(n *node, e edge) bool {
		before := [...]bool{n.bounded, n.bytes, n.readOnly, n.moved}
		held := g.heldBy(e, n.reach)
		n.bounded = n.bounded || held.bounded && n.reach > 0
		n.bytes = n.bytes || held.bytes
		n.readOnly = n.readOnly || held.readOnly && n.isStored
		n.moved = n.moved || held.moved || e.moves
		return before != [...]bool{n.bounded, n.bytes, n.readOnly, n.moved}
	})
}

// heldBy returns what comes along an edge, to a pointer through which so many bytes are used.
func (g *graph) heldBy(e edge, reach int64) node {
	switch o := e.origin; {
	case o != nil && o.Kind.IsReadOnly():
		return node{readOnly: true}
	case o != nil:
		return node{bounded: e.moves || reach > o.room, bytes: o.holdsBytes, moved: o.Kind == exe.Piece}
	case e.from != nil:
		return *g.nodes[e.from]
	}
	return node{}
}

func (g *graph) untilSettled(nodes iter.Seq2[int, *node], visit func(*node, edge) (changes bool)) {
	for changed := true; changed; {
		changed = false
		for _, n := range nodes {
			for _, e := range n.sources {
				changed = visit(n, e) || changed
			}
		}
	}
}

// concerns reports whether a function must be rewritten.
func (g *graph) concerns(f *ir.Func) bool {
	return g.marked[f] || slices.ContainsFunc(g.mentions[f], (*node).isConfined)
}
