package c

import (
	"slices"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// MaxRange is the most elements that one designator [first ... last] may cover.
const MaxRange = 1 << 20

// An initializer is the values that an object starts with, without braces.
type initializer struct {
	typ        *types.Type // with its length, if that was left out
	entries    []entry
	designated bool // entries may overlap
	restarts   []restart
	members    map[subobjectKey]int64 // of each union, the one that was last given a value
}

// An entry is one scalar, vector, structure or string in an initializer.
type entry struct {
	subobject
	arm
	text []byte // of a string
	pos  source.Pos
}

// A subobject is a part of the object being initialized.
type subobject struct {
	typ      *types.Type
	offset   int64
	bitField *types.Field
	packed   bool
}

// constant returns the value that a const scalar is known to have, or nil.
func (init *initializer) constant() ir.Expr {
	if t := init.typ; t.Const && !t.Volatile && t.Lanes() == 1 && len(init.entries) == 1 {
		if k, ok := init.entries[0].value.expr().(*ir.Const); ok {
			return k
		}
	}
	return nil
}

func (c *compiler) initializer(t *types.Type, e syntax.Expr) *initializer {
	init := &initializer{typ: t, members: map[subobjectKey]int64{}}
	if _, isList := e.(*syntax.InitList); t.Kind == types.Array && !isList && !isStringFor(t, e) {
		literal, _ := e.(*syntax.Cast)
		if literal == nil {
			panic(c.errorf(e.Position(), "array initializer must be an initializer list or a string"))
		}
		return c.initializer(t, literal.X)
	}
	length := c.fill(init, subobject{typ: t}, e)
	init.dropOverridden()
	if t.Kind == types.Array && t.Len == nil {
		init.typ = types.ArrayOf(t.Elem, ir.Int64(length))
	}
	return init
}

func isStringFor(t *types.Type, e syntax.Expr) bool {
	literal, ok := e.(*syntax.Literal)
	return ok && literal.Kind == syntax.StringLiteral && t.Kind == types.Array && t.Elem.Kind == types.Integer &&
		(t.Elem.Size() == 1) == (literal.Text[0] == '"' || literal.Text[1] == '8')
}

// fill initializes all of target from e, and returns how many elements that gave an array.
func (c *compiler) fill(init *initializer, target subobject, e syntax.Expr) (length int64) {
	list, isList := e.(*syntax.InitList)
	switch t := target.typ; {
	case isStringFor(t, e):
		_, text := stringData(e.(*syntax.Literal))
		if t.Len != nil {
			text = text[:min(int64(len(text)), t.Size())]
		}
		init.entries = append(init.entries, entry{subobject: target, text: text, pos: e.Position()})
		return int64(len(text)) / t.Elem.Size()
	case !isList:
		c.addValue(init, target, c.initialValue(e), e.Position())
	case len(list.Items) > 0 && (isStringFor(t, list.Items[0].Value) || !t.IsAggregate() && t.Kind != types.Vector):
		return c.fill(init, target, list.Items[0].Value)
	case t.IsAggregate() || t.Kind == types.Vector:
		return c.fillList(init, target, list)
	}
	return 0
}

func (c *compiler) initialValue(e syntax.Expr) (a arm) {
	a.code = c.capture(func() { a.value = c.value(e) })
	return a
}

func (c *compiler) addValue(init *initializer, target subobject, a arm, pos source.Pos) {
	a.code = append(a.code, c.capture(func() { a.value = c.convertImplicitly(a.value, target.typ, pos) })...)
	init.entries = append(init.entries, entry{subobject: target, arm: a, pos: pos})
}

// A cursor is a position in an aggregate or vector.
type cursor struct {
	subobject
	index int64
}

func (at cursor) done() bool {
	switch t := at.typ; t.Kind {
	case types.Struct:
		return at.index >= int64(len(t.Record.Fields))
	case types.Vector:
		return at.index >= int64(t.Lanes())
	}
	length, known := ir.IntValue(at.typ.Len)
	return known && at.index >= length
}

func (at cursor) current() subobject {
	if at.typ.Kind != types.Struct {
		return subobject{typ: at.typ.Elem, offset: at.offset + at.index*at.typ.Elem.Size(), packed: at.packed}
	}
	f := at.typ.Record.Fields[at.index]
	part := subobject{typ: f.Type, offset: at.offset + f.Offset, packed: at.packed || f.Packed}
	if f.IsBitField {
		part.bitField = f
	}
	return part
}

// A path leads from the braces being read down to the next subobject.
type path []cursor

func (p path) last() *cursor { return &p[len(p)-1] }

func (p path) next() path {
	for {
		at := p.last()
		if at.index++; at.typ.Kind == types.Struct && at.typ.Record.Union {
			at.index = int64(len(at.typ.Record.Fields))
		}
		if len(p) == 1 || !at.done() {
			return p
		}
		p = p[:len(p)-1]
	}
}

func (c *compiler) fillList(init *initializer, whole subobject, list *syntax.InitList) (length int64) {
	p := path{{subobject: whole}}
	for _, item := range list.Items {
		var ranges []designatedRange
		if item.Designators != nil {
			init.designated = true
			p, ranges = c.designate(whole, item.Designators)
			for _, at := range p {
				init.enter(at)
			}
		}
		if p.last().done() {
			continue // gcc only warns of excess elements
		}
		first, firstRestart := len(init.entries), len(init.restarts)
		p = c.fillItem(init, p, item.Value)
		for _, r := range ranges {
			c.repeat(init, first, firstRestart, r)
		}
		length = max(length, p[0].index+1)
		p = p.next()
	}
	return length
}

// fillItem initializes the next subobject, or its first part if braces were left out.
func (c *compiler) fillItem(init *initializer, p path, e syntax.Expr) path {
	_, isList := e.(*syntax.InitList)
	var a arm
	for !p.last().done() {
		target := p.last().current()
		init.enter(*p.last())
		if isList || isStringFor(target.typ, e) {
			init.restart(target)
			c.fill(init, target, e)
			break
		}
		if a.value.typ == nil {
			a = c.initialValue(e)
		}
		if !target.typ.IsAggregate() || types.Compatible(target.typ, a.value.typ) {
			c.addValue(init, target, a, e.Position())
			break
		}
		p = append(p, cursor{subobject: target})
	}
	return p
}

// A designatedRange is count elements, stride bytes apart, before the one designated.
type designatedRange struct {
	count, stride int64
	pos           source.Pos
}

func (c *compiler) designate(target subobject, designators []syntax.Designator) (p path, ranges []designatedRange) {
	for _, d := range designators {
		switch t := target.typ; {
		case d.Field != "" && t.Kind == types.Struct:
			for _, f := range c.findField(t, d.Field, d.Pos) {
				p = append(p, cursor{target, int64(f.Index)})
				target = p.last().current()
			}
		case d.Field == "" && t.Kind == types.Array:
			first := c.constant(d.First)
			last := first
			if d.Last != nil {
				last = c.constant(d.Last)
				ranges = append(ranges, designatedRange{last - first, t.Elem.Size(), d.Pos})
			}
			if p = append(p, cursor{target, last}); first < 0 || last < first || p.last().done() || last > MaxObjectSize/max(t.Elem.Size(), 1) {
				panic(c.errorf(d.Pos, "array designator is outside the bounds of '%s'", t))
			}
			target = p.last().current()
		default:
			panic(c.errorf(d.Pos, "this designator cannot select from type '%s'", t))
		}
	}
	return p, ranges
}

// repeat copies the entries and restarts, from the given ones on, to the rest of a range.
func (c *compiler) repeat(init *initializer, first, firstRestart int, r designatedRange) {
	model, restarts := init.entries[first:], init.restarts[firstRestart:]
	if r.count > MaxRange/int64(max(len(model), len(restarts), 1)) {
		panic(c.report(diag.Limit, r.pos, "", "a range of more than the limit of %d values", MaxRange))
	}
	for i := int64(1); i <= r.count; i++ {
		for _, e := range model {
			e.offset, e.code = e.offset-i*r.stride, nil
			init.entries = append(init.entries, e)
		}
		for _, again := range restarts {
			again.offset -= i * r.stride
			init.restarts = append(init.restarts, again)
		}
	}
}

// initialize emits the code that gives an automatic variable its initial value.
func (c *compiler) initialize(v *ir.Var, init *initializer, pos source.Pos) {
	const longTable = 16 // entries, past which constants are copied as a block
	whole, at := varPlace(v, init.typ, pos), syntax.At{Pos: pos}
	if len(init.entries) > longTable && init.isNumbers() {
		table := c.newUnnamed(init.typ, at)
		table.global.ReadOnly = true
		c.setData(table.global, init)
		c.store(whole, c.unnamedOperand(table, init.typ, at))
		return
	}
	if init.hasGaps() {
		c.clear(whole)
	}
	for _, e := range init.entries {
		c.emit(e.code...)
		if e.text != nil {
			e.typ = types.ArrayOf(types.Char, ir.Int64(int64(len(e.text))))
			e.value = c.constantData(e.typ, e.text, at)
		}
		dst := whole.part(e.typ, e.offset, "")
		dst.place.bitField, dst.place.Packed = e.bitField, e.packed
		c.store(dst, e.value)
	}
}

func (c *compiler) clear(x operand) {
	if x.typ.IsAggregate() {
		c.emit(&ir.Fill{At: c.fn.at, Dst: x.ref(0, ir.Void), Byte: ir.Int32(0), Size: x.typ.SizeExpr()})
	} else {
		c.store(x, zeroOf(x.typ))
	}
}

func zeroOf(t *types.Type) operand {
	return operand{typ: t, lanes: slices.Repeat([]ir.Expr{ir.Zero(t.Scalar())}, t.Lanes())}
}

func (e *entry) size() int64 {
	if e.text != nil {
		return int64(len(e.text))
	}
	if f := e.bitField; f != nil {
		return (f.BitOffset + f.Bits + 7) / 8
	}
	return e.typ.Size()
}

func (init *initializer) hasGaps() bool {
	var covered int64
	for _, e := range init.entries {
		if e.bitField == nil {
			covered += e.size()
		}
	}
	return init.designated || covered < init.typ.Size()
}

func (init *initializer) isNumbers() bool {
	return !slices.ContainsFunc(init.entries, func(e entry) bool {
		return len(e.code) > 0 || e.value.place != nil || slices.ContainsFunc(e.value.lanes, func(lane ir.Expr) bool {
			_, isConst := lane.(*ir.Const)
			return !isConst
		})
	})
}

func (c *compiler) compoundLiteral(t *types.Type, list *syntax.InitList) operand {
	if t.IsVariable() || t.Kind == types.Func || t.Kind != types.Array && !c.isComplete(t) {
		panic(c.errorf(list.Pos, "a compound literal cannot have type '%s'", t))
	}
	if c.fn.Func == nil && t.Kind != types.Vector {
		e := c.newUnnamed(t, list.At)
		return c.unnamedOperand(e, c.staticInitializer(e, t, list).typ, list.At)
	}
	init := c.initializer(t, list)
	if t.Kind == types.Vector && init.isNumbers() {
		vector := zeroOf(t)
		for _, e := range init.entries {
			vector.lanes[e.offset/t.Elem.Size()] = e.value.expr()
		}
		return vector
	}
	object := c.temporary(init.typ, list.Pos)
	c.initialize(object.place.Var, init, list.Pos)
	return object
}
