package lower

import (
	"slices"

	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A resultForm is the way that a function returns its result.
type resultForm uint8

const (
	inRegisters resultForm = iota
	inBuffer
	inDescriptor
	asProcedure // its address, in a register
)

// formOf returns the form of a result. Without an interface, result is nil.
func formOf(t sema.Type, result *sema.Symbol) resultForm {
	switch {
	case result != nil && result.Class == sema.ProcedureName:
		return asProcedure
	case result != nil && (result.IsIndirect() || result.StorageSize() == sema.Unknown && result.LengthForm != sema.AssumedLength):
		return inDescriptor
	case result != nil && result.Rank() > 0:
		return inBuffer
	case t.InRegisters() || t.IsCPointer():
		return inRegisters
	}
	return inBuffer
}

// registers returns the IR values that hold a scalar of type t.
func registers(t sema.Type) []ir.Scalar {
	switch {
	case t.IsCPointer():
		return []ir.Scalar{ir.Ptr}
	case t.Category == sema.Character:
		return []ir.Scalar{ir.I32}
	case t.Category == sema.Complex:
		return []ir.Scalar{t.Scalar(), t.Scalar()}
	}
	return []ir.Scalar{t.Scalar()}
}

// passesValue reports whether a dummy is passed in a register. For any other
// dummy with the VALUE attribute, the caller passes the address of a copy.
func passesValue(dummy *sema.Symbol) bool {
	t := dummy.Type
	return dummy.Has(syntax.Value) && !dummy.Has(syntax.Optional) && dummy.Rank() == 0 &&
		(t.InRegisters() && t.Category != sema.Complex || t.IsCPointer() || t.Category == sema.Character && t.Len == 1)
}

// passesLength reports whether a hidden length goes with a dummy of proc.
// An assumed-rank dummy gets its rank that way.
func passesLength(proc *sema.Procedure, dummy *sema.Symbol) bool {
	if isNative(dummy) {
		return dummy.Type.Category == sema.Character && !proc.IsBindC()
	}
	return dummy.Form == sema.AssumedRank || dummy.Type.Category == sema.Character && !dummy.HasDescriptor() && !proc.IsBindC()
}

func (f *function) newParam(s ir.Scalar) *ir.Var {
	v := &ir.Var{Type: ir.TypeOf(s)}
	f.fn.Params = append(f.fn.Params, v)
	return v
}

func (f *function) declareSignature() {
	proc := f.proc
	if proc == nil {
		f.fn.Results = []ir.Scalar{ir.I32}
		return
	}
	f.fn.Name, f.fn.Display = proc.Name+"_", proc.Declaration().Spelling
	sema.Try(func() { f.fn.Name = proc.LinkName() }).Report(f.diags)
	if proc.Entry != nil {
		f.fn.Pos = proc.Entry.Pos
	}
	if proc.Result != nil && proc.Result.Failure() == nil {
		f.declareResult(proc.Result)
	} else if proc.HasAlternateReturns() {
		f.fn.Results, f.alternate = []ir.Scalar{ir.I32}, f.fn.NewTemp(ir.I32)
	}
	dummies := slices.DeleteFunc(slices.Clone(proc.Dummies), func(d *sema.Symbol) bool { return d == nil })
	for _, dummy := range dummies {
		s := ir.Ptr
		if (dummy.Has(syntax.Value) || dummy.IsTyped() || dummy.HasDimensions() || f.scope.ImpliesCharacter(dummy.Name)) && dummy.Failure() == nil && passesValue(dummy) {
			s = registers(dummy.Type)[0]
		}
		f.params[dummy] = passed{address: f.newParam(s)}
	}
	for _, dummy := range dummies {
		if passesLength(proc, dummy) {
			f.params[dummy] = passed{f.params[dummy].address, f.newParam(ir.I64)}
		}
	}
}

func (f *function) declareResult(result *sema.Symbol) {
	form := formOf(result.Type, result)
	switch form {
	case inRegisters:
		f.fn.Results = registers(result.Type)
		return
	case asProcedure:
		f.fn.Results = []ir.Scalar{ir.Ptr}
		return
	}
	p := passed{address: f.newParam(ir.Ptr)}
	if form == inBuffer && result.Type.Category == sema.Character {
		p.length = f.newParam(ir.I64)
	}
	f.params[result] = p
}
