package guard

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// An aliasTest is a pair that the guard must find apart.
type aliasTest struct {
	held   *fixed
	access *access
}

// separate makes sure that no access can reach a place whose value is held in a
// register. It returns the pairs that only the guard can tell apart, and bars the
// places for which not even the guard can.
func (n *nest) separate() (tests []aliasTest) {
	for _, held := range n.fixedSeq {
		others := n.accesses
		for _, other := range n.fixedSeq {
			if held.home != nil && other != held {
				as := &access{ref: other.ref, size: other.ref.Scalar.Size(), base: &ir.Addr{Ref: other.ref}}
				as.hull = &[2]ir.Expr{ir.Int64(0), ir.Int64(as.size)}
				others = append(others[:len(others):len(others)], as)
			}
		}
		seen := map[*group]bool{}
		for _, a := range others {
			switch {
			case a.touch || !a.write && held.home == nil || lir.Apart(held.ref, a.ref) || seen[a.group]:
			case a.base == nil || held.ref.Var != nil && held.ref.Var == a.ref.Var && a.group == nil && a.hull == nil:
				n.barred[held.key] = true
			default:
				tests = append(tests, aliasTest{held, a})
				seen[a.group] = a.group != nil
			}
		}
	}
	return tests
}

// requireApart makes the guard test one pair.
func (n *nest) requireApart(test aliasTest) {
	place, a := &ir.Addr{Ref: test.held.ref}, test.access
	var from, span ir.Expr
	switch {
	case a.group != nil:
		from = a.group.lowest
		span = a.group.span
	case a.hull != nil:
		from = ir.Bin(ir.Add, a.base, a.hull[0])
		span = a.hull[1]
	default:
		// It stays inside its object, so the two must be known to be different objects.
		n.require(lir.DistinctObjects(n.keep(lir.ObjectOf(place)), n.keep(lir.ObjectOf(a.base))))
		return
	}
	size := ir.Int64(test.held.ref.Scalar.Size() - 1)
	distance := ir.Bin(ir.Sub, ir.Bin(ir.Add, ir.Conv(ir.I64, place), size), ir.Conv(ir.I64, from))
	n.require(ir.Bin(ir.GeU, distance, ir.Bin(ir.Add, span, size)))
}

// least returns the smallest value of p over the box.
func (n *nest) least(p poly.Poly) ir.Expr { return n.extreme(p, ir.Min) }

// extreme returns the Min or the Max of p over the box.
func (n *nest) extreme(p poly.Poly, op ir.Op) ir.Expr {
	var reach ir.Expr = ir.Int64(0)
	for _, loop := range n.loops {
		var coef poly.Poly
		coef, p = p.Split(loop.counter)
		if len(coef) == 0 {
			continue
		}
		if towards := ir.Bin(op, n.table.Expr(coef), ir.Int64(0)); !lir.IsZero(towards) {
			reach = ir.Bin(ir.Add, reach, ir.Bin(ir.Mul, towards, ir.Bin(ir.Sub, loop.trips, ir.Int64(1))))
		}
	}
	return ir.Bin(ir.Add, reach, n.table.Expr(p))
}
