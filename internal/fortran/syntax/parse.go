package syntax

import (
	"io/fs"

	"swsim/internal/diag"
	"swsim/internal/source"
)

// Options say how to read a file. Its name decides the rest, as for gfortran:
// .f, .for, .ftn and .f77 are fixed form, and a suffix in capitals is preprocessed.
type Options struct {
	IncludeDirs      []string
	Defines          []string // "N=1" or "DEBUG"
	FixedLineLength  int      // 0 means 72; a negative length means no limit
	IgnoreDirectives bool     // OpenACC lines are comments
	Headers          fs.FS    // searched last for included files; may be nil
}

// Parse returns the tree of a file, however many errors it reports.
func Parse(file *source.File, opts Options, diags *diag.List) *File {
	diags.Errorf(diag.Unsupported, file.Pos(1, 1), "Fortran source is not supported yet")
	return &File{Source: file}
}

// ParseExpr parses Text[start:end] as one expression. If it is not one,
// ParseExpr reports that and returns a *BadExpr.
func (d *Directive) ParseExpr(start, end int, diags *diag.List) Expr {
	diags.Errorf(diag.Unsupported, d.PosAt(start), "%q is not supported yet", d.Text[start:end])
	return &BadExpr{At{d.PosAt(start)}}
}
