// Package c compiles C, as Sunway users write it, to the kernel IR.
//
// Package syntax supplies an untyped tree. One pass over it resolves names, checks
// types and emits IR. Compiling an expression emits the statements for its side
// effects and yields an operand, which is pure: a place, or one IR expression for
// each lane. So an expression is pure if it emitted nothing, and constant if its
// lanes folded; sizeof compiles its operand and throws the statements away.
//
// An error is reported and then unwinds to the nearest statement or declaration,
// which becomes an ir.Invalid. The compiler is as lenient as GCC 4.2, on which the
// Sunway's is built, and gives none of its warnings.
package c

import (
	_ "embed"
	"fmt"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/front/directive"
	"swsim/internal/front/headers"
	"swsim/internal/ir"
)

// Options are the settings of one compilation.
type Options struct {
	IncludeDirs      []string
	Defines          []string // "N=1", or "N" for the same
	Includes         []string // headers that come before the file
	Side             ir.Side
	Pro              bool // the SW26010-Pro
	IsOpenCL         bool // set by CompileKernels
	IgnoreDirectives bool
	OpenMP           bool          // is taken even under IgnoreDirectives
	Sources          source.Reader // of included files
}

//go:embed predefined.h
var predefined string

type compiler struct {
	options Options
	diags   *diag.List
	types   types.Describer

	scope   *scope
	library *scope    // what undeclared names fall back on; nil until one does
	fn      *function // outside any function, one whose code is thrown away
	owner   *entity   // the function or variable being defined

	atEnd     []func() // what must wait for the end of the file
	entities  []*entity
	linkNames map[string]int
	strings   map[string]*entity
	defined   map[string]bool // the functions that the user's file defines
	pack      int64
	packStack []int64
	routine   source.Pos // of a routine directive that awaits its function
	// foldVariables lets a const variable stand for its constant initial value.
	foldVariables   bool
	notedLongDouble bool

	// For OpenCL.
	kernels      []*kernel
	countedLoops map[*ir.For]*countedLoop
}

// Compile compiles one file. It returns a unit even after errors, with whatever
// could be compiled. The unit is CPE code if the file includes slave.h.
func Compile(file *source.File, options Options, diags *diag.List) *ir.Unit {
	var parsing diag.List
	tree := syntax.Parse(file, options.config(file), &parsing)
	if tree != nil && tree.Headers["slave.h"] && options.Side != ir.CPE {
		if options.Side = ir.CPE; options.Pro { // where a macro names the side
			parsing = diag.List{}
			tree = syntax.Parse(file, options.config(file), &parsing)
		}
	}
	diags.Merge(&parsing)
	unit := &ir.Unit{Name: file.Name, Side: options.Side}
	if tree == nil {
		return unit
	}
	newCompiler(options, diags).file(tree, unit)
	return unit
}

// file compiles a whole tree into unit.
func (c *compiler) file(tree *syntax.Unit, unit *ir.Unit) {
	for _, item := range tree.Items {
		if def, ok := item.(*syntax.FuncDef); ok && !syntax.InLibrary(def.Declarator.Pos) {
			c.defined[def.Declarator.Name] = true
		}
	}
	c.externals(tree.Items)
	for _, finish := range c.atEnd {
		c.attempt(finish)
	}
	c.collect(unit)
}

// Preprocess returns a listing of a file, or nil after reporting an error.
func Preprocess(file *source.File, options Options, listing syntax.Listing, diags *diag.List) []byte {
	config := options.config(file)
	config.OpenACC, config.OpenMP = true, true // a later compilation may want the directives
	return syntax.Preprocess(file, config, listing, diags)
}

func newCompiler(options Options, diags *diag.List) *compiler {
	return &compiler{
		options: options, diags: diags, scope: newFileScope(), fn: newFunction(nil), owner: &entity{},
		linkNames: map[string]int{}, strings: map[string]*entity{}, defined: map[string]bool{},
		countedLoops: map[*ir.For]*countedLoop{},
	}
}

func (o Options) config(file *source.File) syntax.Config {
	var text strings.Builder
	text.WriteString(predefined)
	config := syntax.Config{IncludeDirs: o.IncludeDirs, Sources: o.Sources, Library: headers.FS}
	compiler := []string{"__OPTIMIZE__", "__GNUC__=4", "__GNUC_MINOR__=2"}
	if o.Pro {
		compiler = []string{"__GNUC__=7", "__GNUC_MINOR__=1"}
	}
	defines := append(MachineMacros(o.Pro, o.Side), compiler...)
	config.OpenACC, config.OpenMP = !o.IgnoreDirectives, !o.IgnoreDirectives || o.OpenMP
	if config.OpenMP && directive.MentionsOffload(file.Text) {
		defines = append(defines, directive.OpenMPMacro)
	}
	if config.OpenACC {
		defines = append(defines, "_OPENACC=201306")
	}
	for _, define := range append(defines, o.Defines...) {
		name, value, hasValue := strings.Cut(define, "=")
		if !hasValue {
			value = "1"
		}
		fmt.Fprintf(&text, "#define %s %s\n", name, value)
	}
	if o.IsOpenCL {
		text.WriteString("#include <CL/kernel_language.h>\n")
	}
	for _, header := range o.Includes {
		fmt.Fprintf(&text, "#include \"%s\"\n", header)
	}
	config.Predefined = text.String()
	return config
}

func (c *compiler) externals(items []syntax.Stmt) {
	for _, item := range items {
		c.fn = newFunction(nil)
		c.attempt(func() {
			if def, ok := item.(*syntax.FuncDef); ok {
				c.funcDef(def)
			} else {
				c.stmt(item)
			}
		})
	}
}

// A failure unwinds to attempt once its error has been reported.
type failure struct{ reason string }

// attempt runs compile, and puts the compiler's state back if it fails.
func (c *compiler) attempt(compile func()) (failed *failure) {
	scope, fn, owner, diags, fold, context := c.scope, c.fn, c.owner, c.diags, c.foldVariables, c.fn.context
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if failed, ok = r.(*failure); !ok {
				panic(r)
			}
			c.scope, c.fn, c.owner, c.diags, c.foldVariables, fn.context = scope, fn, owner, diags, fold, context
		}
	}()
	compile()
	return nil
}

// report records an error and returns the failure to panic with.
func (c *compiler) report(code diag.Code, pos source.Pos, fix, format string, args ...any) *failure {
	if !pos.IsValid() || syntax.InLibrary(pos) && c.fn.at.Pos.IsValid() {
		pos = c.fn.at.Pos
	}
	f := c.diags.Errorf(code, pos, format, args...)
	f.Fix = fix
	if c.fn.Func != nil {
		f.Routine = c.fn.Display
	}
	return &failure{f.Message}
}

func (c *compiler) errorf(pos source.Pos, format string, args ...any) *failure {
	return c.report(diag.Compile, pos, "", format, args...)
}

func (c *compiler) unsupported(pos source.Pos, format string, args ...any) *failure {
	return c.report(diag.Unsupported, pos, "", format+" is not supported", args...)
}

func didYouMean(word string, candidates []string) string {
	if near := diag.Nearest(word, candidates); near != "" {
		return "did you mean '" + near + "'?"
	}
	return ""
}
