package irtext

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

func parse(text []byte) (*File, string) {
	var diags diag.List
	if f := Parse(source.NewFile("t.ir", text), &diags); f != nil {
		return f, ""
	}
	return nil, fmt.Sprint(diags.Findings[0].Pos, ": ", diags.Findings[0].Message)
}

func sample(t testing.TB) []byte {
	text, err := os.ReadFile("testdata/all.ir")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestSamplePrintsAsItWasWritten(t *testing.T) {
	text := sample(t)
	f, message := parse(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
	if f == nil {
		t.Fatal(message)
	}
	if printed := Print(f, PrintOptions{Sources: true}); !bytes.Equal(text, printed) {
		t.Errorf("%s", diff.Diff("written", text, "printed", printed))
	}
	fn := f.Units[0].Funcs[0]
	store := fn.Body[0].(*ir.Directive).Body[0].(*ir.For).Body[0].(*ir.Assign).Dst
	if store.Var != f.Units[0].Globals[0].Members[0] || store.Scalar != ir.F64 || store.Index[1].Dim != store.Var.Dims[1] || store.Pos.String() != "a.f90:7:9" {
		t.Errorf("what the text implies is wrong: %+v", store)
	}
	if zero := fn.Body[len(fn.Body)-1].(*ir.Return).Values[0].(*ir.Const); !math.Signbit(zero.Float()) {
		t.Error("-0.0 lost its sign")
	}
}

// A field that is added to the IR and not to the text would be lost from objects.
func TestEveryFieldOfTheIRIsPrinted(t *testing.T) {
	var code []byte
	for _, name := range []string{"fields.go", "print.go", "printexpr.go"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		code = append(code, text...)
	}
	nodes := []any{ir.Unit{}, ir.Assign{}, ir.Call{}, ir.Const{}, ir.Convert{}, ir.Math{}, ir.Clause{}}
	for _, build := range newStmt {
		nodes = append(nodes, build(ir.At{}))
	}
	seen := map[reflect.Type]bool{}
	var check func(reflect.Type)
	check = func(node reflect.Type) {
		if node.Kind() == reflect.Pointer || node.Kind() == reflect.Slice {
			check(node.Elem())
		}
		if node.Kind() != reflect.Struct || node.PkgPath() != "swsim/internal/ir" || seen[node] {
			return
		}
		seen[node] = true
		for field := range node.Fields() {
			if !field.Anonymous && !bytes.Contains(code, []byte("."+field.Name)) {
				t.Errorf("%s.%s is not printed", node, field.Name)
			}
			check(field.Type)
		}
	}
	for _, node := range nodes {
		check(reflect.TypeOf(node))
	}
}

func TestExampleInTheManualParses(t *testing.T) {
	page, err := os.ReadFile("../../../docs/ir.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "## An example\n\n    ")
	example, _, _ = strings.Cut(example, "\nThe first line")
	if f, message := parse([]byte(example)); f == nil {
		t.Error(message)
	}
}

func TestBadText(t *testing.T) {
	inFunc := func(body string) string {
		return fmt.Sprintf("%s%d\nprogram\nfunc f {\nvar %%i type #i32\n%s\n}\n", magic, Version, body)
	}
	for text, want := range map[string]string{
		"swsim-ir 0\n":                     "t.ir:1:1: this file was made by another version of swsim (format 0, not 1): rebuild it",
		inFunc("%j = 1w"):                  "t.ir:5:1: %j is not declared",
		inFunc("goto ^out"):                "t.ir:5:6: ^out is not declared",
		inFunc("%i = 1w 2w"):               `t.ir:5:9: expected the end of the line, found "2w"`,
		inFunc("@3:1 %i = 1w"):             "names no declared file",
		inFunc("%i = 1"):                   "invalid IR in f: the assigned value is i64, not i32",
		inFunc("call f(1)"):                "the call does not match f",
		inFunc("%i = 0x7f0000f000000000f"): "expected a number that f32 can hold",
		inFunc("copy %i"):                  "a place needs a variable or a pointer",
		inFunc("var %p type #ptr storage based addr %p"):  "depend on itself",
		inFunc("%i = " + strings.Repeat("(", 2*maxDepth)): "nested more deeply than the limit",
	} {
		if _, got := parse([]byte(text)); !strings.Contains(got, want) {
			t.Errorf("%.100q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

// FuzzParse shows that no text panics, and that what parses survives printing.
func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, _ := parse(text)
		if file == nil {
			return
		}
		printed := Print(file, PrintOptions{Sources: true})
		if again, message := parse(printed); again == nil {
			t.Fatalf("%s\n%s", message, printed)
		}
	})
}

func TestAnEmptyFirstAttributeIsPrinted(t *testing.T) {
	file, message := parse(fmt.Appendf(nil, "%s%d\nprogram\nfunc f {\ndirective \"\" {\n}\n}\n", magic, Version))
	if file == nil {
		t.Fatal(message)
	}
	if printed := Print(file, PrintOptions{}); !bytes.Contains(printed, []byte(`directive "" {`)) {
		t.Errorf("%s", printed)
	}
}
