package link_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/ir/irtext"
	"swsim/internal/ir/link"
)

func parse(t *testing.T, text string) []*ir.Unit {
	t.Helper()
	var diags diag.List
	file := irtext.Parse(source.NewFile("test.ir", fmt.Appendf(nil, "swsim-ir %d\nfile 1 name \"a.c\"\n%s", irtext.Version, text)), &diags)
	if file == nil {
		t.Fatal(diags.Findings[0].Pos, diags.Findings[0].Message)
	}
	return file.Units
}

// mustLink returns the program, and its text with single spaces.
func mustLink(t *testing.T, opts link.Options, text string) (*ir.Program, string) {
	t.Helper()
	var diags diag.List
	opts.IsRuntime = func(name string) bool { return name == "printf" || name == "mpi_init_" }
	file := &irtext.File{Program: link.Link(parse(t, text), opts, &diags)}
	for _, f := range diags.Findings {
		t.Error("unexpected finding:", f.Message)
	}
	if err := irtext.Verify(file); err != nil {
		t.Error(err)
	}
	return file.Program, strings.Join(strings.Fields(string(irtext.Print(file, irtext.PrintOptions{}))), " ")
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func TestEachSideFindsItsOwnFunctions(t *testing.T) {
	_, text := mustLink(t, link.Options{}, `
unit
func main language c {
  call step()
  call printf(func slave_step)
  call mpi_init__()
  call get_id_()
  call helper()
}
func step {
}
func printf {
}
func helper linkage internal {
}
unit
func get_id__ {
}
func helper linkage internal {
}
unit side cpe
func step {
  call step()
  call printf()
  call slave_printf()
}`)
	wantText(t, text,
		"func main display \"main\" language c { call step() call printf.0() call mpi_init_() call get_id__() call helper.1() }",
		"func helper.2",
		"side cpe { call slave_step() call printf() call printf() }")
}

func TestCallsAreAdapted(t *testing.T) {
	_, text := mustLink(t, link.Options{}, `
unit
func main language c {
  var %r type #i32
  call wide(1w, 2w, 3w) into %r
  call wide()
  call varied(1w, 2w, 1.5f)
}
func wide language c result i64 {
  param %n type #i64
}
func varied language c variadic {
  param %n type #i32
  param %rest type #ptr
}`)
	wantText(t, text, "call wide(1) into %1 %r = i32(%1)", "call wide(0) into %2",
		"%3:i64 = 2 %3(offset 8):f64 = f64(1.5f) call varied(1w, &%3)")
}

func TestCommonBlocksMergeIntoTheLargest(t *testing.T) {
	prog, _ := mustLink(t, link.Options{}, `
unit
global $__BLNK__ linkage common size 8 align 4
global $table size 8 reloc (global $__BLNK__)
func main {
  var %a type #i32 storage static global $__BLNK__
}
unit
global $__BLNK__ linkage common size 32 align 8 init (data "x")`)
	block := prog.Globals[0]
	if len(prog.Globals) != 2 || block.Size != 32 || block.Align != 8 || len(block.Init) != 1 {
		t.Errorf("%d globals, the first %+v", len(prog.Globals), block)
	}
	if prog.Funcs[0].Vars[0].Global != block || prog.Globals[1].Relocs[0].Global != block {
		t.Error("a use does not point at the merged block")
	}
}

const deadCode = `
unit
global $missing linkage imported size 4
global $table size 8 reloc (func "pointed")
func main {
  var %t type #ptr storage static global $table
}
func pointed {
}
func dead {
  var %m type #i32 storage static global $missing
  @1:1:1 call absent(%m)
}`

func TestUnreachableCodeMayUseUndefinedNames(t *testing.T) {
	prog, _ := mustLink(t, link.Options{}, deadCode)
	var kept []string
	for _, f := range link.Prune(prog, link.Main).Funcs {
		kept = append(kept, f.Name)
	}
	if !slices.Equal(kept, []string{"main", "pointed"}) {
		t.Error("pruning kept", kept)
	}
}

func TestPartialLinkListsUndefinedNames(t *testing.T) {
	var uses []string
	record := func(u link.Undefined) { uses = append(uses, u.User.Name+" "+u.Name) }
	mustLink(t, link.Options{Partial: record}, strings.Replace(deadCode, "main", "first", 1))
	if !slices.Equal(uses, []string{"dead missing", "dead absent"}) {
		t.Error("undefined:", uses)
	}
}

func TestSelectTakesOnlyWhatIsNeeded(t *testing.T) {
	units := parse(t, `
unit name "main"
func main {
  call printf(func slave_kernel)
}
unit name "mpe helper"
func helper {
}
unit name "cpe helper" side cpe
func helper {
}
unit name "kernel" side cpe
func kernel {
  call helper()
}
unit name "second kernel" side cpe
func kernel {
}`)
	var members []link.Member
	for _, unit := range units[1:] {
		members = append(members, link.Member{unit})
	}
	var names []string
	for _, unit := range link.Select(units[:1], members) {
		names = append(names, unit.Name)
	}
	if !slices.Equal(names, []string{"main", "kernel", "cpe helper"}) {
		t.Error("selected", names)
	}
}
