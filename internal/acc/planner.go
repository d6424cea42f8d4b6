package acc

import (
	"swsim/internal/analysis/effects"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

// A Planner says how regions that a function does not have would be lowered. It changes nothing.
type Planner struct{ host *host }

// NewPlanner returns the Planner of one function of a linked program.
func NewPlanner(prog *ir.Program, f *ir.Func, around *effects.Analysis, ldmSize int64) *Planner {
	l := &lowerer{prog: prog, opts: Options{LDMSize: ldmSize, Faithful: true}, funcs: map[string]*ir.Func{}, effects: around, isTentative: true}
	for _, callee := range prog.Funcs {
		l.funcs[callee.Name] = callee
	}
	h := &host{lowerer: l, fn: f}
	h.collectUses()
	return &Planner{h}
}

// Plan returns the plan of a parallel loop around a copy of some of the function's code,
// which it may change. It returns nil if the directive has an error.
func (p *Planner) Plan(d *ir.Directive) *Region {
	h := p.host
	h.diags = new(diag.List)
	h.accesses = map[ir.Stmt][]*access{}
	normalize(&ir.Func{Body: []ir.Stmt{d}})
	if !h.isWellFormed(d) {
		return nil
	}
	r := h.planRegion(d)
	if h.diags.HasErrors() {
		return nil
	}
	return r
}

// after returns what may become of the value of an item after the region.
func (r *Region) after(item ir.Item) effects.Fate {
	if r.isTentative {
		return effects.Fate{} // it has no place in the flow of its function
	}
	return r.effects.After(r.Host, r.Directive, item)
}

// StackBytes returns about the most LDM that the frames of the kernel and its callees take.
func (r *Region) StackBytes() int64 {
	total := int64(frameOverhead)
	for _, v := range r.Variables {
		if size, _ := v.Var.ConstSize(); r.declaredInside(v.Var) {
			total += size
		}
	}
	for _, callee := range r.callees {
		total += frameSize(callee)
	}
	return total
}
