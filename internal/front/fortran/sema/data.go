package sema

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
	"swsim/internal/rt/fortranrt/quad"
)

// A run is count adjacent elements at a constant offset in a variable.
type run struct {
	sym    *Symbol
	offset int64
	count  int64
}

// constantRuns returns the elements of a designator with constant subscripts.
func constantRuns(e Expr) []run {
	switch e := e.(type) {
	case *Variable:
		if e.Symbol.Has(syntax.Pointer) {
			Refuse(e.pos, "a pointer in a data statement")
		}
		if sym := e.Symbol; sym.Class == VariableName && !sym.IsIndirect() && sym.StorageSize() != Unknown {
			return []run{{sym, 0, sym.Shape().Count()}}
		}
	case *Component:
		if e.Field.Has(syntax.Pointer) {
			Refuse(e.pos, "a pointer in a data statement")
		}
		if !e.Field.IsIndirect() {
			return within(e.Base, e.Field.Offset, e.Field.Shape().Count())
		}
	case *Substring:
		if lo, ok := IntValue(e.Lo); ok && e.typ.Len != Unknown {
			if e.typ.Len > 0 && (lo < 1 || lo-1+e.typ.Len > e.Base.Type().Len) {
				Fail(e.pos, "this substring is outside its string")
			}
			return within(e.Base, lo-1, 1)
		}
	case *Index:
		var runs []run
		for _, array := range constantRuns(e.Base) {
			positions, _ := e.constantPositions()
			if positions == nil && e.shape.Count() != 0 {
				Fail(e.pos, "these subscripts must be constant and within the bounds")
			}
			for _, position := range positions {
				runs = append(runs, run{array.sym, array.offset + position*e.typ.Size(), 1})
			}
		}
		return runs
	}
	Fail(e.Pos(), "this must be a variable of constant size, or a constant part of one")
	return nil
}

// within returns count elements at offset in each element of base.
func within(base Expr, offset, count int64) []run {
	var runs []run
	for _, r := range constantRuns(base) {
		checkElements(r.count, base.Pos())
		for i := range r.count {
			runs = append(runs, run{r.sym, r.offset + i*base.Type().Size() + offset, count})
		}
	}
	return runs
}

// A dataReader hands out the values of a DATA set.
type dataReader struct {
	scope  *Scope
	values []syntax.DataValue
	value  *Const
	left   int64 // uses of value
}

func (r *dataReader) more() bool {
	for r.left == 0 && len(r.values) > 0 {
		next := r.values[0]
		r.values, r.value, r.left = r.values[1:], r.scope.Constant(next.Value), 1
		if next.Repeat != nil {
			r.left = max(r.scope.ConstantInt(next.Repeat), 0)
		}
		if r.value.Rank() > 0 {
			Fail(r.value.pos, "a value in a data statement must be a scalar")
		}
	}
	return r.left > 0
}

func (s *Scope) initialize(set syntax.DataSet) {
	values := &dataReader{scope: s, values: set.Values}
	s.initializeObjects(set.Objects, values)
	if values.more() {
		Fail(values.value.pos, "this data statement has more values than variables")
	}
}

func (s *Scope) initializeObjects(objects []syntax.Expr, values *dataReader) {
	for _, object := range objects {
		if loop, ok := object.(*syntax.ImpliedDo); ok {
			s.unroll(loop, func(inner *Scope) { inner.initializeObjects(loop.Items, values) })
			continue
		}
		e := s.Expr(object)
		for _, r := range constantRuns(e) {
			if r.sym.Dummy || r.sym.IsResult() {
				Fail(e.Pos(), "%s is an argument or a result, so it cannot have an initial value", r.sym.Name)
			}
			if r.sym.Attrs |= syntax.Save; r.sym.Block != nil {
				r.sym.Block.Saved = true
			}
			// As in gfortran, a whole array may have fewer values than elements.
			for started := false; r.count > 0 && (values.more() || !started); started = true {
				if values.left == 0 {
					Fail(e.Pos(), "this data statement has more variables than values")
				}
				n := min(r.count, values.left)
				r.sym.addData(r.offset, convertConst(values.value, e.Type()).Bytes(), n)
				r.offset, r.count, values.left = r.offset+n*e.Type().Size(), r.count-n, values.left-n
			}
		}
	}
}

// unroll runs body for each trip of an implied DO, with its index as a constant.
func (s *Scope) unroll(loop *syntax.ImpliedDo, body func(*Scope)) {
	lo, hi, step := s.ConstantInt(loop.Lo), s.ConstantInt(loop.Hi), int64(1)
	if loop.Step != nil {
		if step = s.ConstantInt(loop.Step); step == 0 {
			Fail(loop.Step.Position(), "the step of a loop cannot be zero")
		}
	}
	inner := s.Nested()
	index := inner.Index(loop.Var)
	index.Class = ConstantName
	trips := (hi - lo + step) / step
	checkElements(trips, loop.Pos)
	for i := range trips {
		s.program.spend(loop.Pos, 1)
		index.Value = &Const{node: node{pos: loop.Var.Pos, typ: index.Type}, Int: lo + i*step}
		body(inner)
	}
}

func (sym *Symbol) addData(offset int64, data []byte, repeat int64) {
	if len(data) == 0 {
		return
	}
	if n := len(sym.Data); n > 0 && repeat == 1 {
		if last := &sym.Data[n-1]; last.Repeat == 1 && last.Offset+int64(len(last.Data)) == offset {
			last.Data = append(last.Data, data...)
			return
		}
	}
	sym.Data = append(sym.Data, ir.Chunk{Offset: offset, Data: data, Repeat: repeat})
}

// InitialData returns what a variable, constant or component holds at the start.
func (sym *Symbol) InitialData() []ir.Chunk {
	var first []byte
	count := sym.Shape().Count()
	switch {
	case sym.IsIndirect() || sym.Class == ProcedureName || count == 0:
	case sym.Value != nil:
		if first = sym.Value.Bytes(); sym.Value.Rank() > 0 {
			count = 1
		}
	case sym.Type.Category == Character && sym.Data != nil && sym.Block == nil:
		first = []byte(padded("", sym.Type.Len))
	case sym.Type.Category == Derived:
		first = sym.Type.Derived.defaultBytes()
	}
	if !slices.ContainsFunc(first, func(b byte) bool { return b != 0 }) {
		return sym.Data
	}
	return append([]ir.Chunk{{Data: first, Repeat: count}}, sym.Data...)
}

// Bytes returns the constant as it is in memory.
func (c *Const) Bytes() []byte { return c.appendBytes(nil) }

func (c *Const) appendBytes(data []byte) []byte {
	switch {
	case c.Rank() > 0:
		for _, elem := range c.Elems {
			data = elem.appendBytes(data)
		}
		return data
	case c.typ.Category == Character:
		return append(data, c.Text...)
	case c.typ.Category == Derived:
		record := make([]byte, c.typ.Size())
		for i, field := range c.typ.Derived.Fields() {
			if c.Elems[i] != nil {
				copy(record[field.Offset:], broadcast(c.Elems[i], field.Shape()).Bytes())
			}
		}
		return append(data, record...)
	case c.typ.Category == Complex:
		return appendReal(appendReal(data, c.Real, c.typ.Kind), c.Imag, c.typ.Kind)
	case c.typ == QuadReal:
		return append(data, c.Quad.Bytes()...)
	case c.typ.Category == Real:
		return appendReal(data, c.Real, c.typ.Kind)
	}
	return binary.LittleEndian.AppendUint64(data, uint64(c.Int))[:len(data)+c.typ.Kind]
}

func appendReal(data []byte, x float64, kind int) []byte {
	if kind == 4 {
		return binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
	}
	return binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
}

// fromBytes returns the scalar that data holds.
func fromBytes(data []byte, n node) *Const {
	c := &Const{node: n}
	data = append(slices.Clip(data), make([]byte, max(n.typ.Size(), 16))...)
	real := func(data []byte) float64 {
		if n.typ.Kind == 4 {
			return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
		}
		return math.Float64frombits(binary.LittleEndian.Uint64(data))
	}
	if n.typ == QuadReal {
		c.Quad = quad.Load(data)
		return c
	}
	switch n.typ.Category {
	case Character:
		c.Text = string(data[:n.typ.Len])
	case Derived:
		for _, field := range n.typ.Derived.Fields() {
			c.Elems = append(c.Elems, build(node{n.pos, field.Type, field.Shape()}, func(i int) *Const {
				start := field.Offset + int64(i)*field.Type.Size()
				return fromBytes(data[start:start+field.Type.Size()], node{typ: field.Type})
			}))
		}
	case Complex:
		c.Real, c.Imag = real(data), real(data[n.typ.Kind:])
	case Real:
		c.Real = real(data)
	default:
		c.Int = wrap(int64(binary.LittleEndian.Uint64(data)), n.typ.Kind)
	}
	return c
}

// holdsAddresses reports whether t has a component that is not plain data, at any depth.
func (t Type) holdsAddresses() bool {
	return t.Category == Derived && slices.ContainsFunc(t.Derived.Fields(), func(field *Symbol) bool {
		return field.Failure() != nil || field.Has(syntax.Allocatable|syntax.Pointer) || field.Type.holdsAddresses()
	})
}

// wrap cuts n to an integer of the given kind.
func wrap(n int64, kind int) int64 { return n << (64 - 8*kind) >> (64 - 8*kind) }

// defaultBytes returns the start of a value with default initialisation; the rest is zero.
func (d *DerivedType) defaultBytes() []byte {
	var record []byte
	for _, field := range d.Fields() {
		if field.Failure() != nil {
			continue
		}
		for _, chunk := range field.InitialData() {
			if record == nil {
				checkElements(d.size/ir.I64.Size(), field.Pos)
				record = make([]byte, d.size)
			}
			copy(record[field.Offset:], bytes.Repeat(chunk.Data, int(chunk.Repeat)))
		}
	}
	return record
}
