package check

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

var implicitNonePattern = lazy.Regexp(`(?i)implicit\s*none`)

func reasonOf(f *diag.Finding) string {
	reason := fmt.Sprintf("%s: %s", f.Pos.FileLine(), f.Message)
	if f.Fix != "" {
		reason += "; " + f.Fix
	}
	return reason
}

// missingInclude returns the error of an included file that fn may need, or nil.
func (f *file) missingInclude(fn *ir.Func) *diag.Finding {
	for _, e := range f.errors {
		if e.Reason != diag.MissingInclude || e.Pos.Filename() != f.File.Name || e.Pos.Line > fn.End.Line {
			continue
		}
		inOther := slices.ContainsFunc(f.unit.Funcs, func(other *ir.Func) bool {
			return other != fn && other.Pos.Line <= e.Pos.Line && e.Pos.Line <= other.End.Line && (fn.Pos.Line < other.Pos.Line || fn.Pos.Line > other.End.Line)
		})
		if !inOther {
			return e
		}
	}
	return nil
}

// guessesTypes reports whether a name that a missing file declares would pass
// unnoticed in fn, as an implicitly typed variable.
func (f *file) guessesTypes(fn *ir.Func) bool {
	lines := f.File.Lines()
	first := fn.Pos.Line
	if strings.Contains(fn.Name, "_MOD_") || fn.Linkage == ir.Internal {
		first = 1
	}
	return fn.Language == ir.Fortran && !slices.ContainsFunc(lines[min(max(int(first)-1, 0), len(lines)):min(int(max(fn.End.Line, first)), len(lines))], implicitNonePattern().Match)
}

// addBroken accounts for the files that could not be read or compiled.
func (t *tree) addBroken(opts *Options, result *Result) {
	for i, err := range t.unreadable {
		if opts.inShard(i) {
			result.Findings.Errorf(diag.Compile, source.Pos{}, "%v", err)
		}
	}
	for i, f := range t.files {
		if len(f.errors) > 0 && opts.inShard(i) && opts.Routine == "" {
			result.Broken = append(result.Broken, reasonOf(f.errors[0]))
		}
	}
}

// errorIn returns the first error in the lines of a directive, or nil.
func (t *tree) errorIn(d *written) *diag.Finding {
	for at, last := t.sources.placeOf(d.compiled), d.compiled.Line+d.lastLine-d.pos.Line; at.line <= last; at.line++ {
		if e := t.errors[at]; e != nil {
			return e
		}
	}
	return nil
}

// addLost reports each faulty directive, and gives a verdict to each region that no job has.
func (t *tree) addLost(opts *Options, result *Result) {
	inJobs := map[place]bool{} // the directives in those regions too
	for _, f := range t.files {
		for _, fn := range f.unit.Funcs {
			if !f.canCheck(fn) {
				continue
			}
			for _, d := range harness.Regions(fn) {
				at := t.sources.placeOf(d.Pos)
				for last := d.LastLine(); at.line <= last; at.line++ {
					inJobs[at] = true
				}
			}
		}
	}
	for i, d := range t.written {
		if !opts.inShard(i) {
			continue
		}
		fault := t.errorIn(d)
		if fault != nil {
			result.Findings.Add(*fault)
		}
		switch {
		case inJobs[t.sources.placeOf(d.compiled)]:
		case fault != nil:
			result.verdicts = append(result.verdicts, harness.Unchecked(d.pos, "", reasonOf(fault)))
		case d.isRegion:
			result.verdicts = append(result.verdicts, harness.Unchecked(d.pos, "", t.whyLost(d)))
		}
	}
}

// whyLost says why a region with no error of its own is in no routine that can be checked.
func (t *tree) whyLost(d *written) string {
	name := d.pos.Filename()
	var own *file
	if i := slices.IndexFunc(t.files, func(f *file) bool { return f.File.Name == name }); i >= 0 {
		own = t.files[i]
	}
	holdsIt := func(fn *ir.Func) bool { return fn.Pos.Line <= d.compiled.Line && d.compiled.Line <= fn.End.Line }
	isBroken := own != nil && len(own.errors) > 0
	switch {
	case own == nil && isCPlusPlus(name):
		return "it is in a C++ file, which swsim does not read"
	case own == nil && !slices.Contains(t.sources.included(), t.sources.identity(name)):
		return "no Fortran or C file that compiled includes it"
	case isBroken && (!d.condition.IsValid() || !slices.ContainsFunc(own.unit.Funcs, holdsIt)):
		return reasonOf(errorNear(own.errors, d.compiled))
	case d.condition.IsValid():
		return fmt.Sprintf("the condition at line %d leaves it out; -D sets macros", d.condition.Line)
	case own != nil && own.unit.Side == ir.CPE:
		return "it is in code for the CPEs, which cannot start a region"
	}
	return "the compiler has not taken it for a region of any routine"
}

// errorNear returns the last error before pos, or else the first.
func errorNear(errors []*diag.Finding, pos source.Pos) *diag.Finding {
	near := errors[0]
	for _, e := range errors {
		if e.Pos.Filename() == pos.Filename() && e.Pos.Line <= pos.Line {
			near = e
		}
	}
	return near
}
