package gfmod

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// typeOf returns the type of an object. A length that is not constant becomes *.
func (t *translator) typeOf(o *object) string {
	switch category := o.category(); category {
	case "INTEGER", "REAL", "COMPLEX", "LOGICAL":
		return fmt.Sprintf("%s(%d)", strings.ToLower(category), o.kind())
	case "CHARACTER":
		length := "*"
		if isConstant(o.length()) {
			length = o.length().at(3).text
		}
		return fmt.Sprintf("character(%s, %d)", length, o.kind())
	case "DERIVED":
		return "type(" + t.typeName(o) + ")"
	case "ASSUMED":
		return "type(*)"
	case "CLASS":
		refuse("%s is polymorphic", o.name)
	}
	refuse("%s has a type that swsim does not know", o.name)
	return ""
}

func (t *translator) typeName(o *object) string {
	definition := t.symbol(o.kind())
	if definition.flavour() != "DERIVED" {
		refuse("the file lacks the type of %s", o.name)
	}
	name := t.nameOf(definition)
	if why := t.entities[name].Refusal; why != "" {
		refuse("it needs the type %s, and %s", definition.name, why)
	}
	return name
}

func isConstant(e node) bool { return e.at(0).text == "CONSTANT" }

// bounds returns the constant bounds of an array, or "" for a scalar.
func (t *translator) bounds(o *object) string {
	if o.arraySpec.isEmpty() {
		return ""
	}
	if o.is("CODIMENSION") {
		refuse("%s is a coarray", o.name)
	}
	var dims []string
	for _, dim := range (node{items: o.arraySpec.from(3)}).records(2) {
		dims = append(dims, t.constant(dim.at(0))+":"+t.constant(dim.at(1)))
	}
	return "(" + strings.Join(dims, ", ") + ")"
}

// refuseIndirect refuses what gfortran and swsim store in different ways.
func refuseIndirect(o *object) {
	switch {
	case o.is("ALLOCATABLE"):
		refuse("%s is allocatable", o.name)
	case o.is("POINTER", "PROC_POINTER", "CRAY_POINTEE"):
		refuse("%s is a pointer", o.name)
	}
}

func (t *translator) variable(s *symbol, name string) string {
	refuseIndirect(&s.object)
	if s.inEquivalence {
		refuse("it is in an equivalence")
	}
	if s.is("THREADPRIVATE") {
		refuse("it is private to each thread")
	}
	return fmt.Sprintf("%s%s :: %s%s\n", t.typeOf(&s.object), attributes(&s.object, "TARGET", "VOLATILE"), name, t.bounds(&s.object))
}

// attributes spells those of some attributes that o has.
func attributes(o *object, wanted ...string) (text string) {
	for _, attribute := range wanted {
		if o.is(attribute) {
			text += ", " + strings.ToLower(attribute)
		}
	}
	return text
}

func (t *translator) derivedType(s *symbol, name string) string {
	if s.hasBindings {
		refuse("%s has type-bound or final procedures", s.name)
	}
	var text strings.Builder
	components := s.components
	switch {
	case s.isExtension && len(components) > 0:
		fmt.Fprintf(&text, "type, extends(%s) :: %s\n", t.typeName(&components[0].object), name)
		components = components[1:]
	case s.is("IS_BIND_C"):
		fmt.Fprintf(&text, "type, bind(c) :: %s\n", name)
	case s.is("SEQUENCE"):
		fmt.Fprintf(&text, "type %s\nsequence\n", name)
	default:
		fmt.Fprintf(&text, "type %s\n", name)
	}
	for _, c := range components {
		text.WriteString(t.component(c) + "\n")
	}
	return text.String() + "end type\n"
}

func (t *translator) component(c component) string {
	if c.isPrivate && c.is("POINTER", "PROC_POINTER") && c.arraySpec.isEmpty() && c.category() != "CLASS" {
		return "integer(8) :: " + c.name + " = 0" // only the library follows it
	}
	refuseIndirect(&c.object)
	text := fmt.Sprintf("%s :: %s%s", t.typeOf(&c.object), c.name, t.bounds(&c.object))
	if isWhole(c.value) {
		text += " = " + t.constant(c.value)
	}
	return text
}

// isWhole reports whether there is a value, with one for each of its components. gfortran
// also notes the partial one that a component of a type with some default values has anyway.
func isWhole(e node) bool {
	if e.at(0).text != "STRUCTURE" {
		return !e.isEmpty()
	}
	for _, item := range e.at(3).items {
		if !isWhole(item.at(0)) {
			return false
		}
	}
	return true
}

// constant returns the source of an expression: its class, its type, its rank and then its value.
func (t *translator) constant(e node) string {
	typed := &object{name: "its value", typeSpec: e.at(1)}
	switch e.at(0).text {
	case "CONSTANT":
		return literal(typed, e.at(3), e.at(4))
	case "ARRAY":
		var shape []string
		for _, extent := range e.at(4).items {
			shape = append(shape, extent.text)
		}
		elements := "[" + t.constants(e.at(3)) + "]"
		if e.at(3).isEmpty() {
			elements = "[" + t.typeOf(typed) + " ::]"
		}
		if len(shape) < 2 {
			return elements
		}
		return fmt.Sprintf("reshape(%s, [%s])", elements, strings.Join(shape, ", "))
	case "STRUCTURE":
		return t.structure(typed, e.at(3))
	case "NULL":
		return "0" // of a private pointer
	}
	refuse("swsim cannot read a constant in its declaration")
	return ""
}

func (t *translator) constants(list node) string {
	var values []string
	for _, item := range list.items {
		values = append(values, t.constant(item.at(0)))
	}
	return strings.Join(values, ", &\n")
}

func (t *translator) structure(typed *object, values node) string {
	name := t.typeName(typed)
	definition := t.symbol(typed.kind())
	if definition.intrinsicModule() != "" {
		return name + "(0)" // no other address is constant
	}
	if definition.isExtension && len(definition.components) > 0 {
		var named []string
		for i, c := range definition.components {
			if i == 0 {
				c.name = t.typeName(&c.object)
			}
			named = append(named, c.name+"="+t.constant(values.at(i).at(0)))
		}
		return name + "(" + strings.Join(named, ", ") + ")"
	}
	return name + "(" + t.constants(values) + ")"
}

func literal(typed *object, first, second node) string {
	kind := typed.kind()
	switch typed.category() {
	case "INTEGER":
		return fmt.Sprintf("%s_%d", first.text, kind)
	case "LOGICAL":
		return fmt.Sprintf(".%t._%d", first.number() != 0, kind)
	case "REAL":
		return realLiteral(first.text, kind)
	case "COMPLEX":
		return fmt.Sprintf("(%s, %s)", realLiteral(first.text, kind), realLiteral(second.text, kind))
	case "CHARACTER":
		return stringLiteral(second.text)
	}
	refuse("swsim cannot read its value")
	return ""
}

// realLiteral converts a number such as -0.324@1, whose digits and power are of 16.
func realLiteral(text string, kind int) string {
	const maxExponent, quadBits, quadDigits = 5000, 128, 40
	digits, power, _ := strings.Cut(text, "@")
	exponent, err := strconv.Atoi(power)
	if err != nil || max(exponent, -exponent) > maxExponent {
		refuse("its value is not a finite number")
	}
	value, _, err := big.ParseFloat(fmt.Sprint(digits, "p", 4*exponent), 16, quadBits, big.ToNearestEven)
	if err != nil {
		refuse("its value is not a finite number")
	}
	return fmt.Sprintf("%s_%d", value.Text('e', quadDigits), kind)
}

// escapes matches how the file writes a backslash, and a character that is not printable.
var escapes = regexp.MustCompile(`\\(\\|U[0-9a-f]{8})`)

func stringLiteral(text string) string {
	return "'" + escapes.ReplaceAllStringFunc(strings.ReplaceAll(text, "'", "''"), func(escape string) string {
		code, err := strconv.ParseInt(escape[2:], 16, 32)
		if err != nil {
			code = '\\'
		}
		return fmt.Sprintf("'//char(%d)//'", code)
	}) + "'"
}
