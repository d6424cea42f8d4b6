package loops

import (
	"iter"
	"slices"

	"swsim/internal/ir"
)

// JumpCounts counts the jumps to each label.
func JumpCounts(body []ir.Stmt) map[*ir.Label]int {
	jumps := map[*ir.Label]int{}
	ir.Walk(body, func(s ir.Stmt) bool {
		for _, label := range ir.Targets(s) {
			jumps[label]++
		}
		return true
	})
	return jumps
}

// Exits counts the jumps to labels outside body.
func Exits(body []ir.Stmt) map[*ir.Label]int {
	jumps := JumpCounts(body)
	ir.Walk(body, func(s ir.Stmt) bool {
		if label, ok := s.(*ir.Label); ok {
			delete(jumps, label)
		}
		return len(jumps) > 0
	})
	return jumps
}

// JumpOut returns the first statement that leaves body other than by its end, or nil.
func JumpOut(body []ir.Stmt) (jump ir.Stmt) {
	exits := Exits(body)
	isExit := func(to *ir.Label) bool { return exits[to] > 0 }
	ir.Walk(body, func(s ir.Stmt) bool {
		_, returns := s.(*ir.Return)
		if jump == nil && (returns || slices.ContainsFunc(ir.Targets(s), isExit)) {
			jump = s
		}
		return jump == nil
	})
	return jump
}

// Leaves reports whether control can leave body other than by its end.
func Leaves(body []ir.Stmt) bool { return JumpOut(body) != nil }

// EntersBlocks reports whether a jump leads into a block from outside it.
func EntersBlocks(body []ir.Stmt) bool {
	visible := map[*ir.Label]bool{}
	show := func(block []ir.Stmt, isVisible bool) {
		for _, s := range block {
			if label, ok := s.(*ir.Label); ok {
				visible[label] = isVisible
			}
		}
	}
	var enters func(block []ir.Stmt) bool
	enters = func(block []ir.Stmt) bool {
		show(block, true)
		defer show(block, false)
		return slices.ContainsFunc(block, func(s ir.Stmt) bool {
			return slices.ContainsFunc(ir.Targets(s), func(to *ir.Label) bool { return !visible[to] }) ||
				slices.ContainsFunc(ir.Blocks(s), func(inner *[]ir.Stmt) bool { return enters(*inner) })
		})
	}
	return enters(body)
}

// Heads is the labels that a later statement jumps back to. Each is the head of a cycle: a loop made of jumps.
type Heads map[*ir.Label]bool

// HeadsOf returns those of a function's body.
func HeadsOf(body []ir.Stmt) Heads {
	passed := map[*ir.Label]bool{}
	heads := Heads{}
	ir.Walk(body, func(s ir.Stmt) bool {
		if label, ok := s.(*ir.Label); ok {
			passed[label] = true
		}
		for _, to := range ir.Targets(s) {
			if passed[to] {
				heads[to] = true
			}
		}
		return true
	})
	return heads
}

// Steps yields the statements of a block. With the head of a cycle it yields the statements that
// may run again, and goes on after them. Cycles that overlap are one:
//
//	10 a
//	20 b
//	   if (p) goto 10
//	   if (q) goto 20   ! the cycle of 10 ends here
//	   c
func (heads Heads) Steps(block []ir.Stmt) iter.Seq2[ir.Stmt, []ir.Stmt] {
	return func(yield func(s ir.Stmt, cycle []ir.Stmt) bool) {
		for rest := block; len(rest) > 0; {
			s := rest[0]
			end := 1
			if label, ok := s.(*ir.Label); ok && heads[label] {
				end += cycleLength(label, rest[1:])
			}
			if !yield(s, rest[1:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// cycleLength returns how many of the statements after a label may be run again by jumps
// back to it, or to a label among them.
func cycleLength(head *ir.Label, rest []ir.Stmt) (length int) {
	position := map[*ir.Label]int{head: -1}
	for i, s := range rest {
		if label, ok := s.(*ir.Label); ok {
			position[label] = i
		}
		ir.Walk(rest[i:i+1], func(s ir.Stmt) bool {
			for _, to := range ir.Targets(s) {
				if at, passed := position[to]; passed && at < length {
					length = i + 1
				}
			}
			return true
		})
	}
	return length
}
