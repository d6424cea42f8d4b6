package asm

import (
	"fmt"
	"strconv"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/front/fold"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

const (
	laneSize = 8

	resultRegister = "$0"
	framePointer   = "$15"
	firstArgument  = 16
	stackPointer   = "$30"
	zeroRegister   = "$31"
)

// conventionalNames lists the names of the first 32 registers, as regdef.h has them.
const conventionalNames = "v0 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 fp a0 a1 a2 a3 a4 a5 t8 t9 t10 t11 ra pv at gp sp zero"

var aliases = func() map[string]string {
	aliases := map[string]string{"s6": "$15", "t12": "$27", "AT": "$28", "$f31": zeroRegister}
	for number, name := range strings.Fields(conventionalNames) {
		aliases[name] = fmt.Sprint("$", number)
		aliases["$"+name] = aliases[name]
	}
	return aliases
}()

var (
	numberedPattern = lazy.Regexp(`^\$(f?)(\d\d?)$`)
	modifierPattern = lazy.Regexp(`^%[a-zA-Z]`)
)

// RegisterName returns the one spelling of the machine register that text names, or "".
func RegisterName(text string) string {
	if name := aliases[text]; name != "" {
		return name
	}
	if parts := numberedPattern().FindStringSubmatch(text); parts != nil {
		number, _ := strconv.Atoi(parts[2])
		if number < 32 || number < 64 && parts[1] == "" {
			return fmt.Sprint("$", parts[1], number)
		}
	}
	return ""
}

// A Machine holds the registers of one function.
type Machine struct {
	lanes     int
	pro       bool
	declare   func(*ir.Var) *ir.Var
	registers map[string]*register
}

// NewMachine returns the registers of a function, to which declare adds variables.
func NewMachine(side ir.Side, pro bool, declare func(*ir.Var) *ir.Var) *Machine {
	m := &Machine{lanes: 4, pro: pro, declare: declare, registers: map[string]*register{}}
	if pro && side == ir.CPE {
		m.lanes = 8
	}
	return m
}

// Lanes returns the number of 64-bit lanes of a register.
func (m *Machine) Lanes() int { return m.lanes }

// A register is a machine register, or an operand of inline assembly.
type register struct {
	v *ir.Var
	// lane is the type of its lanes: F64 if it meets floating-point instructions, or else I64.
	// Either keeps all the bits, so that only affects speed and how the debugger shows it.
	lane    ir.Scalar
	written bool
	memory  ir.Expr // the address of an "m" operand
}

var laneTypes = map[ir.Scalar]*ir.Type{
	ir.I64: {Kind: ir.Int, Name: "long", Size: laneSize, Align: laneSize},
	ir.F64: {Kind: ir.Real, Name: "double", Size: laneSize, Align: laneSize},
}

// newRegister makes a register. One without a name is hidden from the user.
func (m *Machine) newRegister(name string, isReal bool, pos source.Pos) *register {
	r := &register{lane: ir.I64}
	if isReal {
		r.lane = ir.F64
	}
	r.v = m.declare(&ir.Var{Name: name, Pos: pos, Type: laneTypes[r.lane]})
	if name != "" {
		r.v.Role = ir.Local
	}
	return r
}

// place returns one lane of a register, whose variable becomes a vector once it needs to be.
func (m *Machine) place(r *register, lane int, pos source.Pos) *ir.Ref {
	if lane > 0 {
		m.makeVector(r)
	}
	return &ir.Ref{Var: r.v, Offset: int64(lane) * laneSize, Scalar: r.lane, Pos: pos}
}

func (m *Machine) makeVector(r *register) {
	if elem := r.v.Type; elem.Kind != ir.Vector {
		size := int64(m.lanes) * laneSize
		r.v.Type = &ir.Type{Kind: ir.Vector, Name: fmt.Sprint(elem.Name, "v", m.lanes), Size: size, Align: size, Elem: elem}
	}
}

// asLane returns the bits of an I64 or F64 as either type.
func asLane(to ir.Scalar, x ir.Expr) ir.Expr {
	if cast, isCast := x.(*ir.Bitcast); isCast && cast.X.Type() == to {
		return cast.X
	}
	if x.Type() == to {
		return x
	}
	return fold.FromBits(to, fold.ToBits(x))
}
