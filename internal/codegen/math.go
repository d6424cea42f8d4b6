package codegen

import (
	"slices"

	"swsim/internal/ir"
	"swsim/internal/wasm"
)

func (f *function) mathCall(e *ir.Math, operand func(ir.Expr)) {
	if !slices.Contains(f.math, e.Name) {
		f.math = append(f.math, e.Name)
	}
	f.I32(int64(slices.Index(f.math, e.Name)))
	for _, arg := range e.Args {
		if operand(arg); e.Type() == ir.F32 {
			f.Op(wasm.F64PromoteF32)
		}
	}
	if len(e.Args) == 1 {
		f.F64(0)
	}
	if f.Call(f.hostMath); e.Type() == ir.F32 {
		f.Op(wasm.F32DemoteF64)
	}
}
