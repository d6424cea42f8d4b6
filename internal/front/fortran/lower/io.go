package lower

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// The bits of _f_spec_catch, by specifier.
var caught = map[string]int64{"err": 1, "end": 2, "eor": 4, "iostat": 7}

// The specifiers of INQUIRE that are not strings.
var answerTypes = map[string]sema.Category{
	"exist": sema.Logical, "opened": sema.Logical, "named": sema.Logical,
	"number": sema.Integer, "recl": sema.Integer, "nextrec": sema.Integer, "pos": sema.Integer, "size": sema.Integer,
}

// A transfer is the state of one input or output statement.
type transfer struct {
	reading   bool
	generic   string    // of the procedures that may transfer an item, such as "write(formatted)"
	hasFormat bool      // and not *
	measuring bool      // for inquire(iolength=)
	done      *ir.Label // where a failed read leaves its loops
	newUnit   *view     // set only if the statement succeeds
	answers   []func()  // to run after the items
}

func (f *function) io(stmt *syntax.IO) {
	if stmt.Verb == "wait" { // every transfer is synchronous
		if e := stmt.Specs.Get("iostat"); e != nil {
			f.storeNumber(f.output(e, sema.Integer), zero)
		}
		return
	}
	t := &transfer{reading: stmt.Verb == "read", done: f.newLabel("transferred")}
	verb := stmt.Verb
	t.generic = verb + "(unformatted)"
	if format := stmt.Specs.Get("fmt"); format != nil {
		_, isList := format.(*syntax.Star)
		t.generic = verb + "(formatted)"
		t.hasFormat = !isList
	}
	if stmt.Specs.Get("iolength") != nil {
		verb, t.measuring = "iolength", true
	}
	var status ir.Expr
	f.emit(f.block(func() {
		f.invoke("_f_io_begin")
		mask := int64(0)
		for _, spec := range stmt.Specs {
			if mask |= caught[spec.Keyword.Name]; caught[spec.Keyword.Name] == 0 {
				f.specifier(t, stmt.Verb, spec.Keyword.Name, spec.Value)
			}
		}
		if mask != 0 {
			f.invoke("_f_spec_catch", ir.Int32(mask))
		}
		f.invoke("_f_io_" + verb)
		f.items(t, stmt.Items)
		f.emit(t.done)
		for _, answer := range t.answers {
			answer()
		}
		var unit ir.Expr
		if t.newUnit != nil {
			unit = f.result(ir.I64, "_f_inquire_number")
		}
		if status = f.result(ir.I32, "_f_io_end"); unit != nil {
			f.when(equal(status, no), func() { f.storeNumber(t.newUnit, unit) })
		}
		if e := stmt.Specs.Get("iostat"); e != nil {
			f.storeNumber(f.output(e, sema.Integer), status)
		}
	})...)
	for _, outcome := range []struct {
		keyword string
		holds   ir.Expr
	}{{"err", less(no, status)}, {"end", equal(status, ir.Int32(-1))}, {"eor", equal(status, ir.Int32(-2))}} {
		if ref, ok := stmt.Specs.Get(outcome.keyword).(*syntax.LabelRef); ok {
			f.when(outcome.holds, func() { f.jump(f.target(ref)) })
		}
	}
}

func (f *function) specifier(t *transfer, verb, keyword string, e syntax.Expr) {
	answer := func(question string, category sema.Category) {
		dst := f.output(e, category)
		t.answers = append(t.answers, func() {
			if category == sema.Character {
				f.invoke("_f_inquire_"+question, dst.element(nil).span()...)
			} else {
				f.storeNumber(dst, f.result(ir.I64, "_f_inquire_"+question))
			}
		})
	}
	switch {
	case keyword == "unit":
		f.unitSpecifier(e, verb)
	case keyword == "fmt" || keyword == "nml":
		f.formatSpecifier(e)
	case keyword == "iomsg":
		f.invoke("_f_spec_iomsg", f.output(e, sema.Character).element(nil).span()...)
	case keyword == "newunit":
		f.invoke("_f_spec_newunit")
		t.newUnit = f.output(e, sema.Integer)
	case keyword == "iolength" || keyword == "size":
		answer("size", sema.Integer)
	case keyword == "id" || keyword == "pending" || verb == "inquire" && slices.Contains([]string{"asynchronous", "encoding", "round", "sign", "convert"}, keyword):
		sema.Refuse(e.Position(), "%s= in %s", keyword, verb)
	case verb == "inquire" && answerTypes[keyword] != sema.NoType:
		answer(keyword, answerTypes[keyword])
	case verb == "inquire" && keyword != "file":
		answer(keyword, sema.Character)
	case keyword == "rec" || keyword == "pos" || keyword == "recl":
		f.invoke("_f_spec_"+keyword, f.index(f.scope.Integer(e)))
	default:
		f.invoke("_f_spec_"+keyword, f.scalar(f.scope.Typed(e, sema.Character)).span()...)
	}
}

func (f *function) unitSpecifier(e syntax.Expr, verb string) {
	if _, isDefault := e.(*syntax.Star); isDefault {
		return
	}
	unit := f.scope.Expr(e)
	if unit.Type().Category != sema.Character || verb != "read" && verb != "write" {
		f.invoke("_f_spec_unit", f.index(f.scope.Integer(e)))
		return
	}
	if verb == "write" {
		sema.CheckDefinable(unit)
	}
	v := f.view(unit)
	f.invoke("_f_spec_internal", f.packed(v, unit, nil), v.size, product(v.extents()))
}

func (f *function) formatSpecifier(e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Star:
		f.invoke("_f_spec_list")
		return
	case *syntax.LabelRef:
		format, ok := f.labelled(e).(*syntax.Format)
		if _, isBad := f.labelled(e).(*syntax.Bad); isBad {
			panic(sema.SyntaxFailure(f.labelled(e).Position()))
		} else if !ok {
			sema.Fail(e.Pos, "the statement with the label %d is not a format", e.Label)
		}
		f.invoke("_f_spec_fmt", f.text(format.Text)...)
		return
	case *syntax.Name:
		if group := f.scope.Lookup(e.Name); group != nil && group.Class == sema.NamelistName {
			f.namelist(group)
			return
		}
	}
	format := f.scope.Expr(e)
	switch {
	case format.Type().Category == sema.Character || format.Rank() > 0:
		v := f.contiguous(format)
		f.invoke("_f_spec_fmt", v.address(), v.bytes())
	case format.Type().Category == sema.Integer && len(f.labels.assigned) > 0:
		f.assignedFormat(f.index(format), f.labels.assigned)
	case format.Type().IsNumeric() && sema.Parent(format) != nil:
		sema.Refuse(format.Pos(), "a format that starts in an element of a numeric array")
	default:
		sema.Fail(format.Pos(), "a format must be *, a label or a string")
	}
}

func (f *function) assignedFormat(label ir.Expr, candidates []syntax.Label) {
	for i, candidate := range candidates {
		if format, ok := f.labels.statements[candidate].(*syntax.Format); ok {
			f.branch(equal(label, ir.Int64(int64(candidate))),
				func() { f.invoke("_f_spec_fmt", f.text(format.Text)...) },
				func() { f.assignedFormat(label, candidates[i+1:]) })
			return
		}
	}
	f.runtimeError("the format has not been assigned the label of a format statement")
}

func (f *function) namelist(group *sema.Symbol) {
	f.invoke("_f_spec_nml", f.text(group.Name)...)
	left := sema.MaxComponents
	for _, member := range group.Members {
		e := group.Scope.Expr(member.Name)
		// A variable that a USE renames keeps its first name, as in Sunway's gfortran.
		// Input may also have the new one, as the standard says.
		name := group.Scope.Symbol(member.Name).Name
		f.namelistMember(name, f.view(e), &left)
		if name != member.Name.Name {
			f.invoke("_f_nml_alias", slices.Concat(f.text(member.Name.Name), f.text(name))...)
		}
	}
}

// namelistMember counts down in left the variables and components that the group may still have.
func (f *function) namelistMember(name string, v *view, left *int) {
	if *left--; *left < 0 {
		panic(sema.NewFailure(diag.Limit, f.pos, "this namelist group has more than the limit of %d variables and components", sema.MaxComponents))
	}
	switch {
	case v.typ.Category != sema.Derived:
		f.invoke("_f_nml_member", append(f.text(name), v.address(), ir.Int32(int64(v.typ.Category)), v.size)...)
		for _, a := range v.axes {
			f.invoke("_f_nml_dim", a.lower, a.extent, v.stride(a))
		}
	case v.Rank() == 0:
		if f.childCall("write(formatted)", v) != nil || f.childCall("read(formatted)", v) != nil {
			sema.Refuse(f.pos, "user-defined input and output in a namelist")
		}
		f.eachComponent(v, func(field *sema.Symbol, component *view) { f.namelistMember(name+"%"+field.Name, component, left) })
	default:
		f.namelistElements(name, v, left)
	}
}

// namelistElements makes a member of each element of an array of structures.
func (f *function) namelistElements(name string, v *view, left *int) {
	var lowers []int64
	var shape sema.Shape
	for _, a := range v.axes {
		lower, knownLower := ir.IntValue(a.lower)
		extent, knownExtent := ir.IntValue(a.extent)
		if !knownLower || !knownExtent {
			sema.Refuse(v.Pos(), "a namelist array of a derived type whose bounds are not constant")
		}
		lowers = append(lowers, lower)
		shape = append(shape, extent)
	}
	for n := range shape.Count() {
		var at []ir.Expr
		var subscripts []string
		for d, extent := range shape {
			position := n / shape[:d].Count() % extent
			at = append(at, ir.Int64(position))
			subscripts = append(subscripts, fmt.Sprint(lowers[d]+position))
		}
		f.namelistMember(name+"("+strings.Join(subscripts, ",")+")", v.item(at), left)
	}
}

func (f *function) eachComponent(v *view, visit func(*sema.Symbol, *view)) {
	if v.typ.IsAssumed() {
		sema.Fail(f.pos, "a variable of type(*) can only be passed on")
	}
	for _, field := range v.typ.Derived.Fields() {
		if field.Resolve().Has(syntax.Allocatable|syntax.Pointer) || v.typ.Class {
			sema.Fail(f.pos, "%s is polymorphic or has an allocatable or pointer component, so it cannot be read or written whole", v.typ)
		}
		visit(field, f.component(v, field, field.Name))
	}
}

func (f *function) items(t *transfer, items []syntax.Expr) {
	for _, item := range items {
		if loop, ok := item.(*syntax.ImpliedDo); ok {
			_, around := f.countedLoop(loop.Var, loop.Lo, loop.Hi, loop.Step)
			around(func() { f.items(t, loop.Items) })
			continue
		}
		f.emit(f.block(func() { f.item(t, f.scope.Expr(item)) })...)
	}
}

func (f *function) item(t *transfer, e sema.Expr) {
	if t.reading {
		sema.CheckDefinable(e)
		f.checkNotIndex(e)
	}
	if isStored(e) && (t.reading || e.Rank() > 0) || t.measuring || e.Type().Category == sema.Derived {
		f.storedItem(t, f.view(e))
		return
	}
	if e.Rank() == 0 {
		f.writeValue(f.scalar(e), e.Type())
		return
	}
	a := f.array(e)
	f.each(a.extents, func(at []ir.Expr) { f.writeValue(a.at(at), a.typ) })
}

func (f *function) storedItem(t *transfer, v *view) {
	switch {
	case v.Rank() > 0 && v.typ.Category != sema.Derived && v.entity != nil && v.dense:
		f.transferBlock(t, v, product(v.extents()), nil)
	case v.Rank() > 0:
		v = f.pinned(v)
		f.each(v.extents(), func(at []ir.Expr) { f.storedItem(t, v.item(at)) })
	case v.typ.Category == sema.Derived:
		f.structureItem(t, v)
	case !t.reading && !t.measuring:
		f.writeValue(v.element(nil), v.typ)
	case v.typ.Category == sema.Character || t.measuring:
		f.transferBlock(t, v, one, nil)
	default:
		// Going through a copy has the subscripts checked, and lets a scalar stay in a register.
		copied := f.scalarTemporary(v.typ)
		old := v.element(nil)
		for _, part := range []ir.Expr{old.Re, old.Im} {
			markIncidental(part, old.ref)
		}
		f.store(copied, old, bitwise)
		f.transferBlock(t, copied, one, v)
	}
}

// markIncidental marks the load of an input item's old value, which only a null value keeps.
func markIncidental(e ir.Expr, item *ir.Ref) {
	ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) {
		if r.Var == item.Var && r.Pos == item.Pos {
			r.Incidental = true
		}
	})
}

// transferBlock reads or writes adjacent elements. If copyTo is set, they go on to it.
func (f *function) transferBlock(t *transfer, v *view, count ir.Expr, copyTo *view) {
	status := f.result(ir.I32, "_f_item", v.address(), ir.Int32(int64(v.typ.Category)), v.size, count)
	if copyTo != nil { // an item that ends its record still gets a value
		f.store(copyTo, v.element(nil), bitwise)
	}
	if t.reading {
		f.when(differ(status, no), func() { f.jump(t.done) })
	}
}

func (f *function) writeValue(x value, t sema.Type) {
	if !t.InRegisters() {
		f.result(ir.I32, "_f_item", addressOf(x.ref), ir.Int32(int64(t.Category)), x.size, one)
		return
	}
	switch t.Category {
	case sema.Integer:
		f.invoke("_f_write_int", x.Re, ir.Int32(t.Size()))
	case sema.Logical:
		f.invoke("_f_write_logical", x.Re, ir.Int32(t.Size()))
	case sema.Real:
		f.invoke("_f_write_real", x.Re)
	case sema.Complex:
		f.invoke("_f_write_complex", x.Re, x.Im)
	}
}
