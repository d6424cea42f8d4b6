package instrument

import "swsim/internal/ir"

// Cycles of the operations that take more than one. Loads and stores in main
// memory are slow only on a CPE, which has no cache.
const (
	divideCycles = 30
	mathCycles   = 100
	globalCycles = 278
)

// cost returns the cycles of one pass through body without its loops, taking
// every branch half of the time. It sets the Cycles of each For.
func (f *Func) cost(body []ir.Stmt) (cycles int64) {
	for _, s := range body {
		for _, e := range ir.Operands(s) {
			ir.Inspect(e, func(e ir.Expr) bool {
				switch e := e.(type) {
				case *ir.Math:
					cycles += mathCycles
				case *ir.Binary:
					if cycles++; e.Op == ir.Div && e.Type().IsFloat() {
						cycles += divideCycles
					}
				case *ir.Unary:
					if cycles++; e.Op == ir.Sqrt {
						cycles += divideCycles
					}
				}
				return true
			})
		}
		if _, isTouch := s.(*ir.Touch); !isTouch {
			ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) {
				if use == ir.Address || f.InRegister(r) {
					return
				}
				if cycles++; f.Side == ir.CPE && r.Var != nil && r.Var.Storage == ir.Static && r.Var.Global.Space != ir.LDM {
					cycles += globalCycles
				}
			})
		}
		switch s := s.(type) {
		case *ir.If:
			cycles += (f.cost(s.Then) + f.cost(s.Else) + 1) / 2
		case *ir.For:
			s.Cycles = f.cost(s.Body) + 1
		case *ir.Loop:
			f.cost(s.Body)
		}
	}
	return cycles
}

// chargeTime makes every loop advance virtual time. That is also what lets the
// host interrupt generated code, which Go cannot do.
func (f *Func) chargeTime(body []ir.Stmt) []ir.Stmt {
	passed := map[*ir.Label]bool{}
	return ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		at := ir.At{Pos: s.Position()}
		switch s := s.(type) {
		case *ir.Label:
			passed[s] = true
		case *ir.For:
			if s.Cycles > 0 {
				s.Body = append([]ir.Stmt{&Charge{at, ir.Int64(s.Cycles)}}, s.Body...)
			}
		case *ir.Loop:
			s.Body = append([]ir.Stmt{&Charge{at, ir.Int64(loopCycles + int64(len(s.Body)))}}, s.Body...)
			if what, polls := f.spins[s]; polls {
				turns := f.NewTemp(ir.I64)
				s.Body = append(s.Body, &Spin{at, turns, what})
				return []ir.Stmt{ir.Set(s.Pos, turns, ir.Int64(0)), s}
			}
		}
		for _, label := range ir.Targets(s) {
			if passed[label] {
				return []ir.Stmt{&Charge{at, ir.Int64(loopCycles)}, s}
			}
		}
		return []ir.Stmt{s}
	})
}

// loopCycles is the least time of one turn of a loop that is not counted.
const loopCycles = 8
