package sema

import (
	"math"
	"strings"

	"swsim/internal/front/fortran/syntax"
	"swsim/internal/rt/fortranrt/quad"
)

// A realModel describes one kind of real.
type realModel struct {
	digits, precision, decimalRange, minExponent, maxExponent int64
	huge                                                      float64
}

var realModels = map[int]realModel{
	4:         {24, 6, 37, -125, 128, math.MaxFloat32},
	8:         {53, 15, 307, -1021, 1024, math.MaxFloat64},
	quad.Size: {quad.Digits, 33, 4931, quad.MinExponent, quad.MaxExponent, 0},
}

var integerRanges = map[int]int64{1: 2, 2: 4, 4: 9, 8: 18}

// Huge returns the largest number of an integer or real type.
func Huge(t Type) *Const {
	if t == QuadReal {
		return &Const{node: node{typ: t}, Quad: quad.Huge}
	}
	return &Const{node: node{typ: t}, Int: int64(uint64(1)<<(8*t.Kind-1) - 1), Real: realModels[t.Kind].huge}
}

// inquire folds an inquiry if its answer is known before the run.
func (s *Scope) inquire(e *Intrinsic) Expr {
	x := e.Args[0]
	if e.Name == "null" {
		if x != nil {
			e.shape = unknownShape(x.Rank())
		}
		return &Null{e.node}
	}
	if answer, isQuery := ieeeSupport[e.Name]; isQuery {
		return logicalConst(answer, e.node)
	}
	if HasAssumedRank(x) && e.inquireAnyRank() {
		return e
	}
	if x.Type().Category == NoType && !IsProcedure(x) || IsProcedure(x) && !strings.Contains(" present associated loc c_funloc ", " "+e.Name+" ") {
		needValue(x)
	}
	if c := inquireType(e.Name, x.Type(), x.Rank()); c != nil {
		c.node = e.node
		return c
	}
	switch e.Name {
	case "size", "shape", "lbound", "ubound":
		return inquireBounds(e)
	case "sizeof":
		if count, size := needValue(x).Shape().Count(), x.Type().Size(); count != Unknown && size != Unknown && !x.Type().Class {
			return &Const{node: e.node, Int: count * size}
		}
	case "acc_is_present": // there is one memory
		return logicalConst(true, e.node)
	case "present":
		if sym := Entity(x); sym == nil || !sym.Dummy || !sym.Has(syntax.Optional) {
			Fail(x.Pos(), "%s is not an optional dummy argument", Describe(x))
		}
	case "allocated":
		if !EntityHas(x, syntax.Allocatable) {
			Fail(x.Pos(), "%s is not allocatable", Describe(x))
		}
	case "associated":
		if !EntityHas(x, syntax.Pointer) && !(Root(x) == nil && ThroughPointer(x)) {
			Fail(x.Pos(), "%s is not a pointer", Describe(x))
		}
		if target := e.Args[1]; target != nil && Entity(x) != nil {
			CheckTarget(Entity(x), target)
		}
	case "same_type_as", "extends_type_of":
		if x.Type().Category != Derived || e.Args[1].Type().Category != Derived {
			Fail(e.pos, "the arguments of %s must have derived types", e.Name)
		}
	case "loc", "c_loc", "c_funloc":
		if !IsVariable(x) && !IsProcedure(x) {
			Fail(x.Pos(), "the argument of %s must be a variable", e.Name)
		}
		if e.Name != "loc" {
			name := map[string]string{"c_loc": "c_ptr", "c_funloc": "c_funptr"}[e.Name]
			e.typ = s.program.builtins["iso_c_binding"].names[name].Derived.Type()
		}
	}
	return e
}

// ieeeSupport answers the queries of the IEEE modules. Flags are not simulated, and the whole standard needs them.
var ieeeSupport = map[string]bool{
	"ieee_support_datatype": true, "ieee_support_denormal": true, "ieee_support_subnormal": true, "ieee_support_divide": true,
	"ieee_support_inf": true, "ieee_support_io": true, "ieee_support_nan": true, "ieee_support_sqrt": true,
	"ieee_support_flag": false, "ieee_support_halting": false, "ieee_support_standard": false, "ieee_support_underflow_control": false,
}

// inquireType answers the inquiries that need only a type, or returns nil.
func inquireType(name string, t Type, rank int) *Const {
	model, isInteger := realModels[t.Kind], t.Category == Integer
	if isInteger {
		model = realModel{digits: int64(8*t.Kind - 1), decimalRange: integerRanges[t.Kind]}
	}
	switch name {
	case "huge":
		return Huge(t)
	case "tiny":
		return powerOfTwo(model.minExponent - 1)
	case "epsilon":
		return powerOfTwo(1 - model.digits)
	case "new_line":
		return &Const{Text: "\n"}
	case "len", "storage_size":
		if t.Size() == Unknown || t.Class {
			return nil
		} else if name == "len" {
			return &Const{Int: t.Len}
		}
		return &Const{Int: 8 * t.Size()}
	}
	answer, ok := map[string]int64{
		"kind": int64(t.Kind), "bit_size": int64(8 * t.Kind), "rank": int64(rank), "radix": Radix,
		"digits": model.digits, "precision": model.precision, "range": model.decimalRange,
		"minexponent": model.minExponent, "maxexponent": model.maxExponent,
	}[name]
	if !ok {
		return nil
	}
	return &Const{Int: answer}
}

// powerOfTwo returns 2**n, for any kind of real.
func powerOfTwo(n int64) *Const {
	return &Const{Real: math.Ldexp(1, int(n)), Quad: quad.PowerOfTwo(int(n))}
}

// constantDim returns the dimension, from 0, that a dim argument names, or Unknown.
func constantDim(dim Expr, rank int) int {
	n, ok := IntValue(dim)
	if !ok {
		return Unknown
	}
	if n < 1 || n > int64(rank) {
		Fail(dim.Pos(), "dim is %d, but must be from 1 to %d", n, rank)
	}
	return int(n - 1)
}

func inquireBounds(e *Intrinsic) Expr {
	array := e.Args[0]
	if e.Name == "shape" {
		e.Args = append(e.Args, nil)
	}
	dim := constantDim(e.Args[1], array.Rank())
	if e.Name != "lbound" && (e.Args[1] == nil || dim == array.Rank()-1) {
		needValue(array)
	}
	answer := func(dim int) (int64, bool) {
		extent := array.Shape()[dim]
		if e.Name == "size" || e.Name == "shape" {
			return extent, extent != Unknown
		}
		lower, known := IntValue(declaredBound(array, dim).Lo)
		if extent == 0 {
			lower = 1
		}
		if e.Name == "lbound" {
			return lower, known && (extent != Unknown || lower == 1)
		}
		return lower + extent - 1, known && extent != Unknown
	}
	switch {
	case dim != Unknown:
		if n, ok := answer(dim); ok {
			return &Const{node: e.node, Int: n}
		}
		return e
	case e.Args[1] != nil:
		return e
	case e.Name == "size":
		if count := array.Shape().Count(); count != Unknown {
			return &Const{node: e.node, Int: count}
		}
		return e
	}
	e.shape = Shape{int64(array.Rank())}
	allKnown := true
	c := build(e.node, func(i int) *Const {
		n, ok := answer(i)
		allKnown = allKnown && ok
		return &Const{Int: n}
	})
	if allKnown {
		return c
	}
	return e
}

const (
	// Radix is the base of every kind of number.
	Radix = 2
	// NoSuchRadix is what selected_real_kind gives for any other.
	NoSuchRadix = -5
)

// A KindRange is a kind with the precision and range that it offers.
type KindRange struct{ Kind, Precision, Range int64 }

// SelectableKinds holds what the selected_ intrinsics choose from, in order.
// An integer of kind 16 is refused where it is used. Sunway has no real of kind 10.
var SelectableKinds = map[string][]KindRange{
	"selected_int_kind":  {{1, 0, 2}, {2, 0, 4}, {4, 0, 9}, {8, 0, 18}, {16, 0, 38}},
	"selected_real_kind": {{4, 6, 37}, {8, 15, 307}, {16, 33, 4931}},
}

func selectKind(name string, args []*Const) int64 {
	if name == "selected_char_kind" {
		switch strings.ToLower(strings.TrimRight(args[0].Text, " ")) {
		case "ascii", "default":
			return 1
		case "iso_10646":
			return 4
		}
		return -1
	}
	if name == "selected_int_kind" {
		args = []*Const{nil, args[0]}
	} else if radix := args[2]; radix != nil && radix.Int != Radix {
		return NoSuchRadix
	}
	var need [2]int64
	for i := range need {
		if args[i] != nil {
			need[i] = args[i].Int
		}
	}
	kinds := SelectableKinds[name]
	for _, k := range kinds {
		if k.Precision >= need[0] && k.Range >= need[1] {
			return k.Kind
		}
	}
	switch widest := kinds[len(kinds)-1]; {
	case name == "selected_int_kind" || need[1] <= widest.Range:
		return -1
	case need[0] <= widest.Precision:
		return -2
	}
	return -3
}
