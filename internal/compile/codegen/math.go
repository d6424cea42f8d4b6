package codegen

import (
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/libm"
	"swsim/internal/rt/libm/shortcut"
)

// mathLibrary is what a module has used of libm so far.
type mathLibrary struct {
	functions map[mathFunction]uint32
	shortcuts *shortcut.Set
}

// A mathFunction takes two doubles, or two pairs of them.
type mathFunction struct {
	shortcut.Call
	inPairs bool
}

// callOf takes the exponent of a power, which is nil unless that is a constant.
func callOf(name string, exponent *ir.Const) shortcut.Call {
	if exponent != nil {
		return shortcut.Power(exponent.Float())
	}
	return shortcut.Call{Name: name}
}

func (f *function) mathCall(e *ir.Math, operand func(ir.Expr)) {
	if lir.IsSquare(e) {
		operand(e.Args[0])
		f.Get(f.tee(wasmType(e.Type())))
		f.Op(instructions[ir.Mul].of(e.Type()))
		return
	}
	for _, arg := range e.Args {
		operand(arg)
		if e.Type() == ir.F32 {
			f.Op(wasm.F64PromoteF32)
		}
	}
	if len(e.Args) == 1 {
		f.F64(0)
	}
	f.Call(f.mathFunction(mathFunction{Call: callOf(e.Name, lir.ExponentOf(e))}))
	if e.Type() == ir.F32 {
		f.Op(wasm.F32DemoteF64)
	}
}

// mathFunction returns a function that tries libm's shortcut. That for pairs then takes
// them one by one, and that for doubles asks the host. It is made on first use.
func (g *generator) mathFunction(wanted mathFunction) uint32 {
	m := &g.math
	if index, made := m.functions[wanted]; made {
		return index
	}
	if m.functions == nil {
		m.functions, m.shortcuts = map[mathFunction]uint32{}, shortcut.New(&g.module, memory.MathTables)
	}
	params := []wasm.Type{wasm.F64, wasm.F64}
	if wanted.inPairs {
		params = []wasm.Type{wasm.V128, wasm.V128}
	}
	c := wasm.NewCode(params...)
	m.shortcuts.Write(c, wanted.Call, wanted.inPairs)
	if wanted.inPairs {
		c.Get(0)
		for lane := range 2 {
			for param := range wasm.Local(2) {
				c.Get(param)
				c.Lane(wasm.F64x2ExtractLane, lane)
			}
			c.Call(g.mathFunction(mathFunction{Call: wanted.Call}))
			c.Lane(wasm.F64x2ReplaceLane, lane)
		}
	} else {
		c.I32(int64(libm.Number(wanted.Name)))
		c.Get(0, 1)
		c.Call(uint32(ImportMath))
	}
	m.functions[wanted] = g.module.Declare(g.module.Signature(params, params[:1]))
	g.module.Define(m.functions[wanted], c)
	return m.functions[wanted]
}
