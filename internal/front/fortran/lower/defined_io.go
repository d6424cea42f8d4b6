package lower

import (
	"strings"

	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// messageLength is the room that a procedure for input or output gets for its iomsg.
const messageLength = 256

// A childCall is a call of a user's procedure for input or output. Its
// arguments are symbols, which get their storage when it is made.
type childCall struct {
	call                                  *sema.Call
	unit, iotype, values, status, message *sema.Symbol
}

// childCall returns the call that transfers item, or nil if the generic has no procedure for it.
func (f *function) childCall(generic string, item *view) *childCall {
	scope := f.scope.Nested()
	name := func(text string) *syntax.Name { return &syntax.Name{At: syntax.At{Pos: f.pos}, Name: text} }
	integer := f.scope.TypeSpec(&syntax.TypeSpec{Base: syntax.Integer}).Type
	object := scope.Local(name("item"), item.typ)
	c := &childCall{
		unit:    scope.Local(name("unit"), integer),
		status:  scope.Local(name("iostat"), integer),
		message: scope.Local(name("iomsg"), sema.CharacterType(messageLength)),
	}
	symbols := []*sema.Symbol{object, c.unit}
	if strings.HasSuffix(generic, "(formatted)") {
		c.iotype = scope.Local(name("iotype"), sema.CharacterType(sema.Unknown))
		c.values = scope.Associate(name("v_list"), &view{typ: integer, axes: make([]axis, 1)}, integer)
		symbols = append(symbols, c.iotype, c.values)
	}
	var args []sema.Expr
	for _, sym := range append(symbols, c.status, c.message) {
		args = append(args, sema.Ref(sym, f.pos))
	}
	c.call = f.scope.DefinedIO(generic, f.pos, args...)
	if c.call == nil {
		return nil
	}
	f.views[object] = item
	return c
}

// structureItem transfers a structure by its own procedure, or else component by component.
func (f *function) structureItem(t *transfer, v *view) {
	byComponents := func() { f.eachComponent(v, func(_ *sema.Symbol, component *view) { f.storedItem(t, component) }) }
	c := f.childCall(t.generic, v)
	if c == nil {
		byComponents()
		return
	}
	start := f.results([]ir.Scalar{ir.I32, ir.I32, ir.I64, ir.I64}, "_f_child_start")
	f.branch(start[0], func() { f.callChild(c, start[1], start[2], start[3]) }, func() {
		if !t.hasFormat {
			return
		}
		if sema.Try(func() { f.emit(f.block(byComponents)...) }) != nil {
			f.when(equal(f.statusSoFar(), no), func() { f.runtimeError("the format needs DT for an item of " + v.typ.String()) })
		}
	})
	if t.reading {
		f.when(differ(f.statusSoFar(), no), func() { f.jump(t.done) })
	}
}

// statusSoFar returns the iostat of the statement in progress, by transferring nothing.
func (f *function) statusSoFar() ir.Expr {
	return f.result(ir.I32, "_f_item", null, ir.Int32(int64(sema.Character)), zero, zero)
}

func (f *function) callChild(c *childCall, unit, typeLength, valueCount ir.Expr) {
	variable := func(sym *sema.Symbol) *view {
		f.views[sym] = f.scalarTemporary(sym.Type)
		return f.views[sym]
	}
	f.storeNumber(variable(c.unit), unit)
	status := variable(c.status)
	f.storeNumber(status, zero)
	message := variable(c.message)
	f.store(message, f.scalar(sema.StringConst("", f.pos)), initially)
	if c.iotype != nil {
		iotype := f.temporary(c.iotype.Type, typeLength, nil)
		given := f.temporary(sema.LongInteger, ir.Int64(sema.LongInteger.Size()), []ir.Expr{valueCount})
		f.invoke("_f_child_details", iotype.address(), typeLength, given.address())
		values := f.temporary(c.values.Type, ir.Int64(c.values.Type.Size()), given.extents())
		f.each(given.extents(), func(at []ir.Expr) { f.storeNumber(values.item(at), given.element(at).Re) })
		f.views[c.iotype] = iotype
		f.views[c.values] = values
	}
	f.subroutineCall(c.call)
	f.invoke("_f_child_end", status.element(nil).Re, message.address(), message.size)
}
