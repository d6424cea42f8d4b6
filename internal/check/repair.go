package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"swsim/internal/check/fix"
	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/ir"
)

// maxRepairs bounds the rounds of repairs, each of which may bring another fault to light.
const maxRepairs = 6

// A regionID names a region by its number in its file, which no repair changes.
type regionID struct {
	file   string // its identity
	number int
}

// A repairer rewrites directives in memory, and checks the result.
type repairer struct {
	ctx      context.Context
	paths    []string
	opts     *Options
	baseline report.Baseline
	refused  map[regionID]string // why the repairs of a region are not made
}

// An attempt at repair is the tree with some regions changed.
type repairAttempt struct {
	*Result
	texts    map[string][]byte     // by identity
	repaired map[regionID][]string // the variables whose clauses have changed
}

// Repair rewrites directives in memory. It keeps the repairs of a region only if that
// is then proved or clean, with no doubt left about the variables that they concern. It
// returns the check of the repaired tree, which says why each error and warning is still
// there, and the edits to make. Findings that a comment or the baseline hides are left alone.
func Repair(ctx context.Context, paths []string, opts *Options, result *Result, baseline report.Baseline) (*Result, []Edit, error) {
	r := &repairer{ctx, paths, opts, baseline, map[regionID]string{}}
	for {
		last, err := r.repairAll(result)
		if err != nil {
			return nil, nil, err
		}
		// Each pass refuses another region, or is the last.
		if !r.refuseUnsound(last) {
			r.explainUnrepaired(last.Result)
			edits, err := editsOf(result.tree, last.texts)
			return last.Result, edits, err
		}
	}
}

// repairAll makes the repairs that findings offer, until there are no more.
func (r *repairer) repairAll(original *Result) (*repairAttempt, error) {
	a := &repairAttempt{original, map[string][]byte{}, map[regionID][]string{}}
	for range maxRepairs {
		if !r.applyRound(a) {
			break
		}
		var err error
		a.Result, err = runOn(r.ctx, r.paths, r.opts, original.tree.sources.with(maps.Clone(a.texts)))
		if err != nil {
			return nil, err
		}
		if a.Interrupted {
			return nil, errInterrupted
		}
	}
	return a, nil
}

// applyRound edits the texts by the findings of the last check, and reports whether any changed.
func (r *repairer) applyRound(a *repairAttempt) (changed bool) {
	repairs := map[*source.File][]diag.Repair{}
	for _, f := range report.New(&a.Findings, r.baseline).Findings {
		if f.Repair == nil || f.Severity == diag.Note || r.obstacle(a.tree, f.Finding) != "" {
			continue
		}
		for _, d := range a.tree.writtenAt(f.Repair.Directive) {
			repair := *f.Repair
			repair.Directive = d.pos
			repairs[d.pos.File] = append(repairs[d.pos.File], repair)
			id := a.tree.regionOf(d)
			a.repaired[id] = append(a.repaired[id], repair.Variable)
		}
	}
	for file, list := range repairs {
		rewritten := fix.Apply(file.Text, a.tree.formOf(file, r.opts), list)
		if !slices.Equal(rewritten, file.Text) {
			a.texts[a.tree.sources.identity(file.Name)] = rewritten
			changed = true
		}
	}
	return changed
}

// obstacle returns why the repair of a finding is not made, or "".
func (r *repairer) obstacle(t *tree, f *diag.Finding) string {
	if f.Repair == nil {
		return "no change to a directive is certain to be right"
	}
	directives := t.writtenAt(f.Repair.Directive)
	if len(directives) == 0 {
		return notWrittenOut
	}
	for _, d := range directives {
		isPartial := r.opts.Routine != "" || r.opts.Shards > 1
		switch {
		case !d.isNamed:
			return d.pos.Filename() + " is not among the files that were named"
		case isPartial && slices.Contains(t.sources.included(), t.sources.identity(d.pos.Filename())):
			return "other routines may include " + d.pos.Filename() + ", so it needs a check of them all"
		case r.refused[t.regionOf(d)] != "":
			return r.refused[t.regionOf(d)]
		}
	}
	return ""
}

const notWrittenOut = "the directive is not written out in a form that swsim can rewrite"

// refuseUnsound refuses the repaired regions that are not shown to keep the serial
// result, and reports whether there were any.
func (r *repairer) refuseUnsound(a *repairAttempt) (found bool) {
	for _, d := range a.tree.written {
		id := a.tree.regionOf(d)
		if !d.isRegion || a.repaired[id] == nil || r.refused[id] != "" {
			continue
		}
		if harm := a.harmIn(d, a.repaired[id]); harm != "" {
			r.refused[id] = "with this region's repairs, " + harm
			found = true
		}
	}
	return found
}

// harmIn returns what is wrong with a region after the repair of some variables, or "".
func (result *Result) harmIn(d *written, variables []string) string {
	verdict := result.verdictAt(result.tree, d.compiled)
	switch {
	case verdict == nil:
		return "it cannot be checked"
	case verdict.Verdict == report.Unchecked:
		return "it cannot be checked: " + verdict.Reason
	case !verdict.IsClear():
		for _, f := range result.Findings.Findings {
			if f.Severity != diag.Note && slices.ContainsFunc(result.tree.writtenAt(cmp.Or(f.Region, f.Pos)), func(at *written) bool {
				return result.tree.regionOf(at) == result.tree.regionOf(d)
			}) {
				return f.Message
			}
		}
		return "it still has findings"
	}
	for _, variable := range variables {
		if doubt := verdict.DoubtOn(variable); doubt != "" {
			return "the result is the serial one only if " + doubt
		}
	}
	return ""
}

func (r *repairer) explainUnrepaired(result *Result) {
	for _, f := range report.New(&result.Findings, r.baseline).Findings {
		if f.Severity != diag.Note && f.Pos.IsValid() {
			reason := cmp.Or(r.obstacle(result.tree, f.Finding), notWrittenOut)
			result.Unrepaired = append(result.Unrepaired, fmt.Sprintf("not repaired: %s [%s]: %s", f.Pos.FileLine(), f.Code, reason))
		}
	}
	result.Unrepaired = slices.Compact(result.Unrepaired)
}

// writtenAt returns the directives that the front ends place at pos. Under #line there may be several.
func (t *tree) writtenAt(pos source.Pos) []*written {
	if t.byPlace == nil {
		t.byPlace = map[place][]*written{}
		for _, d := range t.written {
			at := t.sources.placeOf(d.compiled)
			t.byPlace[at] = append(t.byPlace[at], d)
		}
	}
	return t.byPlace[t.sources.placeOf(pos)]
}

// regionOf returns the last region that starts at or before a directive.
func (t *tree) regionOf(d *written) regionID {
	return regionID{t.sources.identity(d.pos.Filename()), d.regions}
}

// formOf returns the form in which a file is written. An included one has that of the code around it.
func (t *tree) formOf(f *source.File, opts *Options) fix.Form {
	name := f.Name
	for _, includer := range t.files {
		holdsRegion := func(fn *ir.Func) bool {
			return slices.ContainsFunc(harness.Regions(fn), func(d *ir.Directive) bool { return t.sources.identity(d.Pos.Filename()) == t.sources.identity(f.Name) })
		}
		if slices.ContainsFunc(includer.unit.Funcs, holdsRegion) {
			name = includer.File.Name
			break
		}
	}
	return fix.Form{IsC: build.KindOf(name) == build.C, IsFixed: opts.FortranOptions().IsFixedForm(name), Columns: opts.FixedLineLength}
}
