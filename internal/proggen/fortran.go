package proggen

import (
	"fmt"
	"strings"
)

var (
	fInteger = &kind{name: "integer", tag: "i4", bits: 32, limit: 30000}
	fLong    = &kind{name: "integer(8)", tag: "i8", bits: 64, limit: 2e9}
	fReal    = &kind{name: "real", tag: "r4", bits: 32, real: true, limit: realLimit}
	fDouble  = &kind{name: "real(8)", tag: "r8", bits: 64, real: true, limit: realLimit}
	fKinds   = []*kind{
		{name: "integer(1)", tag: "i1", bits: 8, limit: 100}, {name: "integer(2)", tag: "i2", bits: 16, limit: 10000},
		fInteger, fLong, fReal, fDouble,
	}
)

var fortranSyntax = &syntax{
	assign: "%s = %s", ifThen: "if (%s) then", orElse: "else", endIf: "end if", while: "do while (%s)", endLoop: "end do", and: ".and.",
	exit: "if (%s) exit", cycle: "if (%s) cycle", jump: "if (%s) goto %d", label: "%d continue",
	open: "(", separator: ",", close: ")",
	counted: func(index, from, to string, step int) string {
		if step == 1 {
			return fmt.Sprintf("do %s = %s, %s", index, from, to)
		}
		return fmt.Sprintf("do %s = %s, %s, %d", index, from, to, step)
	},
}

const fortranFillAndShow = `subroutine fill_%[1]s(a, n, seed)
  %[2]s :: a(n)
  integer :: s, seed
  s = seed
  do i = 1, n
    a(i) = (mod(s, 199) - 99) * %[3]s
    s = mod(s * 75 + 74, 65537)
  end do
end
subroutine show_%[1]s(name, a, n)
  character(*) :: name
  %[2]s :: a(*)
  integer(8) :: h
  h = 0
  do i = 1, n
    h = ishftc(h, 7)
    if (a(i) /= 0) h = ieor(h, %[4]s)
  end do
  print '(a, 1x, i0)', name, h
end
`

// Fortran returns a free-form file with the programs of count seeds, from first
// on. Its lines may be longer than the standard allows.
func Fortran(first, count int) string {
	var out strings.Builder
	for _, k := range fKinds {
		scale, hash := "1", "int(a(i), 8)"
		if k.real {
			scale, hash = "0.37", "transfer(dble(a(i)), h)"
		}
		fmt.Fprintf(&out, fortranFillAndShow, k.tag, k.name, scale, hash)
	}
	for seed := first; seed < first+count; seed++ {
		f := &fortranProgram{generator: newGenerator(seed, fortranSyntax, &out)}
		f.language = f
		f.write()
	}
	out.WriteString("program main\n")
	for seed := first; seed < first+count; seed++ {
		fmt.Fprintf(&out, "  call p%d\n", seed)
	}
	return out.String() + "end\n"
}

type fortranProgram struct {
	*generator
	result  *kind    // of the elemental function, once it may be called
	operand variable // the array dummy of the subroutine
	inMain  bool
	extents []int  // of the array expression being written; nil for a scalar one
	masked  string // the array that the WHERE or FORALL being written assigns
}

func (f *fortranProgram) anyKind() *kind {
	return pick(f.generator, fInteger, fDouble, pick(f.generator, fKinds...))
}

func (f *fortranProgram) lowerBound() int { return pick(f.generator, 1, 1, 1, 0, -3, 2) }

func bounds(v variable) string {
	var dims []string
	for _, d := range v.dims {
		dims = append(dims, fmt.Sprintf("%d:%d", d.low, d.high))
	}
	return fortranSyntax.designator(variable{name: v.name}, dims)
}

func (f *fortranProgram) write() {
	x, a := f.anyKind(), variable{name: "a", kind: f.anyKind(), dims: []span{{1, f.between(3, 9)}}}
	f.line("module m%d\n  implicit none", f.seed)
	f.line("  type record\n    %s :: x = 3\n    %s :: %s = 4\n  end type", x.name, a.kind.name, bounds(a))
	global := variable{name: "global", kind: f.anyKind(), dims: f.shape(f.lowerBound)}
	f.line("  %s :: %s\ncontains", global.kind.name, bounds(global))
	f.function()
	f.subroutine()
	f.line("end module\nsubroutine p%d\n  use m%[1]d\n  implicit none\n  integer :: i, j, k, m, n\n  type(record) :: s, t(5)", f.seed)
	f.variables, f.inMain = []variable{global}, true
	f.indent++
	var allocated []string
	for i := range 3 {
		scalar := variable{name: fmt.Sprint("v", i), kind: f.anyKind()}
		f.line("%s :: %s", scalar.kind.name, scalar.name)
		array := variable{name: fmt.Sprint("a", i), kind: f.anyKind(), dims: f.shape(f.lowerBound)}
		if i == 0 {
			array.kind = f.operand.kind
		}
		switch f.IntN(4) {
		case 0:
			f.line("%s, %s :: %s(:%s)", array.kind.name, pick(f.generator, "allocatable", "pointer"), array.name, strings.Repeat(",:", len(array.dims)-1))
			allocated = append(allocated, bounds(array))
		case 1:
			f.line("%s :: %s\n  common /c%d/ %s", array.kind.name, bounds(array), f.seed, array.name)
		default:
			f.line("%s :: %s", array.kind.name, bounds(array))
		}
		f.variables = append(f.variables, scalar, array)
	}
	if allocated != nil {
		f.line("allocate(%s)", strings.Join(allocated, ", "))
	}
	a.name = "s%a"
	f.variables = append(f.variables, a, variable{name: "s%x", kind: x}, variable{name: "t", kind: x, dims: []span{{1, 5}}, component: "%x"})
	for _, v := range f.variables {
		if v.dims == nil {
			f.line("%s = %s", v.name, f.fit(f.constant(), v.kind))
		} else {
			f.line("call fill_%s(%s, %d, %d)", v.kind.tag, v.name+v.component, v.size(), f.IntN(9999))
		}
	}
	n := f.between(1, 9)
	f.indices = []index{{"n", span{n, n}}}
	f.line("n = %d + command_argument_count()", n)
	f.indent--
	f.block(0, 8)
	for _, v := range f.variables {
		whole := v.name + v.component
		if v.dims == nil {
			whole = "[" + whole + "]"
		}
		f.line("  call show_%s('%d %s', %s, %d)", v.kind.tag, f.seed, v.name, whole, v.size())
	}
	f.line("end")
}

func (f *fortranProgram) function() {
	result := f.anyKind()
	f.variables = []variable{{name: "x", kind: fDouble}, {name: "y", kind: fInteger}}
	f.line("elemental %s function f(x0, y0)\n  real(8), intent(in) :: x0\n  integer, intent(in) :: y0", result.name)
	f.line("  real(8) :: x\n  integer :: y, i, j, k\n  x = x0\n  y = y0")
	f.block(2, 1)
	f.line("  f = %s\nend function", f.fit(f.expression(2), result))
	f.result = result
}

// subroutine writes one that changes an array, which is passed by copy or by descriptor.
func (f *fortranProgram) subroutine() {
	low := f.lowerBound()
	f.operand = variable{name: "d", kind: f.anyKind(), dims: []span{{low, low + f.between(2, 4)}}}
	f.variables = []variable{f.operand, {name: "x", kind: fDouble}}
	upper := pick(f.generator, "", fmt.Sprint(f.operand.dims[0].high), fmt.Sprintf("n%+d", low-1))
	f.line("subroutine g(d, n, x)\n  integer :: n, i, j, k, m\n  real(8), value :: x\n  %s :: d(%d:%s)", f.operand.kind.name, low, upper)
	f.indent++
	f.loop(1)
	f.indent--
	f.line("end subroutine")
}

func (f *fortranProgram) assignment() {
	target := f.element(pick(f.generator, f.variables...))
	f.line("%s = %s", target.text, f.fit(f.expression(f.between(1, 3)), target.kind))
}

func (f *fortranProgram) special(depth int) {
	record := func() string { return pick(f.generator, "s", "t("+f.affine(span{1, 5})+")") }
	array, hasArray := f.pickVariable(func(v variable) bool { return v.dims != nil })
	switch choice := f.IntN(10); {
	case choice == 0:
		f.line("select case (%s)", f.wrapped(span{-2, 5}))
		for _, label := range f.Perm(5)[:3] {
			f.line("case %s", [...]string{"default", "(:-1)", "(0)", "(1:2, 4)", "(5:)"}[label])
			f.block(depth+1, 1)
		}
		f.line("end select")
	case choice == 1 && f.inMain:
		f.line("%s = %s", record(), record())
	case choice == 2 && f.inMain:
		extents := []int{f.operand.size()}
		actual, _ := f.pickVariable(func(v variable) bool { return v.kind == f.operand.kind && holds(v, extents) })
		f.line("call g(%s, %d, dble(%s))", f.section(actual, extents).text, extents[0], f.fit(f.expression(1), fDouble))
	case !hasArray:
		f.assignment()
	case choice == 3:
		f.forall(array)
	default:
		f.arrayAssignment(array)
	}
}

func (f *fortranProgram) forall(array variable) {
	f.indices = append(f.indices, index{"m", array.dims[0]})
	f.masked = array.name
	subscripts := []string{"m"}
	for _, d := range array.dims[1:] {
		subscripts = append(subscripts, f.affine(d))
	}
	// The statement reads the array only through this element, which gfortran handles.
	own := value{f.syntax.designator(array, append([]string{f.affine(array.dims[0])}, subscripts[1:]...)), array.kind, array.kind.limit}
	f.line("forall (m = %d:%d%s) %s = %s", array.dims[0].low, array.dims[0].high, pick(f.generator, "", ", "+f.condition(0)),
		f.syntax.designator(array, subscripts), f.fit(f.arithmetic(own, f.reduced(f.expression(1), 1e12)), array.kind))
	f.indices, f.masked = f.indices[:len(f.indices)-1], ""
}

func (f *fortranProgram) arrayAssignment(array variable) {
	f.extents = f.extentsWithin(array)
	assign := func(prefix string) {
		f.line("%s%s = %s", prefix, f.section(array, f.extents).text, f.fit(f.expression(f.between(0, 2)), array.kind))
	}
	switch f.IntN(6) {
	case 0:
		f.masked = array.name
		assign("where (" + f.mask(array) + ") ")
	case 1:
		f.masked = array.name
		f.line("where (%s)", f.mask(array))
		assign("  ")
		f.line("elsewhere")
		assign("  ")
		f.line("end where")
	default:
		assign("")
	}
	f.extents, f.masked = nil, ""
}
