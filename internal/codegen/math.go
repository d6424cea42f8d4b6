package codegen

import (
	"swsim/internal/ir"
	"swsim/internal/machine"
	"swsim/internal/rt/libm/shortcut"
	"swsim/internal/wasm"
)

// mathLibrary is what a module has used of libm so far.
type mathLibrary struct {
	names     []string // as the host knows them, by index
	functions map[shortcut.Call]uint32
	shortcuts *shortcut.Set
}

func (f *function) mathCall(e *ir.Math, operand func(ir.Expr)) {
	call := shortcut.Call{Name: e.Name}
	if y, isConst := e.Args[len(e.Args)-1].(*ir.Const); isConst && e.Name == "pow" {
		if y.Float() == 2 {
			operand(e.Args[0])
			f.Get(f.tee(wasmType(e.Type())))
			f.Op(instructions[ir.Mul].of(e.Type()))
			return
		}
		call = shortcut.Power(y.Float())
	}
	for _, arg := range e.Args {
		if operand(arg); e.Type() == ir.F32 {
			f.Op(wasm.F64PromoteF32)
		}
	}
	if len(e.Args) == 1 {
		f.F64(0)
	}
	if f.Call(f.mathFunction(call)); e.Type() == ir.F32 {
		f.Op(wasm.F32DemoteF64)
	}
}

// mathFunction returns a function of two doubles that tries libm's shortcut, and
// then asks the host. It is made on first use.
func (g *generator) mathFunction(call shortcut.Call) uint32 {
	m := &g.math
	if index, made := m.functions[call]; made {
		return index
	}
	if m.functions == nil {
		m.functions, m.shortcuts = map[shortcut.Call]uint32{}, shortcut.New(&g.module, machine.MathTables)
	}
	params := []wasm.Type{wasm.F64, wasm.F64}
	c := wasm.NewCode(params...)
	m.shortcuts.Write(c, call)
	c.I32(int64(len(m.names)))
	c.Get(0, 1)
	c.Call(g.hostMath)
	m.names, m.functions[call] = append(m.names, call.Name), g.module.Declare(g.module.Signature(params, params[:1]))
	g.module.Define(m.functions[call], c)
	return m.functions[call]
}
