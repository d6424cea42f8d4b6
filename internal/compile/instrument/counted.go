package instrument

import (
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// A blockCounter makes a nest count in registers how often each of its blocks runs. The profile
// is told afterwards, so the nest itself has only statements that can be hoisted.
type blockCounter struct {
	*timer
	facts         *loopFacts
	before, after []ir.Stmt
}

// countNest returns what stands for s in a profile build, or nil unless it is a nest that can be counted.
func (t *timer) countNest(s ir.Stmt) []ir.Stmt {
	loop, isFor := s.(*ir.For)
	if !isFor {
		return nil
	}
	c := &blockCounter{timer: t, facts: factsOf(loop)}
	if c.facts == nil || !c.isCountable(loop) {
		return nil
	}
	c.before = []ir.Stmt{&lir.Tally{At: loop.At, Cycles: t.price(loop, func(*ir.Ref) {})}}
	c.countLoop(loop)
	return slices.Concat(c.before, []ir.Stmt{loop}, c.after)
}

// isCountable reports whether a nest has no jumps, and each of its accesses stays in one kind of memory.
func (c *blockCounter) isCountable(loop *ir.For) bool {
	ok := true
	ir.Walk([]ir.Stmt{loop}, func(s ir.Stmt) bool {
		switch s.(type) {
		case *ir.Loop, *ir.Goto, *ir.Switch, *ir.Return, *ir.Alloca:
			ok = false
		}
		ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) {
			isPiece := r.Staged || r.Clause.IsValid()
			ok = ok && !r.Volatile && (use == ir.Address || isPiece || r.Base() == nil || c.isFixed(r.Base()))
		})
		return ok
	})
	return ok
}

// isFixed reports whether a pointer has one value throughout the nest, which can be read again after it.
func (c *blockCounter) isFixed(pointer ir.Expr) bool {
	fixed := true
	ir.ExprRefs(pointer, func(r *ir.Ref, _ ir.Use) {
		fixed = fixed && !c.facts.changes(r.Var) && len(r.Index) == 0
	})
	return fixed
}

func (c *blockCounter) countLoop(loop *ir.For) {
	loop.Cycles = 1 // which is charged as it runs, so that a turn can end in the nest
	c.enter(loop, func() {
		runs := c.countBlock(&loop.Body, loop.At)
		c.report(lir.Count{At: loop.At}, ir.Get(runs))
	})
}

// countBlock returns the register that counts a block.
func (c *blockCounter) countBlock(block *[]ir.Stmt, at ir.At) *ir.Var {
	runs := c.NewTemp(ir.I64)
	c.before = append(c.before, ir.Set(at.Pos, runs, ir.Int64(0)))
	lanes := laterLanes(*block)
	for _, s := range *block {
		if !lanes[s] {
			c.countStatement(s, runs)
		}
		switch s := s.(type) {
		case *ir.For:
			c.countLoop(s)
		case *ir.If:
			for _, arm := range ir.Blocks(s) {
				if len(*arm) > 0 {
					c.countBlock(arm, s.At)
				}
			}
		}
	}
	*block = slices.Insert(*block, 0, ir.Stmt(ir.Set(at.Pos, runs, ir.Bin(ir.Add, ir.Get(runs), ir.Int64(1)))))
	return runs
}

func (c *blockCounter) countStatement(s ir.Stmt, runs *ir.Var) {
	at := ir.At{Pos: s.Position()}
	cycles := c.price(s, func(r *ir.Ref) {
		count := lir.Count{At: at, Kind: exe.CountsLoads, Variable: r.Name(), Cycles: cpe.GlobalCycles}
		ir.StmtRefs(s, func(other *ir.Ref, use ir.Use) {
			if other == r && use == ir.Write {
				count.Kind = exe.CountsStores
			}
		})
		address := new(ir.Cloner).Expr(r.Base())
		if address == nil {
			address = &ir.Addr{Ref: &ir.Ref{Var: r.Var, Pos: r.Pos}}
		}
		segment := ir.Bin(ir.And, &ir.Bitcast{To: ir.I64, X: address}, ir.Int64(cpe.SegmentBits))
		isInMain := &ir.If{At: at, Cond: ir.Bin(ir.Ne, segment, ir.Int64(0)), Then: []ir.Stmt{c.counting(count, runs)}}
		c.after = append(c.after, &ir.If{At: at, Cond: ir.Bin(ir.Gt, ir.Get(runs), ir.Int64(0)), Then: []ir.Stmt{isInMain}})
	})
	if cycles > 0 {
		c.report(lir.Count{At: at, Cycles: 1}, ir.Bin(ir.Mul, ir.Get(runs), ir.Int64(cycles)))
	}
}

func (c *blockCounter) counting(count lir.Count, amount *ir.Var) ir.Stmt {
	count.Amount = amount
	return &count
}

func (c *blockCounter) report(count lir.Count, amount ir.Expr) {
	held := c.NewTemp(ir.I64)
	c.after = append(c.after, ir.Set(count.Pos, held, amount), c.counting(count, held))
}
