package lir

import (
	"errors"
	"fmt"
	"slices"

	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// Verify returns the rules of the form that a function breaks. Each is a bug in a pass.
func Verify(f *Func) error {
	v := &verifier{Func: f, assigned: map[*ir.Var]bool{}}
	v.block(f.Body, false)
	return errors.Join(v.errors...)
}

type verifier struct {
	*Func
	at       ir.Stmt
	labels   []*ir.Label      // of the lists around it
	assigned map[*ir.Var]bool // before it, in the order of the text
	errors   []error
}

func (v *verifier) require(holds bool, rule string) {
	if !holds {
		v.errors = append(v.errors, fmt.Errorf("%s: in %s, %s", v.at.Position(), v.Name, rule))
	}
}

// block verifies a list. isFast says that a loop around it is counted by a guard.
func (v *verifier) block(body []ir.Stmt, isFast bool) {
	outer := len(v.labels)
	for _, s := range body {
		if label, isLabel := s.(*ir.Label); isLabel {
			v.labels = append(v.labels, label)
		}
	}
	for i, s := range body {
		v.at = s
		v.statement(s, isFast && !onlyTells(s, body[i:]))
		loop, isLoop := s.(*ir.For)
		for _, block := range ir.Blocks(s) {
			v.block(*block, isFast || isLoop && v.Guarded[loop.Var])
		}
	}
	v.labels = v.labels[:outer]
}

// onlyTells reports whether s is a call that only reports, or one that prints on the way to the end
// of the program. rest is its list from s on.
func onlyTells(s ir.Stmt, rest []ir.Stmt) bool {
	call, isCall := s.(*ir.Call)
	if !isCall {
		return false
	}
	isLastWords := catalog.Lookup(call.Func).Kind == catalog.Prints && slices.ContainsFunc(rest, EndsProgram)
	return call.Func == catalog.ShapeCheck || EndsProgram(s) || isLastWords
}

func (v *verifier) statement(s ir.Stmt, isFast bool) {
	for _, label := range ir.Targets(s) {
		v.require(slices.Contains(v.labels, label), "a jump must go to a label of a list around it")
	}
	ir.StmtRefs(s, v.access)
	switch s := s.(type) {
	case *ir.Call, *ir.Alloca, *Spin:
		v.require(!isFast, "nothing may wait or change an object while a guard's answer is relied on")
	case *ir.Loop:
		charges := ir.Contains[*Charge](s.Body) || ir.Contains[*Tally](s.Body)
		v.require(charges, "a loop that is not counted must charge time, or nothing could interrupt it")
	case *Charge:
		v.require(s.Cycles.Type() == ir.I64, "cycles must be an I64")
	case *CheckRanges:
		for _, r := range s.Ranges {
			v.require(len(r.Strides) == r.Loops && len(r.Counts) == r.Loops && r.Size > 0, "a range needs a size, and a stride and a count for each loop")
			v.require(v.assigned[r.Place], "a range must have been probed")
		}
	case *Vector:
		v.vector(s)
	}
}

func (v *verifier) access(r *ir.Ref, use ir.Use) {
	switch {
	case IsLinear(r):
		pointer := PlaceOf(r).Var
		v.require(v.assigned[pointer] && pointer.Type.Scalar() == ir.I32, "a Linear pointer must be an I32 that a guard has set")
		v.require(use != ir.Address && len(r.Index) == 0 && r.Offset >= 0, "a Linear access has an offset, and no subscripts or address")
	case v.InRegister(r):
		v.require(use != ir.Address && len(r.Index) == 0, "a register has no subscripts or address")
		v.assigned[r.Var] = v.assigned[r.Var] || use == ir.Write
	}
}

func (v *verifier) vector(s *Vector) {
	v.require(slices.Contains([]int{1, 2, 4}, s.LaneCount) && s.Width > 0, "a vector has 1, 2 or 4 lanes")
	for _, value := range s.Values {
		v.require(value.Scalar.Size()*int64(s.LaneCount) <= RegisterBytes, "the lanes must fit in a register")
	}
	for _, store := range s.Stores {
		v.require(len(store.Places) == s.LaneCount, "a vector is stored to a place for each lane")
		for _, place := range store.Places {
			v.require(IsLinear(place), "a vector is stored only where a guard has checked")
			v.access(place, ir.Write)
		}
	}
}
