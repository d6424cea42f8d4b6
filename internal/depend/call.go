package depend

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/ir"
	"swsim/internal/poly"
	"swsim/internal/rt/pure"
)

func (w *walker) call(c *ir.Call) {
	args := make([]poly.Poly, len(c.Args))
	for i, e := range c.Args {
		args[i] = w.value(e)
	}
	var callee *ir.Func
	if c.Target != nil {
		w.value(c.Target)
	} else if w.Callee != nil {
		callee = w.Callee(c.Func)
	}
	var results []poly.Poly
	if callee != nil && w.canFollow(callee) && len(args) == len(callee.Params) {
		results = w.follow(callee, args)
	} else {
		results = w.callOpaque(c, args, callee != nil)
	}
	if w.stmt = c; w.state == nil {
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

func (w *walker) canFollow(callee *ir.Func) bool {
	depth := 0
	for f := w.frame; f != nil; f = f.caller {
		if depth++; f.fn == callee {
			return false
		}
	}
	return depth <= maxCallDepth && w.steps < maxInlined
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
	if w.frame = frame.caller; w.state == nil {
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

// callOpaque allows for a call that is not followed.
func (w *walker) callOpaque(c *ir.Call, args []poly.Poly, isDefined bool) []poly.Poly {
	name := c.Func
	isFortranRuntime := strings.HasPrefix(name, "_f_")
	switch {
	case isDefined:
	case name == "_f_allocate" || name == "malloc":
		w.noteEffect("it allocates memory")
		return []poly.Poly{w.newBlock(nil, args[0])}
	case strings.HasPrefix(name, "_f_error"):
		w.state = nil // a check that the compiler has added
		return nil
	case strings.HasPrefix(name, "_f_stop") || slices.Contains([]string{"_f_exit", "_f_abort", "exit", "abort"}, name):
		w.noteEffect("it may stop the program")
		w.state = nil
		return nil
	}
	isOutput := slices.ContainsFunc([]string{"_f_io_", "_f_spec_", "_f_write_", "_f_item", "printf", "fprintf", "puts"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	isPure := !isDefined && pure.Is(name)
	switch {
	case isOutput:
		w.noteEffect("it does input or output, which has an order")
	case c.Target != nil:
		w.noteEffect("it calls a procedure through a pointer")
	case isFortranRuntime && !isPure:
		w.noteEffect(fmt.Sprintf("line %d calls the run-time library, whose calls have an order", c.Pos.Line))
	case !isPure:
		w.noteGap("it calls " + strings.TrimSuffix(name, "_") + ", whose effects are not known")
	}
	if name == "_f_io_read" || name == "_f_io_write" {
		w.frame.reading = name == "_f_io_read"
	}
	onlyReads := isPure && pure.OnlyReads(name) || isOutput && name != "_f_spec_internal" && !w.frame.reading
	for i, arg := range args {
		if c.Args[i].Type() == ir.Ptr && len(arg) > 0 {
			p := w.pointee(arg, nil)
			p.blurred = true
			w.record(&ir.Ref{Pos: c.Pos}, p, nil, !onlyReads)
			if !onlyReads {
				w.change(p, w.anything(true), false)
			}
		}
	}
	if !strings.HasPrefix(name, "_") && !isOutput && !isPure { // the runtime touches only its arguments
		w.clobberWorld()
	}
	return nil
}
