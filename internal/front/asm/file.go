package asm

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// Options are the settings of one compilation.
type Options struct {
	IncludeDirs []string
	Defines     []string
	Sources     source.Reader // of included files
	Pro         bool          // the SW26010-Pro
	ForMPE      bool          // the user has asked for MPE code, which is refused
}

// A file is an assembly file that is being compiled.
type file struct {
	options Options
	unit    *ir.Unit

	sections  map[string]*section
	order     []*section
	section   *section // the current one
	previous  *section
	functions []*function
	entries   map[string]*function // by each label at which they start
	called    map[string]bool
	declared  map[string]bool // as functions
	linkage   map[string]ir.Linkage
	sizes     map[string]int64
	places    map[string]place // of the symbols of data
}

// Compile compiles one file, which is always CPE code. It returns a unit even after errors.
func Compile(text *source.File, options Options, diags *diag.List) *ir.Unit {
	f := &file{
		options: options, unit: &ir.Unit{Name: text.Name, Side: ir.CPE},
		sections: map[string]*section{}, entries: map[string]*function{}, called: map[string]bool{}, declared: map[string]bool{},
		linkage: map[string]ir.Linkage{}, sizes: map[string]int64{}, places: map[string]place{},
	}
	report := func(err *Error) { diags.Errorf(err.Code, err.Pos, "%s", err.Message).Fix = err.Fix }
	err := attempt(func() {
		if options.ForMPE {
			panic(refuseMPE(&statement{pos: text.Pos(0, 0)}))
		}
		statements := expand(read(text, options, diags))
		f.findDeclarations(statements)
		f.switchTo(".text", "")
		for _, s := range statements {
			f.add(s)
		}
		f.makeGlobals()
	})
	if err != nil {
		report(err)
		return f.unit
	}
	for _, fn := range f.usedFunctions() {
		if fn.err != nil {
			report(fn.err)
		} else {
			f.unit.Funcs = append(f.unit.Funcs, fn.Func)
		}
	}
	return f.unit
}

func refuseMPE(s *statement) *Error {
	return s.unsupported("give swsim the C or Fortran source; if make generated this file, remove it and build again", "an assembly file for the MPE")
}

// findDeclarations notes what is said of symbols, which may come after their definitions.
func (f *file) findDeclarations(statements []*statement) {
	for _, s := range statements {
		switch strings.ToLower(s.name) {
		case ".globl", ".global":
			for _, name := range s.args {
				f.linkage[name] = ir.Exported
			}
		case ".weak":
			f.linkage[s.arg(0)] = ir.Weak
		case ".ent":
			f.declared[strings.Fields(s.arg(0) + " .")[0]] = true
		case "bsr", "call":
			f.called[s.arg(max(0, len(s.args)-1))] = true
		}
	}
}

func (f *file) isFunction(symbol string) bool { return f.entries[symbol] != nil || f.called[symbol] }

// remarks are the directives that say nothing which swsim needs, or that findDeclarations has read.
var remarks = strings.Fields(".set .file .loc .ident .type .globl .global .weak .local .hidden .extern .ent .end .frame .mask .fmask .prologue")

func (f *file) add(s *statement) {
	switch name := strings.ToLower(s.name); {
	case slices.Contains(remarks, name) || strings.HasPrefix(name, ".cfi_"):
	case name == ".arch":
		if !slices.Contains([]string{"sw3", "sw3a", "sw9", "sw9a", "slave"}, s.arg(0)) && !f.options.Pro {
			panic(refuseMPE(s))
		}
	case name == ".section":
		f.switchTo(s.arg(0), strings.Join(s.args[1:min(2, len(s.args))], ""))
	case name == ".text" || name == ".data" || name == ".bss" || name == ".rodata":
		f.switchTo(name, "")
	case name == ".previous":
		f.switchTo(f.previous.name, "")
	case name == ".size":
		if !strings.Contains(s.arg(1), "-") { // or else it is the distance to the symbol's end, which shows anyway
			f.sizes[s.arg(0)] = s.number(s.arg(1), nil)
		}
	case name == ".comm" || name == ".lcomm":
		f.addCommon(s, name == ".lcomm")
	case f.section.isIgnored:
	case f.section.isCode:
		f.addCode(s)
	default:
		f.section.add(s)
	}
}

// addCode adds a statement to the current function. A label begins a new one if it is
// declared to, or is exported, or is called and is not a second name for the same place.
func (f *file) addCode(s *statement) {
	var current *function
	if len(f.functions) > 0 {
		current = f.functions[len(f.functions)-1]
	}
	_, isExported := f.linkage[s.label]
	isAlias := strings.HasPrefix(s.label, "$ng..") || strings.HasSuffix(s.label, "..ng")
	if s.label != "" && !isAlias && (f.declared[s.label] || isExported || f.called[s.label]) {
		if current != nil && !current.endsWithJump() {
			// Control runs on into the new function, unless a call before it never returns.
			current.statements = append(current.statements, scanText("br "+s.label, s.pos)...)
		}
		current = f.addFunction(s)
		f.entries[s.label] = current
	}
	switch {
	case current != nil:
		if isAlias {
			f.entries[s.label] = current
		}
		current.statements = append(current.statements, s)
		current.End = s.pos
	case s.label == "" && !strings.HasPrefix(s.name, "."):
		err := s.errorf("'%s' is in no function", s.text)
		err.Fix = "put a label before it, and name that with .globl"
		panic(err)
	}
}

func (f *function) endsWithJump() bool {
	for _, s := range slices.Backward(f.statements) {
		if name := strings.ToLower(s.name); name != "" && name[0] != '.' && !strings.HasSuffix(name, "nop") {
			return name == "ret" || name == "br"
		}
	}
	return false
}

func (f *file) addFunction(s *statement) *function {
	if f.entries[s.label] != nil {
		panic(s.errorf("the label '%s' is defined twice", s.label))
	}
	fn := &function{file: f, Func: &ir.Func{
		Name: s.label, Display: strings.TrimPrefix(s.label, ir.CPEPrefix), Pos: s.pos, Language: ir.C, Linkage: f.linkageOf(s.label), Assembly: true,
	}}
	f.functions = append(f.functions, fn)
	return fn
}

func (f *file) linkageOf(symbol string) ir.Linkage {
	if linkage, isVisible := f.linkage[symbol]; isVisible {
		return linkage
	}
	return ir.Internal
}

// usedFunctions lowers and returns the functions that other files can reach. A compiler's
// output holds many that are never called, with instructions that nothing defines.
func (f *file) usedFunctions() []*function {
	var pending []*function
	for _, fn := range f.functions {
		if fn.Linkage != ir.Internal || fn.isUsed {
			pending = append(pending, fn)
		}
	}
	lowered := map[*function]bool{}
	for i := 0; i < len(pending); i++ {
		if fn := pending[i]; !lowered[fn] {
			lowered[fn] = true
			fn.err = attempt(fn.lower)
			pending = append(pending, fn.uses...)
		}
	}
	return slices.DeleteFunc(f.functions, func(fn *function) bool { return !lowered[fn] })
}
