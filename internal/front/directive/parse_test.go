package directive

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// testScope has a vector v, a matrix m, a pointer p, a scalar s and a constant
// n. Its expressions are numbers.
type testScope struct {
	line  Line
	diags *diag.List
}

func (s testScope) Variable(name string, _ int) (*ir.Var, bool) {
	name = strings.ToLower(name)
	v := &ir.Var{Name: name, Type: ir.TypeOf(ir.F64), Dims: make([]ir.Dim, map[string]int{"v": 1, "m": 2}[name])}
	switch name {
	case "p":
		v.Type = ir.TypeOf(ir.Ptr)
	case "v", "m", "s":
	default:
		return nil, name == "n"
	}
	return v, true
}

func (s testScope) Integer(text string, offset int) ir.Expr {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		s.diags.Errorf(diag.Compile, s.line.Pos(offset), "not a number")
		return nil
	}
	return ir.Int32(n)
}

func (s testScope) Condition(text string, offset int) ir.Expr { return s.Integer(text, offset) }

func lineOf(t testing.TB, text string, language ir.Language) Line {
	file := source.NewFile("a", []byte(text))
	return Line{Text: text, Language: language, Pos: func(offset int) source.Pos {
		if offset < 0 || offset > len(text) {
			t.Fatalf("offset %d is outside %q", offset, text)
		}
		return file.Pos(1, offset+1)
	}}
}

func parse(t testing.TB, text string, language ir.Language) (*ir.Directive, *diag.List) {
	line, diags := lineOf(t, text, language), new(diag.List)
	return Parse(line, testScope{line, diags}, diags), diags
}

// summary writes a directive with its values resolved and its ranges inclusive.
func summary(d *ir.Directive) string {
	number := func(e ir.Expr) string {
		if n, ok := ir.IntValue(e); ok {
			return fmt.Sprint(n)
		}
		return ""
	}
	text := string(d.Kind) + ":"
	for _, c := range d.Clauses {
		var items []string
		for _, item := range c.Items {
			word := number(item.Value)
			if c.Kind == Tile || c.Kind == TileMask {
				word = LoopName(item) + word
			}
			if item.Var != nil {
				word = item.Var.Name + "/" + word
			}
			for _, r := range item.Section {
				word += "[" + number(r.Lo) + ".." + number(r.Hi) + "]"
			}
			if item.Order != nil {
				word += fmt.Sprint(item.Order)
			}
			items = append(items, word)
		}
		text += fmt.Sprintf(" %s%s(%s)", c.Kind, c.Operator, strings.Join(items, " "))
	}
	return text
}

func TestParse(t *testing.T) {
	for _, test := range []struct {
		language   ir.Language
		text, want string
	}{
		{ir.Fortran, " PARALLEL  Loop COPYIN (V, M(*,2:5)),collapse(2)", "parallel loop: copyin(v/ m/[..][2..5]) collapse(2)"},
		{ir.Fortran, "parallelloop pcopy(m(:,3)) if(1)", "parallel loop: copy(m/[..][3..3]) if(1)"},
		{ir.Fortran, "loop tile(i:4, j:8) reduction(.AND.:s)", "loop: tile(i4 j8) reduction&&(s/)"},
		{ir.Fortran, "parallel swapin(m(dimension order:2,1))", "parallel: swapin(m/[2 1])"},
		{ir.Fortran, "data annotate(entire(v); readonly=(m); dimension(m(4,0:9)))", "data: entire(v/) readonly(m/) dimension(m/[1..4][0..9])"},
		{ir.Fortran, "data copyin(n, s%part(1:2), /block/)", "data: copyin(  )"},
		{ir.Fortran, "atomic capture", "atomic capture:"},
		{ir.C, "parallel copy(p[2:5], v[:3], m[1][*]) packin(s, 64)", "parallel: copy(p/[2..6] v/[0..2] m/[1..1][..]) packin(s/ )"},
		{ir.C, "loop gang(static:*) vector(length:32) annotate(tilemask(j:m))", "loop: gang() vector(32) tilemask(m/j)"},
		{ir.C, "parallel annotate(dimension(p(10)))", "parallel: dimension(p/[0..9])"},
		{ir.C, "parallel device_type(nvidia) num_gangs(1) dtype(*) async", "parallel: async()"},
		{ir.C, "update self(v)", "update: host(v/)"},
		{ir.C, "wait(1) async(2)", "wait: wait(1) async(2)"},
	} {
		d, diags := parse(t, test.text, test.language)
		if len(diags.Findings) > 0 {
			t.Errorf("%s: %s", test.text, diags.Findings[0].Message)
		} else if got := summary(d); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"paralel loop":                      `1: unknown directive "paralel"; did you mean parallel loop?`,
		"parallel lop":                      `10: unknown clause "lop" on parallel; did you mean loop?`,
		"parallel do":                       `10: unknown clause "do" on parallel; did you mean loop?`,
		"parallel copyot(v)":                `10: unknown clause "copyot" on parallel; did you mean copyout?`,
		"copyin(v)":                         `1: unknown directive "copyin"; copyin is a clause: continue the directive on the line before`,
		"parallel collapse(2)":              `10: parallel does not take the clause collapse; move it to one of: loop, parallel loop`,
		"parallel entire(v)":                `10: entire is a hint, not a clause; write annotate(entire(...))`,
		"parallel annotate(entier(v))":      `19: unknown hint "entier" in annotate; did you mean entire?`,
		"parallel copy(w)":                  `15: w is not declared; `,
		"parallel copy(m(1))":               `15: m has rank 2, but 1 subscripts are given; `,
		"parallel copy(v":                   `14: this parenthesis is never closed; `,
		"parallel copy(v，m)":                `16: expected a comma, found the full-width character '，'; write ,`,
		"parallel copy()":                   `15: expected an argument of copy; `,
		"loop tile(0)":                      `11: a tile size must be positive; `,
		"loop seq gang":                     `10: gang contradicts seq; remove one of the two`,
		"data swap(m(dimension order:1,1))": `29: the order must hold each of the numbers 1 to 2 once; `,
	} {
		_, diags := parse(t, text, ir.Fortran)
		var got []string
		for _, f := range diags.Findings {
			got = append(got, fmt.Sprintf("%d: %s; %s", f.Pos.Col, f.Message, f.Fix))
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%s:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestEndLines(t *testing.T) {
	for _, test := range []struct {
		text   string
		open   ir.DirectiveKind
		closes bool
	}{
		{"END PARALLEL loop", ParallelLoop, true},
		{"endparallel", ParallelLoop, true},
		{"end atomic", AtomicCapture, true},
		{"end parallel loop", Parallel, false},
		{"end data", HostData, false},
	} {
		kind, isEnd := Classify(lineOf(t, test.text, ir.Fortran), new(diag.List))
		if !isEnd || Closes(kind, test.open) != test.closes {
			t.Errorf("%q: kind %q, end %v; want it to close %s: %v", test.text, kind, isEnd, test.open, test.closes)
		}
	}
}

func TestEveryClauseHasADirective(t *testing.T) {
	for kind, spec := range clauses {
		if len(spec.on) == 0 || slices.ContainsFunc(spec.on, func(d ir.DirectiveKind) bool { return !isDirective(d) }) {
			t.Errorf("%s is taken by %q", kind, spec.on)
		}
	}
}

// FuzzParse checks that no text panics, points outside itself, or vanishes
// without an error.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"parallel loop copyin(v, m(*,2:5:9)) tile(i:2) reduction(max:s)", "end parallel loop", "routine(f) seq",
		"data annotate(dimension(p(3)); tilemask(j:m); readonly=(v)) swapin(m(dimension order:2,1))",
		"parallel cache(v:16) copy(p[0:1?2:3]) wait(devnum:1:queues:2) device_type(*)", "cache(readonly:v[1:2])",
	} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, isC bool) {
		language := ir.Fortran
		if isC {
			language = ir.C
		}
		var classified diag.List
		kind, isEnd := Classify(lineOf(t, text, language), &classified)
		d, diags := parse(t, text, language)
		if kind == "" && !classified.HasErrors() || d == nil && !diags.HasErrors() {
			t.Fatalf("%q is dropped without an error", text)
		}
		if !isEnd && d != nil && d.Kind != kind {
			t.Fatalf("%q is classified as %q and parsed as %q", text, kind, d.Kind)
		}
	})
}
