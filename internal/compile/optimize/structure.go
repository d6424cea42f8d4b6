package optimize

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// structure leaves only jumps to a label of an enclosing list, and turns
// backward jumps into loops where it can.
func (f *function) structure() {
	jumps := loops.JumpCounts(f.Body)
	f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
		if label, ok := s.(*ir.Label); ok && jumps[label] == 0 {
			return nil
		}
		for _, block := range ir.Blocks(s) {
			if isEntered(*block, jumps) {
				flat := f.flatten(s)
				for label, n := range loops.JumpCounts(flat) {
					jumps[label] = max(jumps[label], n)
				}
				return flat
			}
		}
		return []ir.Stmt{s}
	})
	f.Body = recoverLoops(f.Body, loops.JumpCounts(f.Body))
}

// isEntered reports whether a label of block is the target of a jump from outside it.
func isEntered(block []ir.Stmt, jumps map[*ir.Label]int) bool {
	var inside map[*ir.Label]int
	for _, s := range block {
		if label, ok := s.(*ir.Label); ok {
			if inside == nil {
				inside = loops.JumpCounts(block)
			}
			if inside[label] < jumps[label] {
				return true
			}
		}
	}
	return false
}

// flatten replaces a construct by labels and jumps.
func (f *function) flatten(s ir.Stmt) []ir.Stmt {
	at := ir.At{Pos: s.Position()}
	first, end := &ir.Label{At: at}, &ir.Label{At: at}
	list := func(statements ...ir.Stmt) []ir.Stmt { return statements }
	switch s := s.(type) {
	case *ir.If:
		return slices.Concat(list(lir.JumpIf(at, s.Cond, first)), s.Else, list(&ir.Goto{At: at, To: end}, first), s.Then, list(end))
	case *ir.Loop:
		return slices.Concat(list(first), s.Body, list(&ir.Goto{At: at, To: first}))
	}
	loop := s.(*ir.For)
	start, done, next := f.LoopParts(loop)
	return slices.Concat(start, list(first, lir.JumpIf(at, done, end)), loop.Body, next, list(&ir.Goto{At: at, To: first}, end))
}

// recoverLoops wraps in a Loop each run of statements from a label to the last
// jump back to it, if nothing jumps into the middle.
func recoverLoops(list []ir.Stmt, jumps map[*ir.Label]int) []ir.Stmt {
	lastJump := map[*ir.Label]int{}
	if slices.ContainsFunc(list, func(s ir.Stmt) bool { _, ok := s.(*ir.Label); return ok }) {
		for i := range list {
			for label := range loops.JumpCounts(list[i : i+1]) {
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
