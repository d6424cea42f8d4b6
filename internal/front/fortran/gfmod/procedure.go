package gfmod

import (
	"fmt"
	"slices"
	"strings"
)

// procedure returns the interface of s.
func (t *translator) procedure(s *symbol, name string) string {
	refuseIndirect(&s.object)
	model := t.interfaceOf(s)
	if !model.is("BODY", "DECL") {
		return t.external(s, name)
	}
	var names []string
	var body strings.Builder
	for _, number := range model.dummies {
		dummy := t.symbols[number.number()]
		if dummy == nil {
			names = append(names, "*")
			continue
		}
		names = append(names, dummy.name)
		body.WriteString(t.dummy(model, dummy))
	}
	header := fmt.Sprintf("subroutine %s(%s)", name, strings.Join(names, ", "))
	if model.is("FUNCTION") {
		result := t.privateName(name + "_result")
		header = fmt.Sprintf("function %s(%s) result(%s)", name, strings.Join(names, ", "), result)
		body.WriteString(t.result(model, result))
	}
	if model.is("ELEMENTAL") {
		header = "elemental " + header
	}
	if model.is("IS_BIND_C") {
		header += " bind(c)"
	}
	return fmt.Sprintf("interface\n%s\n%send\nend interface\n", header, &body)
}

// interfaceOf returns the symbol that has the dummies of s, which is another after procedure(other) :: s.
func (t *translator) interfaceOf(s *symbol) *symbol {
	if other := t.symbols[s.typeSpec.at(2).number()]; other != nil {
		return other
	}
	return s
}

func (t *translator) external(s *symbol, name string) string {
	optional := attributes(&s.object, "OPTIONAL")
	if s.is("FUNCTION") {
		return fmt.Sprintf("procedure(%s)%s :: %s\n", t.typeOf(&s.object), optional, name)
	}
	return fmt.Sprintf("procedure()%s :: %s\n", optional, name)
}

// isInRegister reports whether gfortran and swsim pass a value of the type in one register.
func (t *translator) isInRegister(o *object) bool {
	switch o.category() {
	case "INTEGER", "LOGICAL", "REAL":
		return o.kind() <= 8
	case "DERIVED":
		return t.symbol(o.kind()).intrinsicModule() == "iso_c_binding"
	}
	return false
}

func (t *translator) dummy(procedure, d *symbol) string {
	refuseIndirect(&d.object)
	isLetter := d.category() == "CHARACTER" && d.length().at(3).text == "1"
	switch {
	case d.flavour() == "PROCEDURE":
		t.checkCallback(d)
		return t.external(d, d.name)
	case d.is("VALUE") && d.is("OPTIONAL"):
		refuse("%s is optional and passed by value", d.name)
	case d.is("VALUE") && !t.isInRegister(&d.object) && !isLetter:
		refuse("%s is passed by value, and is no integer, real, logical, letter or c_ptr", d.name)
	case procedure.is("IS_BIND_C") && (d.hasDescriptor() || d.category() == "CHARACTER" && !isConstant(d.length())):
		refuse("%s needs a descriptor for C", d.name)
	case d.is("CODIMENSION"):
		refuse("%s is a coarray", d.name)
	}
	if d.attributes.at(5).number()&noArgumentCheck != 0 {
		return fmt.Sprintf("type(*)%s :: %s(*)\n", attributes(&d.object, "OPTIONAL"), d.name)
	}
	intent := ""
	if direction := d.attributes.at(1).text; slices.Contains([]string{"IN", "OUT", "INOUT"}, direction) {
		intent = ", intent(" + strings.ToLower(direction) + ")"
	}
	return fmt.Sprintf("%s%s%s :: %s%s\n", t.typeOf(&d.object), intent, attributes(&d.object, "OPTIONAL", "VALUE", "TARGET"), d.name, dummyShape(d))
}

// noArgumentCheck is the bit of an object's extensions that lets a dummy take any argument.
const noArgumentCheck = 1 << 5

// dummyShape gives an array of explicit shape an assumed size, since a caller needs only its rank.
func dummyShape(d *symbol) string {
	const maxRank = 15
	others := min(max(d.rank()-1, 0), maxRank)
	switch d.arrayForm() {
	case "":
		return ""
	case "ASSUMED_RANK":
		return "(..)"
	case "ASSUMED_SHAPE":
		return "(" + strings.Repeat(":, ", others) + ":)"
	}
	return "(" + strings.Repeat("1, ", others) + "*)"
}

// checkCallback refuses a dummy procedure that the library would call in another way than swsim compiles it.
func (t *translator) checkCallback(d *symbol) {
	model := t.interfaceOf(d)
	differs := func(number node) bool {
		arg := t.symbol(number.number())
		return arg.hasDescriptor() || arg.is("ALLOCATABLE", "POINTER") || arg.category() == "CLASS" ||
			arg.is("VALUE") && (arg.is("OPTIONAL") || !t.isInRegister(&arg.object))
	}
	if slices.ContainsFunc(model.dummies, differs) || model.is("FUNCTION") && (model.rank() > 0 || !t.isInRegister(&model.object)) {
		refuse("the procedure %s takes or returns more than plain numbers and addresses", d.name)
	}
}

func (t *translator) result(function *symbol, name string) string {
	r := function.object
	if declared := t.symbols[function.result]; declared != nil {
		r = declared.object
	}
	r.name = "its result"
	refuseIndirect(&r)
	isString := r.category() == "CHARACTER" && !function.is("IS_BIND_C")
	switch {
	case isString && !isConstant(r.length()):
		refuse("the length of its result is not constant")
	case r.rank() > 0:
		for _, bound := range r.arraySpec.from(3) {
			if !isConstant(bound) {
				refuse("the shape of its result is not constant")
			}
		}
	case !isString && !t.isInRegister(&r):
		refuse("its result is no integer, real, logical, string, array or c_ptr")
	}
	return fmt.Sprintf("%s :: %s%s\n", t.typeOf(&r), name, t.bounds(&r))
}
