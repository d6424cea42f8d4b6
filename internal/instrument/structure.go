package instrument

import (
	"slices"

	"swsim/internal/ir"
)

// structure leaves only jumps to a label of an enclosing list, and turns
// backward jumps into loops where it can.
func (f *Func) structure() {
	jumps := jumpCounts(f.Body)
	f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
		if label, ok := s.(*ir.Label); ok && jumps[label] == 0 {
			return nil
		}
		for _, block := range ir.Blocks(s) {
			if isEntered(*block, jumps) {
				flat := f.flatten(s)
				for label, n := range jumpCounts(flat) {
					jumps[label] = max(jumps[label], n)
				}
				return flat
			}
		}
		return []ir.Stmt{s}
	})
	f.Body = recoverLoops(f.Body, jumpCounts(f.Body))
}

func jumpCounts(body []ir.Stmt) map[*ir.Label]int {
	counts := map[*ir.Label]int{}
	ir.Walk(body, func(s ir.Stmt) bool {
		for _, label := range ir.Targets(s) {
			counts[label]++
		}
		return true
	})
	return counts
}

// isEntered reports whether a label of block is the target of a jump from outside it.
func isEntered(block []ir.Stmt, jumps map[*ir.Label]int) bool {
	var inside map[*ir.Label]int
	for _, s := range block {
		if label, ok := s.(*ir.Label); ok {
			if inside == nil {
				inside = jumpCounts(block)
			}
			if inside[label] < jumps[label] {
				return true
			}
		}
	}
	return false
}

func jumpIf(at ir.At, cond ir.Expr, to *ir.Label) ir.Stmt {
	return &ir.If{At: at, Cond: cond, Then: []ir.Stmt{&ir.Goto{At: at, To: to}}}
}

// flatten replaces a construct by labels and jumps.
func (f *Func) flatten(s ir.Stmt) []ir.Stmt {
	at := ir.At{Pos: s.Position()}
	first, end := &ir.Label{At: at}, &ir.Label{At: at}
	list := func(statements ...ir.Stmt) []ir.Stmt { return statements }
	switch s := s.(type) {
	case *ir.If:
		return slices.Concat(list(jumpIf(at, s.Cond, first)), s.Else, list(&ir.Goto{At: at, To: end}, first), s.Then, list(end))
	case *ir.Loop:
		return slices.Concat(list(first), s.Body, list(&ir.Goto{At: at, To: first}))
	}
	loop := s.(*ir.For)
	start, done, next := f.LoopParts(loop)
	return slices.Concat(start, list(first, jumpIf(at, done, end)), loop.Body, next, list(&ir.Goto{At: at, To: first}, end))
}

// LoopParts spells out a For: what starts it, the test that ends it, and what
// follows each iteration.
func (f *Func) LoopParts(s *ir.For) (start []ir.Stmt, done ir.Expr, next []ir.Stmt) {
	index := &ir.Load{Ref: ir.VarRef(s.Var, s.Pos)}
	setIndex := func(value ir.Expr) ir.Stmt { return ir.Set(s.Pos, s.Var, ir.Conv(index.Ref.Scalar, value)) }
	advance := func(step ir.Expr) ir.Stmt { return setIndex(ir.Bin(ir.Add, index, ir.Conv(index.Type(), step))) }
	if s.Retest {
		past := ir.Gt
		if s.Down {
			past = ir.Lt
		}
		var wide ir.Expr = index
		if index.Type() != ir.I64 {
			wide = &ir.Convert{To: ir.I64, X: index, Unsigned: s.Var.Type.Kind == ir.Uint}
		}
		return []ir.Stmt{setIndex(s.Lo)}, ir.Bin(past, wide, s.Hi), []ir.Stmt{advance(s.Step)}
	}
	keep := func(e ir.Expr) ir.Expr {
		if _, isConst := e.(*ir.Const); isConst {
			return e
		}
		temp := f.NewTemp(ir.I64)
		start = append(start, ir.Set(s.Pos, temp, e))
		return ir.Get(temp)
	}
	lo, step, left := keep(s.Lo), keep(s.Step), f.NewTemp(ir.I64)
	start = append(start, ir.Set(s.Pos, left, ir.Bin(ir.Div, ir.Bin(ir.Add, ir.Bin(ir.Sub, s.Hi, lo), step), step)), setIndex(lo))
	return start, ir.Bin(ir.Le, ir.Get(left), ir.Int64(0)),
		[]ir.Stmt{advance(step), ir.Set(s.Pos, left, ir.Bin(ir.Sub, ir.Get(left), ir.Int64(1)))}
}

// recoverLoops wraps in a Loop each run of statements from a label to the last
// jump back to it, if nothing jumps into the middle.
func recoverLoops(list []ir.Stmt, jumps map[*ir.Label]int) []ir.Stmt {
	lastJump := map[*ir.Label]int{}
	if slices.ContainsFunc(list, func(s ir.Stmt) bool { _, ok := s.(*ir.Label); return ok }) {
		for i := range list {
			for label := range jumpCounts(list[i : i+1]) {
				lastJump[label] = i
			}
		}
	}
	var result []ir.Stmt
	for i := 0; i < len(list); i++ {
		result = append(result, list[i])
		head, isLabel := list[i].(*ir.Label)
		if last := lastJump[head]; isLabel && last > i && !isEntered(list[i+1:last+1], jumps) {
			again, end := &ir.Label{At: head.At}, &ir.Label{At: head.At}
			body := slices.Concat(list[i+1:last+1], []ir.Stmt{&ir.Goto{At: head.At, To: end}, again})
			jumps[again] = retarget(body, head, again)
			jumps[head] -= jumps[again]
			result = append(result, &ir.Loop{At: ir.At{Pos: list[last].Position()}, Body: recoverLoops(body, jumps)}, end)
			i = last
			continue
		}
		for _, block := range ir.Blocks(list[i]) {
			*block = recoverLoops(*block, jumps)
		}
	}
	return result
}

func retarget(body []ir.Stmt, from, to *ir.Label) (count int) {
	change := func(label **ir.Label) {
		if *label == from {
			*label = to
			count++
		}
	}
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Goto:
			change(&s.To)
		case *ir.Switch:
			change(&s.Default)
			for i := range s.Cases {
				change(&s.Cases[i].To)
			}
		}
		return true
	})
	return count
}

// exits returns the labels outside body that it jumps to.
func exits(body []ir.Stmt) map[*ir.Label]int {
	jumps := jumpCounts(body)
	ir.Walk(body, func(s ir.Stmt) bool {
		if label, ok := s.(*ir.Label); ok {
			delete(jumps, label)
		}
		return true
	})
	return jumps
}

// leaves reports whether control can leave body other than at its end.
func leaves(body []ir.Stmt) bool { return len(exits(body)) > 0 || ir.Contains[*ir.Return](body) }
