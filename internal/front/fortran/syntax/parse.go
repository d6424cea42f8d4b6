package syntax

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/front/fortran/cpp"
)

// Limits, well above real use.
const (
	MaxNesting       = 500     // of constructs, and of parentheses
	MaxStatementSize = 1 << 20 // bytes, with its continuation lines
)

// Form is a source form.
type Form uint8

const (
	FormByName Form = iota // .f, .for, .ftn, .fpp and .f77 are fixed, in any case
	FixedForm
	FreeForm
)

// Kinds says which default kinds are 8 bytes rather than 4.
type Kinds struct {
	WideReal    bool // also complex; double precision stays 8 bytes
	WideInteger bool // also logical
}

// Options say how to read a file.
type Options struct {
	IncludeDirs      []string
	Defines          []string // "N=1" or "DEBUG"
	Form             Form
	Preprocess       bool // implied by a suffix in capitals, and by a line that starts with #
	FixedLineLength  int  // 0 means 72; a negative length means no limit
	IgnoreDirectives bool // OpenACC lines are comments, and so are OpenMP's unless OpenMP is set
	OpenMP           bool `json:",omitempty"`
	Kinds
	Sources  source.Reader   `json:"-"` // of included files
	Included []cpp.Inclusion // of an earlier reading, whose files take the place of those on disk
	Headers  fs.FS           // searched last for included files; may be nil
}

// FixedFormSuffixes name the files that are in fixed form by default, in any letter case.
var FixedFormSuffixes = []string{".f", ".for", ".ftn", ".fpp", ".f77"}

// IsFixedForm reports whether the file called name is read in fixed form.
func (o Options) IsFixedForm(name string) bool {
	return o.Form == FixedForm || o.Form == FormByName && slices.Contains(FixedFormSuffixes, strings.ToLower(filepath.Ext(name)))
}

// Parse returns the tree of a file, however many errors it reports.
func Parse(file *source.File, opts Options, diags *diag.List) *File {
	if opts.IsFixedForm(file.Name) {
		opts.Form = FixedForm
	}
	omp := ompModeOf(file, opts)
	lines := linesOf(file, opts, omp, diags)
	n := &nester{reader: newReader(lines, opts, omp, diags), diags: diags}
	units := n.file()
	for _, unit := range units {
		unit.Kinds = opts.Kinds
	}
	return &File{Source: file, Units: units, Included: lines.Included()}
}

// ParseExpr parses Text[start:end] as one expression. If it is not one,
// ParseExpr reports that and returns a *BadExpr.
func (d *Directive) ParseExpr(start, end int, diags *diag.List) Expr {
	var b builder
	for i := start; i < end; i++ {
		b.add(d.Text[i], d.PosAt(i))
	}
	p := &parser{statement: b.statement(d.PosAt(end)), diags: diags}
	var x Expr = &BadExpr{At{d.PosAt(start)}}
	p.try(func() {
		parsed := p.expr()
		p.expectEnd()
		x = parsed
	})
	return x
}

// Lines returns the reader of a file's lines, after preprocessing.
func Lines(file *source.File, opts Options, diags *diag.List) *cpp.Reader {
	return linesOf(file, opts, ompModeOf(file, opts), diags)
}

func linesOf(file *source.File, opts Options, omp ompMode, diags *diag.List) *cpp.Reader {
	suffix := filepath.Ext(file.Name)
	if omp == ompOffload {
		opts.Defines = append([]string{directive.OpenMPMacro}, opts.Defines...)
	}
	if !opts.IgnoreDirectives {
		opts.Defines = append([]string{"_OPENACC=201306"}, opts.Defines...)
	}
	return cpp.NewReader(file, cpp.Options{
		IncludeDirs: opts.IncludeDirs,
		Sources:     opts.Sources,
		Headers:     opts.Headers,
		Included:    opts.Included,
		Defines:     opts.Defines,
		FixedForm:   opts.IsFixedForm(file.Name),
		Always:      opts.Preprocess || strings.HasPrefix(suffix, ".F") || suffix == ".fpp",
	}, diags)
}
