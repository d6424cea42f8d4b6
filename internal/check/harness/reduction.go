package harness

import (
	"slices"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/loops"
	"swsim/internal/ir"
)

// reductionOf returns the operator of a reduction clause that removes an obstacle, or "".
func (r *Routine) reductionOf(loop *depend.Loop, o *depend.Obstacle) string {
	if o.Kind == depend.Carried && o.Write.Node.Parent == nil && o.Write.Node.Var != nil {
		return r.calledReduction(loop.For.Body, o.Write.Node.Var)
	}
	return arrayReduction(loop, o)
}

// maxReduced is the most bytes of an array that each CPE is given a partial result of.
const maxReduced = 8 << 10

// arrayReduction returns the operator with which a loop only accumulates into the small array of a Conflict, or "".
func arrayReduction(loop *depend.Loop, o *depend.Obstacle) string {
	if o.Kind != depend.Conflict {
		return ""
	}
	node := o.Write.Node
	if node.Parent != nil || node.Var == nil || len(node.Var.Dims) == 0 || node.IsAliased() || o.Other.Node != node {
		return ""
	}
	size, isConst := node.Var.ConstSize()
	isOtherUse := func(a *depend.Access) bool {
		return a.Node == node && (a.Operator() != o.Write.Operator() || a.Stmt != a.Origin)
	}
	if !isConst || size > maxReduced || slices.ContainsFunc(loop.Accesses(), isOtherUse) {
		return ""
	}
	return o.Write.Operator()
}

// calledReduction returns "max" or "min" if body uses x only as in x = larger(x, y), where that is a function of the program's.
func (r *Routine) calledReduction(body []ir.Stmt, x *ir.Var) string {
	var operators []string
	var visit func(block []ir.Stmt)
	visit = func(block []ir.Stmt) {
		for i, s := range block {
			for _, inner := range ir.Blocks(s) {
				visit(*inner)
			}
			if call, isCall := s.(*ir.Call); isCall && i+1 < len(block) && updates(call, block[i+1], x) {
				operators = append(operators, r.extremumOf(call.Func, x.Type))
			}
		}
	}
	visit(body)
	if 2*len(operators) != loops.Mentions(body)[x] || len(slices.Compact(operators)) != 1 {
		return ""
	}
	return operators[0]
}

// updates reports whether a call takes x as one of two arguments, and next stores its result there.
func updates(call *ir.Call, next ir.Stmt, x *ir.Var) bool {
	store, isAssignment := next.(*ir.Assign)
	if !isAssignment || len(call.Args) != 2 || len(call.Results) != 1 || store.Dst.WholeScalar() != x || ir.VarOf(store.Value) != call.Results[0] {
		return false
	}
	return slices.ContainsFunc(call.Args, func(arg ir.Expr) bool {
		address, isAddress := arg.(*ir.Addr)
		return ir.VarOf(arg) == x || isAddress && address.Ref.Var == x
	})
}

// extremumOf returns "max" or "min" for a function that gives that of its two arguments, and does nothing else.
// Such a function only compares and copies them, so three pairs show all that it can do.
func (r *Routine) extremumOf(name string, of *ir.Type) string {
	i := slices.IndexFunc(r.linked.Funcs, func(f *ir.Func) bool { return f.Name == name })
	if i < 0 {
		return ""
	}
	var results [3]int64
	for n, pair := range [][2]int64{{1, 2}, {2, 1}, {1, 1}} {
		c := &chooser{values: map[*ir.Var]int64{}, of: of.Scalar()}
		results[n] = c.call(r.linked.Funcs[i], pair)
	}
	return map[[3]int64]string{{2, 2, 1}: "max", {1, 1, 1}: "min"}[results]
}

// A chooser runs code that only compares and copies positive numbers. Any other code gives 0.
type chooser struct {
	values map[*ir.Var]int64
	of     ir.Scalar
	result int64
}

func (c *chooser) call(f *ir.Func, arguments [2]int64) int64 {
	for i, param := range f.Params[:min(len(f.Params), len(arguments))] {
		c.values[param] = arguments[i]
	}
	for _, v := range f.Vars {
		if v.Storage == ir.Based && v.Role == ir.Argument {
			c.values[v] = c.values[ir.VarOf(v.Addr)]
		}
	}
	flow := effects.FlowOf(f.Body)
	visited := map[*effects.Node]bool{}
	for n := flow.Entry; n != nil && n != flow.Exit && !visited[n]; n = c.step(n) {
		visited[n] = true
	}
	return c.result
}

// step returns the node that follows, or nil if it cannot tell.
func (c *chooser) step(n *effects.Node) *effects.Node {
	switch s := n.Stmt.(type) {
	case nil, *ir.Goto, *ir.Unset:
		return n.Next[0]
	case *ir.Assign:
		if v := s.Dst.WholeScalar(); v != nil && v.Storage == ir.Auto {
			c.values[v] = c.value(s.Value)
			return n.Next[0]
		}
	case *ir.If:
		if holds, isKnown := c.test(s.Cond); isKnown && holds {
			return n.Next[0]
		} else if isKnown {
			return n.Next[1]
		}
	case *ir.Return:
		if len(s.Values) == 1 {
			c.result = c.value(s.Values[0])
		}
	}
	return nil
}

func (c *chooser) value(e ir.Expr) int64 {
	if e.Type() != c.of {
		return 0
	}
	if choice, isChoice := e.(*ir.Cond); isChoice {
		if holds, isKnown := c.test(choice.If); isKnown && holds {
			return c.value(choice.Then)
		} else if isKnown {
			return c.value(choice.Else)
		}
	}
	return c.values[ir.VarOf(e)]
}

func (c *chooser) test(e ir.Expr) (holds, isKnown bool) {
	comparison, isBinary := e.(*ir.Binary)
	if !isBinary || comparison.Op < ir.Lt || comparison.Op > ir.Ge {
		return false, false
	}
	x, y := c.value(comparison.X), c.value(comparison.Y)
	outcome, _ := ir.IntValue(ir.Bin(comparison.Op, ir.Int64(x), ir.Int64(y)))
	return outcome != 0, x > 0 && y > 0
}
