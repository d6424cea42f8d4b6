package depend

import (
	"fmt"
	"strings"

	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

func (w *walker) call(c *ir.Call) {
	if c.Func == catalog.ShapeCheck {
		w.noteConformance(c)
		return
	}
	if checked := catalog.CheckedSubscripts(c); checked != nil {
		w.noteSubscripts(checked)
		return
	}
	w.noteElements(c)
	args := make([]poly.Poly, len(c.Args))
	for i, e := range c.Args {
		args[i] = w.value(e)
	}
	var callee *ir.Func
	if c.Target != nil {
		w.value(c.Target)
	} else {
		callee = w.Effects.Callee(w.frame.fn, c.Func)
	}
	var results []poly.Poly
	if callee != nil && w.canFollow(callee) && len(args) == len(callee.Params) {
		results = w.follow(callee, args)
	} else {
		results = w.callOpaque(c, args, callee)
	}
	w.stmt = c
	if w.state == nil {
		return
	}
	for i, v := range c.Results {
		value := w.anything(true)
		if i < len(results) {
			value = results[i]
		}
		w.store(ir.VarRef(v, c.Pos), v.Type.Size, value)
	}
}

// noteElements takes in the checks of the array elements that a call passes as scalars.
func (w *walker) noteElements(c *ir.Call) {
	callee := func(name string) *ir.Func { return w.Effects.Callee(w.frame.fn, name) }
	for i := range c.Args {
		if element := w.frame.fn.PassedElement(c, i, callee); element != nil {
			w.noteSubscripts(element.Subscripts())
		}
	}
}

// noteSubscripts records the limits of subscripts that lead to no storage, as a read of a node of their own.
func (w *walker) noteSubscripts(r *ir.Ref) {
	located, limits := w.locate(r, 0, false)
	node := w.newNode(&Node{Name: r.Name(), Type: ir.TypeOf(ir.Void)})
	w.record(r, place{node: node, subs: located.subs}, limits, false)
}

func (w *walker) canFollow(callee *ir.Func) bool {
	depth := 0
	for f := w.frame; f != nil; f = f.caller {
		depth++
		if f.fn == callee {
			return false
		}
	}
	return depth <= maxCallDepth && w.steps < maxInlined && !loops.EntersBlocks(callee.Body)
}

func (w *walker) follow(callee *ir.Func, args []poly.Poly) (results []poly.Poly) {
	facts := w.facts
	w.enter(callee)
	for i, param := range callee.Params {
		w.bindings.set(w.nodeOf(param), binding{value: args[i], assigned: w.depth})
	}
	for _, s := range callee.Results {
		w.frame.results = append(w.frame.results, w.newNode(&Node{Type: ir.TypeOf(s)}))
	}
	w.block(callee.Body)
	for _, s := range w.frame.returns {
		w.state = w.merge(w.state, s)
	}
	frame := w.frame
	w.frame = frame.caller
	if w.state == nil {
		return nil
	}
	for _, n := range frame.results {
		if b, bound := w.bindings.lookup(n); bound {
			results = append(results, b.value)
		}
		w.bindings.remove(n)
	}
	w.bindings.removeIf(func(n *Node) bool { return n.Var != nil && frame.locals[n.Var] == n.Root() })
	w.facts = facts
	return results
}

// callOpaque allows for a call that is not followed. callee is nil if the program has none.
func (w *walker) callOpaque(c *ir.Call, args []poly.Poly, callee *ir.Func) []poly.Poly {
	var function catalog.Function
	if callee == nil {
		function = catalog.Lookup(c.Func)
	}
	switch function.Kind {
	case catalog.Allocates:
		w.noteEffect("it allocates memory")
		size := args[0]
		if function.Has(catalog.CountsElements) {
			size = size.Mul(args[1])
		}
		return []poly.Poly{w.newBlock(nil, size)}
	case catalog.Stops:
		w.noteEffect("it may stop the program")
	case catalog.Prints, catalog.Transfers:
		w.noteEffect("it does input or output, which has an order")
	case catalog.Ordered, catalog.Frees:
		w.noteEffect(fmt.Sprintf("line %d calls the run-time library, whose calls have an order", c.Pos.Line))
	case catalog.Unknown:
		w.noteGap(unknownCall(c, callee))
	}
	if function.Ends() {
		w.state = nil
		return nil
	}
	for i, arg := range args {
		if c.Args[i].Type() == ir.Ptr && len(arg) > 0 {
			w.handOver(c, arg, effects.RuntimeUse(function, i, w.Effects.IsInput(c)))
		}
	}
	if function.Kind == catalog.Frees && len(args) > 0 {
		if block := w.pointee(args[0], nil).node; block != w.lost {
			w.free(block.Root())
		}
	}
	if callee != nil || w.Effects.IsUnknown(w.frame.fn, c) { // the runtime touches only its arguments
		w.clobberWorld()
	}
	return nil
}

func unknownCall(c *ir.Call, callee *ir.Func) string {
	switch {
	case c.Target != nil:
		return "it calls a procedure through a pointer"
	case callee != nil:
		return "it calls " + callee.Display + ", which the analysis cannot follow"
	}
	return "it calls " + strings.Trim(c.Func, "_") + ", whose effects are not known"
}

// handOver records what a call that is not followed does to all of the array that an argument points into.
func (w *walker) handOver(c *ir.Call, arg poly.Poly, use effects.Use) {
	p := w.pointee(arg, nil)
	p.blurred, p.bytes.adrift = true, true
	if use.Reads || use.Vague {
		w.record(&ir.Ref{Pos: c.Pos}, p, nil, false)
	}
	if use.Writes || use.Vague {
		w.record(&ir.Ref{Pos: c.Pos}, p, nil, true)
		w.change(p, w.anything(true), false)
	}
}
