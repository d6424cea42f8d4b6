package gfmod

import (
	"slices"
	"strings"
)

// The lists that a file consists of.
const (
	sectionOperators = iota
	sectionUserOperators
	sectionGenerics
	sectionCommons
	sectionEquivalences
	sectionReductions
	sectionSymbols
	sectionNames
)

// An object is what a symbol and a component have in common.
type object struct {
	name       string
	attributes node // its flavour, its intent, and further words
	typeSpec   node // the category, the kind or a type's number, an interface's number, and at 6 a string's length
	arraySpec  node // the rank, the corank, the form, and two bounds for each dimension
	value      node
}

func (o *object) flavour() string   { return o.attributes.at(0).text }
func (o *object) category() string  { return o.typeSpec.at(0).text }
func (o *object) kind() int         { return o.typeSpec.at(1).number() }
func (o *object) length() node      { return o.typeSpec.at(6).at(0) }
func (o *object) rank() int         { return o.arraySpec.at(0).number() }
func (o *object) arrayForm() string { return o.arraySpec.at(2).text }

func (o *object) is(attributes ...string) bool { return o.attributes.has(attributes...) }

// hasDescriptor reports whether a dummy argument is passed with its shape.
func (o *object) hasDescriptor() bool {
	return o.arrayForm() == "ASSUMED_SHAPE" || o.arrayForm() == "ASSUMED_RANK"
}

// hasMissingKind reports whether no variable of a simulated program can have the type.
func (o *object) hasMissingKind() bool {
	switch o.category() {
	case "REAL":
		return o.kind() == 10
	case "INTEGER", "LOGICAL", "COMPLEX":
		return o.kind() > 8
	}
	return false
}

type component struct {
	object
	isPrivate bool
}

// A symbol is an entity of a module, or a dummy argument or a result.
type symbol struct {
	object
	module, label string
	components    []component
	hasBindings   bool
	isExtension   bool
	// These are the numbers of other symbols.
	dummies      []node
	result       int
	nextInCommon int

	names         []string // under which the module gives it
	inEquivalence bool
}

// newSymbol reads a record of the section of symbols.
func newSymbol(record node) *symbol {
	s := &symbol{module: record.at(2).text, label: record.at(3).text}
	s.name = strings.ToLower(record.at(1).text) // that of a type has a capital
	fields := record.at(5).items
	next := func() (field node) {
		if len(fields) > 0 {
			field = fields[0]
			fields = fields[1:]
		}
		return field
	}
	s.attributes = next()
	s.isExtension = s.attributes.at(6).number() > 0
	for _, c := range next().items {
		s.components = append(s.components, newComponent(c))
	}
	if len(s.components) > 0 {
		next() // their default access
	}
	s.typeSpec = next()
	next() // the namespace of the dummies
	s.nextInCommon = next().number()
	s.dummies = next().items
	if s.flavour() == "PARAMETER" {
		s.value = next()
	}
	s.arraySpec = next()
	s.result = next().number()
	s.hasBindings = slices.ContainsFunc(next().items, func(list node) bool { return !list.isEmpty() })
	return s
}

func newComponent(record node) component {
	// From version 15 on, two lists for parameterized types precede the attributes.
	at := 4
	if record.at(at).at(0).text != "UNKNOWN-FL" && record.at(at).at(0).text != "PROCEDURE" {
		at += 2
	}
	return component{
		object:    object{name: record.at(1).text, typeSpec: record.at(2), arraySpec: record.at(3), attributes: record.at(at), value: record.at(at + 2)},
		isPrivate: record.at(at+1).text == "PRIVATE",
	}
}

// intrinsicModule returns the name of the intrinsic module that s comes from, or "".
func (s *symbol) intrinsicModule() string {
	if name := strings.TrimPrefix(s.module, "__"); name == "iso_c_binding" || name == "iso_fortran_env" {
		return name
	}
	return ""
}

func (s *symbol) linkName() string {
	switch {
	case s.label != "":
		return s.label
	case s.flavour() == "PROCEDURE" && s.is("EXTERNAL") && !s.is("MODULE_PROCEDURE"):
		return s.name + "_"
	}
	return "__" + s.module + "_MOD_" + s.name
}
