package fortran_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
	"swsim/internal/ir/irtext"
)

// compile takes source with | for line breaks. The IR must be valid whatever the source is.
func compile(t *testing.T, name, text string, opts fortran.Options) (*ir.Unit, []*diag.Finding) {
	t.Helper()
	var diags diag.List
	file := source.NewFile(name, []byte(strings.ReplaceAll(text, "|", "\n")))
	units := fortran.Compile([]*source.File{file}, opts, &diags)
	if err := irtext.Verify(&irtext.File{Units: units}); err != nil {
		t.Fatalf("%v\n%s", err, file.Text)
	}
	return units[0], diags.Sorted()
}

func TestEachFaultGivesOneMessage(t *testing.T) {
	for _, test := range []struct{ source, want string }{
		{"implicit none|real total|totl = 1|end", "3:1 compile: totl is not declared, and implicit none is in force (did you mean total?)"},
		{"real a(3,3)|a(1) = 0|end", "2:1 compile: a has rank 2, but 1 subscripts are given"},
		{"real a(3), b(4)|a = b|end", "2:5 compile: this has the shape (4), but a has the shape (3)"},
		{"i = 1|b(i) = 0|end", "2:1 compile: b is not an array; declare its dimensions"},
		{"x = 1|y = x(2)|end", "2:5 compile: x is neither an array nor a function"},
		{"x = 'a' + 1|end", "1:9 compile: + cannot be applied to a character(1) and an integer"},
		{"if (3) stop|end", "1:5 compile: a logical is needed here, not an integer"},
		{"i = 3000000000|end", "1:5 compile: 3000000000 does not fit in an integer of kind 4; write 3000000000_8"},
		{"real x|integer x|end", "2:9 compile: x is already declared, at line 1"},
		{"real(3) x|x = 1|y = x|end", "1:6 compile: there is no real of kind 3"},
		{"integer n|real a(n)|end", "2:8 compile: the bounds of a must be constant here"},
		{"integer n|parameter (m = n)|end", "2:16 compile: n is a variable, but a constant is needed here"},
		{"type t|type(t) inner|end type|end", "1:1 compile: type t contains itself"},
		{"type t|real mass|end type|type(t) x|x%mas = 1|end", "5:3 compile: type t has no component mas (did you mean mass?)"},
		{"integer a(2)|data a /1, 2, 3/|end", "2:15 compile: this data statement has more values than variables"},
		{"do i = 1, 2|i = 3|end do|end", "2:1 compile: i is the index of a loop around this statement, so it cannot be changed"},
		{"goto 10|end", "1:6 compile: no statement has the label 10"},
		{"exit|end", "1:1 compile: this exit is not inside a loop"},
		{"select case (i)|case (1:5)|case (3)|end select|end", "3:7 compile: this case overlaps the one at line 2"},
		{"x = sqrt(4)|end", "1:10 compile: the argument x of sqrt must be real or complex, not integer"},
		{"subroutine s(n)|intent(in) n|n = 1|end", "3:1 compile: n has intent(in), so it cannot be changed"},
		{"subroutine s(a)|real a(*)|a = 0|end", "3:1 compile: the size of a is not known, so it needs subscripts here"},
		{"call s(1)|contains|subroutine s(x)|end subroutine|end", "1:8 compile: the argument x of s is a real, but this is an integer"},
		{"call s()|contains|subroutine s(x)|end subroutine|end", "1:6 compile: the argument x of s is missing"},
		{"real a(3)|call s(a)|end|subroutine s(v)|real v(:)|end",
			"2:6 compile: s needs an explicit interface here, because its argument v has an assumed shape (put s in a module and use that, or declare it in an interface block)"},
		{"module m|use m|end", "2:5 compile: module m uses itself, directly or through other modules"},
		{"module m|real, private :: x|end|use m, only: x|x = 1|end", "4:14 compile: x is private to module m"},
		{"real, pointer :: p|p => x|end", "2:6 compile: x is neither a target nor a pointer"},
		{"!$acc parallel loop|x = 1|!$acc end parallel loop|end",
			"1:1 compile: a parallel loop directive must be followed by a counted do loop (move the parallel loop directive to the line before a do loop with an index)"},
		{"!$acc parallel|x = 1|end", "1:1 compile: this parallel directive is never ended (add end parallel after its last statement, in the same block)"},
		{"x = 1|!$acc end data|end", "2:1 compile: end data has no data directive to end (remove it, or move it into the same block as its directive)"},
		{"complex(16) x|x = 1|end", "1:9 unsupported: complex of kind 16 is not supported"},
		{"real(16) x|x = gamma(x)|end", "2:5 unsupported: gamma of a real of kind 16 is not supported"},
		{"real(16) x|print *, x * (1, 2)|end", "2:10 unsupported: complex of kind 16 is not supported"},
		{"call chmod('a')|end", "1:6 unsupported: the intrinsic chmod is not supported (if chmod is your own procedure, declare it external)"},
		{"real a(100000, 100000, 100000)|end", "1:6 limit: this is larger than the limit of 1024 GB for one variable"},
		{"integer, parameter :: a(*) = [(i, i = 1, 100000000)]|end", "1:31 limit: this constant is larger than the limit of 4194304 elements"},
		{"submodule (m) impl|contains|module procedure s|x = y|end procedure|module subroutine t(a)|a = b|end subroutine|end", "1:12 compile: module m is missing (name the file that defines it on the command line, or with -I the folder of gfortran's m.mod)"},
		{"module m|end|submodule (m) impl|contains|module procedure s|implicit none|x = y|end procedure|end",
			"5:18 compile: s has no interface that is marked module (declare it in the module, in an interface block, as a module subroutine or module function)"},
		{"subroutine s(x)|real x(..)|x = 1|end", "3:1 compile: the rank of x is not known, so it needs select rank here"},
		{"subroutine s(x)|real x(..)|call t(x)|end", "3:8 compile: the rank of x is not known, so it needs select rank here"},
		{"subroutine s(x)|real x(2)|select rank (x)|rank (1)|x = 1|end select|end", "3:14 compile: select rank needs an assumed-rank array"},
		{"subroutine s|real, target :: x|real, pointer :: p => x|p = 1|end", "3:23 compile: x is an initial target, so it must have the save attribute"},
		{"subroutine s(a b)|real, intent(in) :: b(:)|b = 1|end", `1:16 compile: expected "," or ")", found "b"`},
		{"module m|type t|contains|final :: f|end type|contains|subroutine f(x)|type(t) x(..)|end subroutine|subroutine s|type(t) y|end subroutine|end",
			"7:12 unsupported: a final subroutine that does not take one scalar is not supported"},
		{"procedure(), pointer :: p|common p|call p|end", "1:25 unsupported: a procedure pointer in COMMON is not supported"},
		{"type t|real, pointer :: p|end type|type(t) x|data x%p /null()/|end", "5:6 unsupported: a pointer in a data statement is not supported"},
		{"subroutine s(c)|character, optional :: c|print *, max('a', 'b', c)|end", "3:24 unsupported: max of a string that may be absent is not supported"},
		{"integer f(2)|print f(2)|end", "2:7 unsupported: a format that starts in an element of a numeric array is not supported"},
		{"module kinds|real(10) unused|end", ""},
		{"implicit none (external)|x = 1|end", ""},
		{"implicit none (external, type)|x = 1|end", "2:1 compile: x is not declared, and implicit none is in force"},
	} {
		_, findings := compile(t, "a.f90", test.source, fortran.Options{})
		var got []string
		for _, f := range findings {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%d:%d %s: %s (%s)", f.Pos.Line, f.Pos.Col, f.Code, f.Message, f.Fix), " ()"))
		}
		if strings.Join(got, "\n") != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.source, strings.Join(got, "\n     "), test.want)
		}
	}
}

func TestExponentialGrowthIsRefusedOnce(t *testing.T) {
	types := func(components string, levels int) string {
		text := "type t0|integer :: x = 1|end type|"
		for i := range levels {
			text += fmt.Sprintf("type t%d|type(t%d) %s|end type|", i+1, i, components)
		}
		return text + fmt.Sprintf("type(t%d) v|", levels)
	}
	for source, want := range map[string]string{
		types("a, b", 70) + "v = t70()|print *, v|end":        "type t15 has more than the limit of 65536 components, with those of its components",
		types("a(1000)", 2) + "namelist /g/ v|read(*, g)|end": "this namelist group has more than the limit of 65536 variables and components",
	} {
		if _, findings := compile(t, "a.f90", source, fortran.Options{}); len(findings) != 1 || findings[0].Message != want {
			t.Errorf("got %v, want %s", findings, want)
		}
	}
}

func TestWhatIsMissingPoisonsOnlyItsUsers(t *testing.T) {
	for _, test := range []struct{ source, want string }{
		{"subroutine s(a, b)|use kinds, only: wp|real(wp) a|real b|a = 1|b = 2|end", "5 module kinds is missing, and wp comes from it"},
		{"subroutine s(b)|use grid|real b(9)|integer i|do i = 1, n|b(i) = sqrt(2.0)|end do|end", "5 module grid is missing, and n may come from it"},
		{"subroutine s(b)|include 'sizes.h'|real b|b = 1|b = n|end", "5 the include file sizes.h is missing, and n may come from it"},
		{"subroutine s|integer, parameter :: np = NP|type t|real v(np), w|end type|type(t) x|x%w = 1|x%v = 2|end", "8 the macro NP is not defined"},
	} {
		unit, findings := compile(t, "a.F90", test.source, fortran.Options{})
		var poisoned []string
		assignments := 0
		ir.Walk(unit.Funcs[0].Body, func(s ir.Stmt) bool {
			if invalid, ok := s.(*ir.Invalid); ok {
				poisoned = append(poisoned, fmt.Sprint(invalid.Pos.Line, " ", invalid.Reason))
			} else if _, ok := s.(*ir.Assign); ok {
				assignments++
			}
			return true
		})
		if len(findings) != 1 || assignments != 1 || strings.Join(poisoned, "; ") != test.want {
			t.Errorf("%s\n%d findings, %d assignments, poisoned %q; want 1, 1, %q", test.source, len(findings), assignments, poisoned, test.want)
		}
	}
}

func TestArrayAssignmentUsesATemporaryOnlyForOverlap(t *testing.T) {
	for statement, want := range map[string]bool{
		"a = a + b": false, "a(:,k) = a(:,k-1)": false, "a = a / sum(a)": false, "a(2:,:) = b(:n-1,:)": false, "where (a > 0) a = b": false,
		"a(2:,:) = a(:n-1,:)": true, "a = transpose(a)": true, "a(:,k) = a(k,:)": true,
	} {
		unit, _ := compile(t, "a.f90", "subroutine s(a, b, n, k)|real a(n,n), b(n,n)|"+statement+"|end", fortran.Options{})
		got := slices.ContainsFunc(unit.Funcs[0].Vars, func(v *ir.Var) bool { return v.Role == ir.Temporary && len(v.Dims) > 0 })
		if got != want {
			t.Errorf("%s: temporary is %v, want %v", statement, got, want)
		}
	}
}

func TestThreadPrivateCommonBlocksGetTheirSpace(t *testing.T) {
	unit, _ := compile(t, "a.f90", "subroutine s|common /local_a/ a, /private_b/ b, /c/ c|!$omp threadprivate(/local_a/, /private_b/)|end", fortran.Options{})
	got := map[string]ir.Space{}
	for _, g := range unit.Globals {
		got[g.Name] = g.Space
	}
	if len(got) != 3 || got["local_a_"] != ir.LDM || got["private_b_"] != ir.Private || got["c_"] != ir.Default {
		t.Errorf("spaces are %v", got)
	}
}

func TestAModuleCompiledApartIsImported(t *testing.T) {
	unit, findings := compile(t, "a.f90", "use state|count = 1|end", fortran.Options{
		FindModule: func(string) (*source.File, syntax.Options, bool) {
			return source.NewFile("state.f90", []byte("module state\ninteger :: count = 5\nend")), syntax.Options{}, true
		},
	})
	if g := unit.Globals[0]; len(findings) > 0 || g.Name != "__state_MOD_count" || g.Linkage != ir.Imported || g.Init != nil {
		t.Errorf("got %+v and %d findings", g, len(findings))
	}
}

// Swapping names and numbers about keeps the syntax, and so reaches the later stages.
func TestDamagedProgramsNeverPanic(t *testing.T) {
	paths, _ := filepath.Glob("../../../testprogs/fortran/*.f*")
	random := rand.New(rand.NewPCG(1, 2))
	isWord := func(c byte) bool { return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var pieces []string
		var words []int
		for start, end := 0, 1; start < len(text); end++ {
			if end == len(text) || isWord(text[end]) != isWord(text[start]) {
				if isWord(text[start]) {
					words = append(words, len(pieces))
				}
				pieces, start = append(pieces, string(text[start:end])), end
			}
		}
		for range 25 {
			damaged := slices.Clone(pieces)
			for range 6 {
				damaged[words[random.IntN(len(words))]] = pieces[words[random.IntN(len(words))]]
			}
			compile(t, filepath.Base(path), strings.Join(damaged, ""), fortran.Options{})
		}
	}
}
