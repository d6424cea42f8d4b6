package gfmod

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// operators are those of the first section, in its order. A comparison is there in both its spellings.
var operators = strings.Fields("+ - + - * / ** // .and. .or. .eqv. .neqv. == == /= /= > > >= >= < < <= <= .not. =")

// A translator writes the source of a module. It declares an entity when something first names it.
type translator struct {
	tree     node
	symbols  map[int]*symbol
	entities map[string]Entity
	taken    map[string]bool    // names
	declared map[*symbol]string // the name that each goes by

	uses, declarations bytes.Buffer
}

// A refusal unwinds the declaration of an entity. It completes "NAME cannot be used: ".
type refusal string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

func newTranslator(tree node) *translator {
	t := &translator{tree: tree, symbols: map[int]*symbol{}, entities: map[string]Entity{}, taken: map[string]bool{}, declared: map[*symbol]string{}}
	for _, record := range tree.at(sectionSymbols).records(6) {
		s := newSymbol(record)
		t.symbols[record.at(0).number()] = s
		if s.module == "" {
			t.taken[s.name] = true // a dummy of this name would hide an entity
		}
	}
	for _, generic := range tree.at(sectionGenerics).items {
		t.taken[generic.at(0).text] = true
	}
	for _, set := range tree.at(sectionEquivalences).items {
		for _, member := range set.items {
			t.symbol(member.at(3).number()).inEquivalence = true
		}
	}
	return t
}

func (t *translator) symbol(number int) *symbol {
	if s := t.symbols[number]; s != nil {
		return s
	}
	return &symbol{}
}

// module returns the whole source.
func (t *translator) module(name string) []byte {
	var given []*symbol
	var public []string
	for _, record := range t.tree.at(sectionNames).records(3) {
		local := strings.ToLower(record.at(0).text)
		s := t.symbol(record.at(2).number())
		t.taken[local] = true
		if strings.HasPrefix(local, "_") || s.flavour() == "MODULE" || s.module == "(intrinsic)" {
			continue
		}
		public = append(public, local)
		// A name that is only generic has a symbol too, and so has the constructor of a type.
		if isOnlyGeneric := s.is("GENERIC") && !t.isSpecific(record.at(2).number()); !isOnlyGeneric {
			s.names = append(s.names, local)
			given = append(given, s)
		}
	}
	for _, s := range given {
		t.nameOf(s)
	}
	public = append(public, t.generics()...)
	t.commons()

	var text bytes.Buffer
	fmt.Fprintf(&text, "module %s\n%simplicit none\nprivate\n%s", name, &t.uses, &t.declarations)
	for _, local := range public {
		fmt.Fprintf(&text, "public :: %s\n", local)
	}
	text.WriteString("end module\n")
	return text.Bytes()
}

// isSpecific reports whether a generic name is also that of one of its procedures.
func (t *translator) isSpecific(number int) bool {
	return slices.ContainsFunc(t.tree.at(sectionGenerics).items, func(generic node) bool {
		return slices.ContainsFunc(generic.from(2), func(member node) bool { return member.number() == number })
	})
}

// nameOf declares s if need be, and returns what it is called.
func (t *translator) nameOf(s *symbol) string {
	if name, ok := t.declared[s]; ok {
		return name
	}
	names := s.names
	if names == nil {
		names = []string{t.privateName(s.name)}
	}
	t.declared[s] = names[0]
	for _, name := range names {
		t.declare(s, name)
	}
	return names[0]
}

func (t *translator) privateName(wanted string) string {
	name := wanted
	for n := 2; t.taken[name]; n++ {
		name = fmt.Sprint(wanted, "_", n)
	}
	t.taken[name] = true
	return name
}

func (t *translator) declare(s *symbol, name string) {
	if module := s.intrinsicModule(); module != "" {
		fmt.Fprintf(&t.uses, "use, intrinsic :: %s, only: %s => %s\n", module, name, s.name)
		return
	}
	defer func() {
		raised := recover()
		why, isRefusal := raised.(refusal)
		if raised != nil && !isRefusal {
			panic(raised)
		}
		t.entities[name] = Entity{LinkName: s.linkName(), Refusal: string(why)}
	}()
	var text string
	switch s.flavour() {
	case "PARAMETER":
		text = fmt.Sprintf("%s, parameter :: %s%s = %s\n", t.typeOf(&s.object), name, t.bounds(&s.object), t.constant(s.value))
	case "VARIABLE":
		text = t.variable(s, name)
	case "DERIVED":
		text = t.derivedType(s, name)
	case "PROCEDURE":
		text = t.procedure(s, name)
	default:
		refuse("it is no constant, variable, type or procedure")
	}
	t.declarations.WriteString(text)
}

// generics declares the generic names and the operators, and returns them.
func (t *translator) generics() (names []string) {
	declare := func(name string, members []node) {
		if t.generic(name, members) {
			names = append(names, name)
		}
	}
	for _, generic := range t.tree.at(sectionGenerics).items {
		declare(generic.at(0).text, generic.from(2))
	}
	for _, generic := range t.tree.at(sectionUserOperators).items {
		declare("operator(."+generic.at(0).text+".)", generic.from(2))
	}
	for i, operator := range operators {
		name := "operator(" + operator + ")"
		if operator == "=" {
			name = "assignment(=)"
		}
		declare(name, t.tree.at(sectionOperators).at(i).items)
	}
	return names
}

// generic declares one, and reports whether it has any procedure.
func (t *translator) generic(name string, members []node) bool {
	var specifics, elementals []string
	hasRefused := false
	for _, member := range members {
		s := t.symbol(member.number())
		fitsNoCall := slices.ContainsFunc(s.dummies, func(n node) bool {
			dummy := t.symbol(n.number())
			return dummy.hasMissingKind() && !dummy.is("OPTIONAL")
		})
		if s.flavour() != "PROCEDURE" || s.intrinsicModule() != "" || fitsNoCall {
			continue
		}
		specific := t.nameOf(s)
		hasRefused = hasRefused || t.entities[specific].Refusal != ""
		if s.is("ELEMENTAL") {
			elementals = append(elementals, specific)
		} else {
			specifics = append(specifics, specific)
		}
	}
	if !hasRefused || specifics == nil { // or an elemental one could take a call that is meant for a refused one
		specifics = append(specifics, elementals...)
	}
	if specifics != nil {
		fmt.Fprintf(&t.declarations, "interface %s\nprocedure %s\nend interface\n", name, strings.Join(specifics, "\nprocedure "))
	}
	return specifics != nil
}

func (t *translator) commons() {
	for _, block := range t.tree.at(sectionCommons).items {
		name := strings.TrimPrefix(block.at(0).text, "__BLNK__")
		seen := map[*symbol]bool{}
		for s := t.symbols[block.at(1).number()]; s != nil && !seen[s]; s = t.symbols[s.nextInCommon] {
			seen[s] = true
			member := t.nameOf(s)
			fmt.Fprintf(&t.declarations, "common /%s/ %s\n", name, member)
		}
		if label := block.at(4).text; label != "" {
			fmt.Fprintf(&t.declarations, "bind(c, name=%q) :: /%s/\n", label, name)
		}
	}
}
