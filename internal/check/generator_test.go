package check

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// This file makes routines at random. Each piece of one has its Fortran text, and a Go
// function that tells the oracle which memory the text uses.

// An input is what a caller passes, and an iteration of the loop.
type input struct {
	n, k, mode int
	data       func(i int) float64
	isAliased  bool // the caller passes a for b too
	i          int
}

type expression[T any] struct {
	text  string
	value func(in input) T
}

var (
	subscripts = []expression[int]{
		{"i", func(in input) int { return in.i }},
		{"i-1", func(in input) int { return in.i - 1 }},
		{"i+1", func(in input) int { return in.i + 1 }},
		{"i+k", func(in input) int { return in.i + in.k }},
		{"n+1-i", func(in input) int { return in.n + 1 - in.i }},
		{"0", func(in input) int { return 0 }},
		{"n", func(in input) int { return in.n }},
		{"i/2", func(in input) int { return in.i / 2 }},
		{"i+2", func(in input) int { return in.i + 2 }},
		{"min(i+1,n)", func(in input) int { return min(in.i+1, in.n) }},
	}
	conditions = []expression[bool]{
		{"mode == 7", func(in input) bool { return in.mode == 7 }},
		{"mode /= 0", func(in input) bool { return in.mode != 0 }},
		{"d(i) > 1d6", func(in input) bool { return in.data(in.i) > 1e6 }},
		{"d(i) > 0", func(in input) bool { return in.data(in.i) > 0 }},
		{"mod(i, 2) == 0", func(in input) bool { return in.i%2 == 0 }},
		{"i > 1", func(in input) bool { return in.i > 1 }},
		{"i == n", func(in input) bool { return in.i == in.n }},
		{"n > 200", func(in input) bool { return in.n > 200 }},
	}
)

// A reference is a scalar, or an element of an array.
type reference struct {
	name      string
	subscript expression[int]
}

func (r reference) String() string {
	if r.subscript.value == nil {
		return r.name
	}
	return r.name + "(" + r.subscript.text + ")"
}

func element(name string, index int) reference {
	return reference{name, expression[int]{fmt.Sprint(index), func(input) int { return index }}}
}

type statement struct {
	text string
	run  func(*trace)
}

type storage int

const (
	local storage = iota
	dummy
	inModule
	saved
	inCommon
)

// A routine has one loop over the arrays a, b and c, which may use the scalar t, the
// work array w and the sum total. p may point to a, and v may share memory with w.
type routine struct {
	random *rand.Rand
	name   string

	storage           map[string]storage // of t and w
	pointerShift      int                // p(i) is a(i+pointerShift)
	hasPointer        bool
	hasEquivalence    bool // v is w(2)
	repeats           bool // a GOTO leads back to head
	hasAliasingCaller bool

	head, body, tail    []statement
	contained, ofModule []string
	used, assigned      []string
	isIrregular         map[string]bool // an array that is not always indexed by i, in the loop's own text
	directive           string
}

func pick[T any](r *routine, choices ...T) T { return choices[r.random.IntN(len(choices))] }

func (r *routine) oneIn(n int) bool { return r.random.IntN(n) == 0 }

func newRoutine(seed uint64) *routine {
	r := &routine{random: rand.New(rand.NewPCG(seed, 14)), name: fmt.Sprint("s", seed), isIrregular: map[string]bool{}}
	r.storage = map[string]storage{"t": pick(r, local, local, local, dummy, inModule, saved, inCommon), "w": pick(r, local, local, local, dummy, inModule, saved)}
	r.hasPointer, r.pointerShift = r.oneIn(6), pick(r, 0, 1)
	r.hasEquivalence = r.storage["w"] == local && r.oneIn(6)
	r.hasAliasingCaller = r.oneIn(8)
	for range 1 + r.random.IntN(2) {
		r.addIdiom()
	}
	r.addSurroundings()
	if !r.oneIn(4) {
		r.directive = r.randomDirective()
	}
	return r
}

func (r *routine) arrayElement(names ...string) reference {
	ref := reference{pick(r, names...), subscripts[0]}
	if ref.name == "a" && r.hasPointer && r.oneIn(2) {
		ref.name = "p"
	}
	if r.oneIn(5) {
		ref.subscript = pick(r, subscripts[1:]...)
		r.isIrregular[ref.name] = true
	}
	return ref
}

// addIdiom adds statements that are usually, but not always, right together.
func (r *routine) addIdiom() {
	source := func() reference { return r.arrayElement("a", "b", "b") }
	target := func() reference { return r.arrayElement("a", "c") }
	t := reference{name: "t"}
	var list []statement
	switch r.random.IntN(7) {
	case 0, 1:
		list = append(list, r.assign(target(), source()))
	case 2, 3:
		list = append(list, r.assign(t, source()), r.assign(target(), t))
	case 4, 5:
		second := element("w", 2)
		if r.hasEquivalence && r.oneIn(2) {
			second = reference{name: "v"}
		}
		list = append(list, r.assign(element("w", 1), source()), r.assign(second, source()), r.assign(target(), element("w", pick(r, 1, 2))))
	default:
		term := source()
		r.note(reference{name: "total"}, term)
		list = append(list, statement{"total = total + " + term.String(), func(t *trace) {
			t.read(term)
			t.accumulate()
		}})
		if r.oneIn(6) {
			list = append(list, r.assign(target(), reference{name: "total"}))
		}
	}
	if r.oneIn(12) {
		slices.Reverse(list)
	}
	for i := range list {
		if r.oneIn(6) {
			list[i] = r.guard(list[i])
		}
	}
	r.body = append(r.body, list...)
}

func (r *routine) note(target, source reference) {
	r.used = append(r.used, target.name, source.name)
	r.assigned = append(r.assigned, target.name)
}

// assign makes one of the ways to copy a value: at once, through arguments, or in a
// routine that knows the variables by name.
func (r *routine) assign(target, source reference) statement {
	r.note(target, source)
	s := statement{fmt.Sprintf("%s = %s + 1", target, source), func(t *trace) {
		t.read(source)
		t.write(target)
	}}
	isShared := func(ref reference) bool { return r.storage[ref.name] == inModule }
	switch way := r.random.IntN(16); {
	case way == 0 && target.name != source.name:
		s.text = fmt.Sprintf("call put(%s, %s)", target, source)
	case way == 1:
		s.text = fmt.Sprintf("%s = twice(%s)", target, source)
	case way == 2 && slices.Contains([]string{"a", "c"}, target.name):
		r.isIrregular[target.name] = true
		s.text = fmt.Sprintf("call store(%s, n, %s, %s + 1)", target.name, target.subscript.text, source)
	case way == 3:
		name := fmt.Sprint("inner", len(r.contained))
		r.contained = append(r.contained, fmt.Sprintf("subroutine %s(i)\ninteger :: i\n%s\nend subroutine", name, s.text))
		r.isIrregular[target.name], r.isIrregular[source.name] = true, true
		s = statement{"call " + name + "(i)", func(t *trace) {
			t.readOriginal(source)
			t.writeOriginal(target)
		}}
	case way < 9 && isShared(target):
		name := fmt.Sprint("keep", len(r.ofModule))
		r.ofModule = append(r.ofModule, fmt.Sprintf("subroutine %s(x)\nreal(8) :: x\n%s = x\nend subroutine", name, target))
		s = statement{fmt.Sprintf("call %s(%s)", name, source), func(t *trace) {
			t.read(source)
			t.writeOriginal(target)
		}}
	case way < 9 && isShared(source):
		s = statement{fmt.Sprintf("%s = %s()", target, r.getter(source)), func(t *trace) {
			t.readOriginal(source)
			t.write(target)
		}}
	}
	return s
}

func (r *routine) getter(of reference) (name string) {
	name = fmt.Sprint("kept", len(r.ofModule))
	r.ofModule = append(r.ofModule, fmt.Sprintf("real(8) function %s()\n%[1]s = %s\nend function", name, of))
	return name
}

func (r *routine) guard(s statement) statement {
	condition := pick(r, conditions...)
	return statement{fmt.Sprintf("if (%s) %s", condition.text, s.text), func(t *trace) {
		if condition.value(t.input) {
			s.run(t)
		}
	}}
}

// addSurroundings adds what may read t or w outside the loop.
func (r *routine) addSurroundings() {
	for _, ref := range []reference{{name: "t"}, element("w", 1)} {
		if !slices.Contains(r.used, ref.name) || !r.oneIn(3) {
			continue
		}
		read := statement{"c(0) = " + ref.String(), func(t *trace) { t.read(ref) }}
		switch way := r.random.IntN(8); {
		case way == 0:
			r.head, r.repeats = append(r.head, read), r.oneIn(2)
			continue
		case way == 1:
			read.text = "print *, " + ref.String()
		case way == 2:
			read.text = "write(*, nml=all_" + ref.name + ")"
		case way == 3:
			r.contained = append(r.contained, fmt.Sprintf("subroutine show_%s()\n%s\nend subroutine", ref.name, read.text))
			read.text = "call show_" + ref.name
		case way == 4 && r.storage[ref.name] == inModule:
			read.text = "c(0) = " + r.getter(ref) + "()"
		case way == 5:
			read.text = "call put(c(0), " + ref.String() + ")"
		}
		reset := statement{ref.name + " = 0", func(t *trace) { t.writeAll(ref.name) }}
		onMode := func(s statement) statement {
			return statement{"if (mode == 7) " + s.text, func(t *trace) {
				if t.mode == 7 {
					s.run(t)
				}
			}}
		}
		r.tail = append(r.tail, pick(r, []statement{read}, []statement{onMode(read)}, []statement{reset, read}, []statement{onMode(reset), read})...)
	}
}

// randomDirective has the clauses that a user would write, with some slips.
func (r *routine) randomDirective() string {
	text, copies := "!$acc parallel loop", r.oneIn(2)
	for _, name := range []string{"a", "b", "c", "t", "w", "total"} {
		clause := ""
		switch {
		case !slices.Contains(r.used, name):
		case name == "total":
			clause, name = pick(r, "reduction", "reduction", "reduction", ""), "+:total"
		case name == "t":
			clause = pick(r, "", "", "local", "private")
		case name == "w":
			clause = pick(r, "local", "local", "private", "", "copyin")
		case !copies:
		case slices.Contains(r.assigned, name):
			clause = pick(r, "copy", "copy", "copy", "copyout", "copyout", "copyin", "")
		default:
			clause = "copyin"
		}
		if clause != "" {
			text += " " + clause + "(" + name + ")"
		}
	}
	return text
}

func (r *routine) text() string {
	var module, declarations, setup []string
	arguments := "n, k, mode, a, b, c, d, total"
	for _, v := range []struct{ name, shape string }{{"t", ""}, {"w", "(2)"}} {
		declaration := "real(8) :: " + v.name + v.shape
		switch r.storage[v.name] {
		case local:
			declarations, setup = append(declarations, declaration), append(setup, v.name+" = 1")
		case dummy:
			declarations, arguments = append(declarations, declaration), arguments+", "+v.name
		case inModule:
			module = append(module, declaration)
		case saved:
			declarations = append(declarations, declaration+" = 1")
		case inCommon:
			declarations = append(declarations, declaration, "common /"+r.name+"_block/ "+v.name)
		}
	}
	textOf := func(list []statement) (lines []string) {
		for _, s := range list {
			lines = append(lines, s.text)
		}
		return lines
	}
	when := func(holds bool, lines ...string) []string {
		if !holds {
			return nil
		}
		return lines
	}
	tail := textOf(r.tail)
	for _, name := range []string{"t", "w"} {
		isListed := slices.Contains(tail, "write(*, nml=all_"+name+")") || slices.Contains(tail, "if (mode == 7) write(*, nml=all_"+name+")")
		declarations = append(declarations, when(isListed, "namelist /all_"+name+"/ "+name)...)
	}
	lines := slices.Concat(
		[]string{"module " + r.name + "_helpers", "implicit none"}, module, []string{"contains", helpers}, r.ofModule, []string{"end module"},
		[]string{"subroutine " + r.name + "(" + arguments + ")", "use " + r.name + "_helpers", "implicit none", "integer :: n, k, mode, i, pass",
			"real(8) :: a(0:n+1), b(0:n+1), c(0:n+1), d(n), total"}, declarations,
		when(r.hasEquivalence, "real(8) :: v", "equivalence (v, w(2))"),
		when(r.hasPointer, "target :: a", "real(8), pointer :: p(:)", fmt.Sprintf("p(%d:) => a", -r.pointerShift)),
		setup, when(r.repeats, "pass = 0", "10 pass = pass + 1"), textOf(r.head),
		[]string{r.directive, "do i = 1, n"}, textOf(r.body), []string{"end do"},
		tail, when(r.repeats, "if (pass < 2) goto 10"),
		when(len(r.contained) > 0, "contains"), r.contained, []string{"end subroutine"},
		when(r.hasAliasingCaller, "subroutine "+r.name+"_in_place("+strings.Replace(arguments, "b, ", "", 1)+")",
			"real(8) :: a(0:n+1), c(0:n+1), d(n), total, t, w(2)", "call "+r.name+"("+strings.Replace(arguments, "b,", "a,", 1)+")", "end subroutine"))
	return strings.Join(lines, "\n") + "\n"
}

const helpers = `subroutine put(y, x)
real(8) :: x, y
y = x + 1
end subroutine
real(8) function twice(x)
real(8) :: x
twice = 2 * x
end function
subroutine store(y, n, at, x)
integer :: n, at
real(8) :: y(0:n+1), x
y(at) = x
end subroutine`
