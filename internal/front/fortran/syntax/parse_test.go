package syntax

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

func checkBody(t *testing.T, name, lines string, opts Options, want string) {
	t.Helper()
	file, diags := parseText(name, lines+"~      end", opts)
	if diags.HasErrors() {
		t.Errorf("%s %q: %v: %s", name, lines, diags.Findings[0].Pos, diags.Findings[0].Message)
	} else if got := dump(file.Units[0].Body); got != "["+want+"]" {
		t.Errorf("%s %q:\n got %s\nwant [%s]", name, lines, got, want)
	}
}

var statements = []struct{ in, want string }{
	{"if(i) = 1", "Assign{if(i) 1}"},
	{"p%q(1:) => t", "Assign{p%q(1:) t Pointer}"},
	{"if (x) call s(*10, k=%val(n))", "If{[x [Call{s [*10; k %val(n)]}]]}"},
	{"if (x) 1, 2, 3", "ArithmeticIf{x *1 *2 *3}"},
	{"a: if (x) then; else if (y) then a; exit a; else; end if a", "If{a [x; y [Exit{a}]; ]}"},
	{"do 10 i=1,2; do 10, j=1,n,2; 10 x=1; y=2", "Do{i 1 2 [Do{j 1 n 2 [Assign{10: x 1}]}]}; Assign{y 2}"},
	{"do 10 e1=1,2; 10 end do", "Do{e1 1 2 [Continue{10:}]}"},
	{"do while (x); if (y) then; 5 end if; 6 end do", "Do{x [If{[y]}; Continue{5:}; Continue{6:}]}"},
	{"do concurrent (i=1:n, i>2) local(t); end do", "Forall{Concurrent [i 1 n] i>2 [t]}"},
	{"forall (i=1:n:2) a(i)=0", "Forall{[i 1 n 2] [Assign{a(i) 0}]}"},
	{"where (m); a=1; elsewhere (n); else where; end where", "Where{[m [Assign{a 1}]; n; ]}"},
	{"select case (i); case default; case (1,:0); stop 1; end select", "SelectCase{i [; [1; :0] [Stop{1}]]}"},
	{"select type (p=>q); type is (real(8)); class is (realm); end select", "SelectType{p q [1 8; 8 realm]}"},
	{"associate (a=>b+1); block; end block; end associate", "Associate{[a b+1] [Block{}]}"},
	{"go to (1,2), i; goto k (1); assign 1 to k", "ComputedGoto{[*1; *2] i}; AssignedGoto{k [*1]}; AssignLabel{*1 k}"},
	{"allocate(real(8) :: a(0:n), stat=i)", "Allocate{1 8 [a(0:n)] [stat i]}"},
	{"print 10, (a(i), i=1,n), (x==1)", "IO{write [unit *; fmt *10] [(a(i),i=1,n); (x==1)]}"},
	{"read (5,*,end=9) x; end file 3", "IO{read [unit 5; fmt *; end *9] [x]}; IO{endfile [unit 3]}"},
	{"1 format(3hA;!,2x4h')( ,'a')", "Format{1: (3hA;!,2x4h')( ,'a')}"},
	{"real*8 h, d1(2), e*4", "TypeDecl{1 8 [h; d1 [2]; e 4]}"},
	{"character(len=*), dimension(0:,:) :: s*2 = 'a'", "TypeDecl{6 * [0; ] [s 2 'a']}"},
	{"integer i /2*3/; real functions(10)", "TypeDecl{[i [2 3]]}; TypeDecl{1 [functions [10]]}"},
	{"implicit real*8 (a-b), real(4) (c), real (d)", "Implicit{[1 8 97 98; 1 4 99 99; 1 100 100]}"},
	{"common a, /b/ c(2) // d", "Common{[[a]; b [c [2]]; [d]]}"},
	{"data a, (b(i),i=1,2) /2*-1., 2*2ha!/ c /(1,2)/", "Data{[[a; (b(i),i=1,2)] [2 -1.; 2 'a!']; [c] [(1,2)]]}"},
	{"pointer (p, x(*)), (q, y); equivalence (a, b(1))", "CrayPointer{[p x [*]; q y]}; Equivalence{[[a; b(1)]]}"},
	{"use m, only: a=>b, operator(.eq.)", "Use{m Only [a b; operator(==) operator(==)]}"},
	{"type t; sequence; real x; contains; final f; end type t", "TypeDef{t Sequence [TypeDecl{1 [x]}] [Final{[f]}]}"},
	{"interface operator(/); module procedure a; end interface", "Interface{operator(/) [a]}"},
	{"interface; real function f(x) result(y); end; end interface", "Interface{[function f [x] y 1]}"},
	{"enum, bind(c); enumerator :: a=1, b; end enum", "Enum{[a 1; b]}"},
	{"entry e(a, *)", "Entry{e [a; *]}"},
}

// In fixed form each statement must parse alike with its blanks gone.
func TestStatements(t *testing.T) {
	for _, c := range statements {
		checkBody(t, "t.f90", c.in, Options{}, c.want)
		if !strings.Contains(c.in, "format") {
			checkBody(t, "t.f", "      "+strings.ToUpper(strings.ReplaceAll(c.in, " ", "")), Options{}, c.want)
		}
	}
}

func TestExpressions(t *testing.T) {
	for in, want := range map[string]string{
		"-a**b**c*d+e":               "{{-{{a**{b**c}}*d}}+e}",
		"a**-b*c":                    "{{a**{-b}}*c}",
		".not.a<b.and.c.or.d.xor.e":  "{{{{.not.{a<b}}.and.c}.or.d}.neqv.e}",
		"1.eq.2.e0.and.1.d0.gt..5_k": "{{1==2.e0}.and.{1.d0>.5_k}}",
		".inv.a*b.dot.c//d":          "{{{.inv.a}*b}.dot.{c//d}}",
		"(/ a/2, (i,i=1,3) /)":       "[a/2,(i,i=1,3)]",
		"a(::2, n:)(1:1)":            "a(::2,n:)(1:1)",
		`"it's"(1:2) // k_'a''b'`:    `{'it''s'(1:2)//'a''b'}`,
		"z'Ff' + '17'o":              "{z'ff'+o'17'}",
	} {
		file, diags := parseText("t.f90", "x = "+in+"~end", Options{})
		if diags.HasErrors() {
			t.Errorf("%s: %s", in, diags.Findings[0].Message)
		} else if got := bracketed(file.Units[0].Body[0].(*Assign).Value); got != want {
			t.Errorf("%s groups as %s, want %s", in, got, want)
		}
	}
}

func TestSourceForms(t *testing.T) {
	card := func(text, tail string) string { return fmt.Sprintf("%-72s%s", text, tail) }
	for _, c := range []struct{ name, in, want string }{
		{"t.f", "      do 10 i = 1.5", "Assign{do10i 1.5}"},
		{"t.FOR", "\xef\xbb\xbfC \xd6\xd0\r~* x\r~ 1 0  a b =\r~c~~     !1 ! it's\r~     #+ 2", "Assign{10: ab 1+2}"},
		{"t.f77", "10\tx = 1~\t1+ 2~\ty = 3", "Assign{10: x 1+2}; Assign{y 3}"},
		{"t.f", card("      x = 1", "SEQ00010") + "~" + card("", "SEQ00020") + "~     0y = 2", "Assign{x 1}; Assign{y 2}"},
		{"t.f", "      s = 'a~     &b'", "Assign{s 'a" + strings.Repeat(" ", 60) + "b'}"},
		{"t.f90", "s = 'a! &~! note~  & b' // & ! more~ t; ; ca&~&ll f", "Assign{s 'a!  b'//t}; Call{f}"},
		{"t.f90", "s = '中文，' ! （注）", "Assign{s '中文，'}"},
		{"t.f90", "!$ACC loop &~! x~!$acc tile(1&~!$acc&6) ! c~!$omp do~!$ x=1", "Directive{loop   tile(16)}"},
		{"t.f", "c$acc loop~" + card("*$acc&seq", "SEQ00010") + "~C$OMP THREADPRIVATE(/b/,~C$OMP& c)", "Directive{loop seq}; ThreadPrivate{[/b/; c]}"},
		{"t.f", card("!$acc loop", "seq"), "Directive{" + card("!$acc loop", "seq")[6:] + "}"},
		{"t.F90", "#define N 4~!$acc loop tile(N)~include 'mpif.h' ! c", "Directive{loop tile(4)}; TypeDecl{[n]}"},
		{"t.f", "      INCLUDE \"mpif.h\"", "TypeDecl{[n]}"},
	} {
		checkBody(t, c.name, c.in, Options{Headers: fstest.MapFS{"mpif.h": {Data: []byte("      integer N")}}}, c.want)
	}
	checkBody(t, "t.f", card("      x = 1", "+ 2"), Options{FixedLineLength: 132}, "Assign{x 1+2}")
	checkBody(t, "t.f", "!$acc loop~x = 1", Options{Form: FreeForm, IgnoreDirectives: true}, "Assign{x 1}")
}

func TestUnits(t *testing.T) {
	file, diags := parseText("t.f90", "module m~contains~!$acc routine~pure character(2) function f() bind(c, name='g')~9 end function~end~"+
		"block data~end block data~x = 1~end", Options{})
	const want = "[module m [function f 'g' 6 2 Pure [Directive{routine}; Continue{9:}]]; block data; [Assign{x 1}]]"
	if got := dump(file.Units); got != want || diags.HasErrors() {
		t.Errorf("got %s and %v", got, diags.Findings)
	}
}

// Each mistake is one finding, however much follows it.
func TestErrors(t *testing.T) {
	for _, c := range []struct{ name, in, want string }{
		{"t.f90", "x = 1 +", "1:8: expected an expression, found the end"},
		{"t.f90", "x = f(1, &~  2 3)", `2:5: expected "," or ")", found "3"`},
		{"t.f90", "call f(a，b)", "1:9: full-width comma"},
		{"t.f90", "call f\xa3\xa8a)", "1:7: full-width left parenthesis"},
		{"t.f90", "print *, 'abc", "1:10: this string has no closing quote"},
		{"t.f90", "intger i", `1:1: no statement starts with "intger"`},
		{"t.f90", "real, alocatable :: a", "1:7: alocatable is not an attribute"},
		{"t.f90", "open(1, fil='a')", "1:9: OPEN has no specifier fil="},
		{"t.f90", "if (a b) then~else~end if", `1:7: expected ")"`},
		{"t.f90", "if (a)~end if", "1:7: expected THEN"},
		{"t.f90", "if (a) end", "1:8: this statement cannot follow"},
		{"t.f90", "do i = 1~end do", `1:9: expected ","`},
		{"t.f90", "do~if (a) then~end do", "2:1: this IF has no END IF"},
		{"t.f90", "do 10 i=1,2", "1:1: no statement with the label 10"},
		{"t.f90", "x=1~end do", "2:1: this END DO ends nothing"},
		{"t.f90", "a: do~end do b", "2:1: the DO of line 1 is not named b"},
		{"t.f90", "if (a) then~else~else~end if", "3:1: ELSE cannot follow the ELSE of line 2"},
		{"t.f90", "subroutine s(a,~x=1", "1:16: expected a name"},
		{"t.f90", "subroutine s~subroutine t", "1:1: this SUBROUTINE has no END"},
		{"t.f90", "x = 1 + &~!$acc loop", "1:9: no line continues"},
		{"t.f90", "!$acc loop &~x=1", "1:1: this directive ends with &"},
		{"t.f90", "include 'absent.h'", "1:9: cannot find the included file absent.h"},
		{"t.f90", "sync all", "1:1: the SYNC ALL statement is not supported"},
		{"t.f90", "real a[*]", "1:7: coarrays are not supported"},
		{"t.f", "x = 1", "1:1: columns 1 to 5 can hold only a label"},
		{"t.f", "      call f(70habc)", "1:14: this Hollerith constant has fewer"},
		{"t.f90", "x = " + strings.Repeat("(", 1000), "nests deeper than the limit"},
		{"t.f90", strings.Repeat("do~", 1000), "nest deeper than the limit"},
		{"t.f90", "x = " + strings.Repeat("1+&~", MaxStatementSize/2), "longer than the limit"},
	} {
		_, diags := parseText(c.name, c.in+"~      end", Options{})
		var got []string
		for _, f := range diags.Findings {
			got = append(got, fmt.Sprintf("%v: %s", f.Pos, f.Message))
		}
		if len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("%.40q gives %q, want %q", c.in, got, c.want)
		}
	}
}

func TestDirectiveExpression(t *testing.T) {
	file, diags := parseText("t.f90", "  !$acc if(N > &~  !$acc  M) x(1 +)~end", Options{})
	d := file.Units[0].Body[0].(*Directive)
	x := d.ParseExpr(len("if("), strings.Index(d.Text, ")"), diags).(*Binary)
	if got := fmt.Sprint(d.Pos, " ", String(x), " ", x.Y.Position()); got != "t.f90:1:3 N>M t.f90:2:10" {
		t.Errorf("got %s", got)
	}
	if _, bad := d.ParseExpr(strings.Index(d.Text, "1"), len(d.Text)-1, diags).(*BadExpr); !bad || diags.Findings[0].Pos.String() != "t.f90:2:18" {
		t.Errorf("a wrong expression gives %v", diags.Findings)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range statements {
		f.Add(c.in+"~end", false)
		f.Add("c$acc loop~c$acc&seq~      "+c.in+"~     &~\tend", true)
	}
	f.Fuzz(func(t *testing.T, in string, fixed bool) {
		if strings.Contains(strings.ToLower(in), "include") {
			t.Skip("it would read files of the host")
		}
		file, diags := parseText(map[bool]string{true: "t.f", false: "t.f90"}[fixed], in, Options{})
		dump(file.Units) // which panics at a nil in a list
		for _, f := range diags.Findings {
			if !f.Pos.IsValid() || f.Pos.Line < 1 || f.Pos.Col < 1 {
				t.Errorf("%q is at %v", f.Message, f.Pos)
			}
		}
	})
}

func BenchmarkParse50000Lines(b *testing.B) {
	const routine = "subroutine s(a, n)\n  real(8) :: a(n, n)\n  do j = 2, n\n    if (j > 2) then\n      a(i, j) = 0.25d0 * (a(i-1, j) + a(i+1, j))\n" +
		"    end if\n  end do\n  ! a comment\n  print *, 'done', n\nend\n"
	text := []byte(strings.Repeat(routine, 5000))
	for b.Loop() {
		Parse(source.NewFile("t.f90", text), Options{}, new(diag.List))
	}
}
