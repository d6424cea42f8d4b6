package check

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/build"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/lazy"
	"swsim/internal/report"
	"swsim/internal/source"
)

// anySpace includes the wide and no-break spaces, which make a directive an error.
const anySpace = `[\s\p{Zs}]`

var (
	regionPattern       = lazy.Regexp(strings.ReplaceAll(`(?i)^_*(?:[!c*]\$acc|#_*pragma_+acc)_+(\w+)`, "_", anySpace))
	implicitNonePattern = lazy.Regexp(`(?i)implicit\s*none`)
)

func reasonOf(f *diag.Finding) string {
	reason := fmt.Sprintf("%s: %s", f.Pos.FileLine(), f.Message)
	if f.Fix != "" {
		reason += "; " + f.Fix
	}
	return reason
}

func isMissingInclude(f *diag.Finding) bool {
	return strings.Contains(f.Message, "included file") || strings.Contains(f.Message, "include file")
}

// lostRegions returns the regions that errors have kept out of the file's IR, with why.
func (f *file) lostRegions() map[source.Pos]string {
	lost := map[source.Pos]string{}
	if len(f.errors) == 0 {
		return lost
	}
	known := map[int32]bool{}
	for _, fn := range f.unit.Funcs {
		ir.Walk(fn.Body, func(s ir.Stmt) bool {
			if d, ok := s.(*ir.Directive); ok && d.Pos.Filename() == f.File.Name {
				known[d.Pos.Line] = true
			}
			return true
		})
	}
	for i, text := range f.File.Lines() {
		match, line := regionPattern().FindSubmatch(text), int32(i+1)
		if match == nil || known[line] {
			continue
		}
		word := strings.ToLower(string(match[1]))
		isRegion := slices.Contains([]string{"parallel", "kernels", "serial"}, word)
		inFunc := slices.ContainsFunc(f.unit.Funcs, func(fn *ir.Func) bool { return fn.Pos.Line <= line && line <= fn.End.Line })
		pos := f.File.Pos(int(line), len(text)-len(strings.TrimLeft(string(text), " \t"))+1)
		// Without an error of its own, it may just be in a branch of #if that is not taken.
		own := slices.IndexFunc(f.errors, func(e *diag.Finding) bool { return e.Pos.Filename() == f.File.Name && e.Pos.Line == line })
		broken := slices.IndexFunc(f.errors, func(e *diag.Finding) bool { return !strings.Contains(e.Message, "module") })
		switch {
		case own >= 0 && (isRegion || diag.Nearest(word, []string{"parallel", "kernels"}) != ""):
			lost[pos] = reasonOf(f.errors[own])
		case isRegion && broken >= 0 && (!inFunc && (f.Kind == build.C || len(f.unit.Funcs) == 0) || !hasConditionals(f.File)):
			lost[pos] = reasonOf(f.errors[broken])
		}
	}
	return lost
}

func hasConditionals(f *source.File) bool {
	return slices.ContainsFunc(f.Lines(), func(line []byte) bool { return strings.HasPrefix(strings.ReplaceAll(string(line), " ", ""), "#if") })
}

// missingInclude returns the error of an included file that fn may need, or nil.
func (f *file) missingInclude(fn *ir.Func) *diag.Finding {
	for _, e := range f.errors {
		if !isMissingInclude(e) || e.Pos.Filename() != f.File.Name || e.Pos.Line > fn.End.Line {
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
		if len(f.errors) == 0 || !opts.inShard(i) || opts.Routine != "" {
			continue
		}
		result.Broken = append(result.Broken, reasonOf(f.errors[0]))
		for pos, reason := range f.lostRegions() {
			result.Regions = append(result.Regions, report.Region{Pos: pos, Verdict: report.Unchecked, Reason: reason})
		}
	}
}
