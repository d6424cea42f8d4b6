package acc

import (
	"swsim/internal/acc/abi"
	"swsim/internal/analysis/effects"
	"swsim/internal/ir"
)

// What the CPEs assign to a private variable never reaches the host's. Where the
// host's may be read afterwards, the runtime is told which of its bytes are out of
// date, and reports a read of them by any code.

// mayLose reports whether the program may expect a value that stays on a CPE.
func (c *classifier) mayLose(v *Variable) bool {
	isPrivate := v.Class == Private || v.Class == FirstPrivate
	if !isPrivate || v.Var.Role == ir.Temporary || v.Var.Type.Kind == ir.Descriptor || c.declaredInside(v.Var) {
		return false
	}
	isAssigned := false
	for _, a := range c.usesOfElements(v.Var, v.Named().IsPointerSection()) {
		isAssigned = isAssigned || a.writes || a.vague && v.isAggregate()
	}
	return isAssigned && c.fate(v).Reader().Liveness >= effects.Perhaps
}

// isAggregate reports whether v may be assigned in part.
func (v *Variable) isAggregate() bool {
	x := v.Var
	return len(x.Dims) > 0 || v.Named().IsPointerSection() || x.Type.Scalar() == ir.Void && x.Type.Kind != ir.Complex
}

// noteAssigned returns kernel code that tells the runtime which bytes of a private
// aggregate have been assigned.
func (b *binder) noteAssigned(v *Variable) []ir.Stmt {
	if !v.isLost || !v.isAggregate() {
		return nil
	}
	offset, size := b.hostByteRange(v)
	start := startOf(v.Named(), b.private(v))
	var original ir.Expr = ir.Zero(ir.Ptr)
	if v.Class == FirstPrivate {
		original = add(b.hostAddress(v), offset)
	}
	note := call(b.Pos(), abi.PartsAssigned, b.numberOf(v), add(start, offset), size, original)
	if v.Renewed == nil {
		return []ir.Stmt{note}
	}
	return when(b.Pos(), ir.Get(b.hasCopy(v)), note)
}

// hasCopy returns the flag that says whether the CPE has had a tile, and so a copy of v.
func (b *binder) hasCopy(v *Variable) *ir.Var {
	if b.copied[v] == nil {
		b.copied[v] = b.temp(ir.I32)
		b.captures = append(b.captures, ir.Set(b.Pos(), b.copied[v], ir.Int32(0)))
	}
	return b.copied[v]
}

// reportLosses returns the host code that follows the launch.
func (r *Region) reportLosses() (code []ir.Stmt) {
	for _, v := range r.Variables {
		offset, size, known := byteRange(v.Named())
		if v.isLost && v.Class != Shared && known {
			code = append(code, call(r.Pos(), abi.Lose, r.record, r.numberOf(v), add(startOf(v.Named(), v.Var), offset), size))
		}
	}
	return code
}
