package port

import (
	"cmp"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/check"
	"swsim/internal/check/advice"
	"swsim/internal/check/fix"
	"swsim/internal/check/harness"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
)

// A Result is the outcome of a port. All its times are estimates, in cycles.
type Result struct {
	Chip cpe.Chip
	// Basis says what the times are of: "for a run of the main program".
	Basis         string
	Remarks       []string
	Before, After float64
	Rows          []Row // the dearest first
	Edits         []check.Edit
	// IsPartial says that some files did not compile in full.
	IsPartial bool
}

// An Outcome is what has become of a loop.
type Outcome string

const (
	Ported    Outcome = "ported"
	Improved  Outcome = "improved" // its region has new directives
	Withheld  Outcome = "withheld" // it has a directive, which is not written since it rests on a condition
	Kept      Outcome = "kept"     // its region stays as it is
	Short     Outcome = "short"
	Blocked   Outcome = "blocked"
	Unreached Outcome = "unreached"
)

// A Row is one loop.
type Row struct {
	Pos           source.Pos
	Routine       string
	Outcome       Outcome
	Before, After float64

	Directive  string
	LDM        int64 // the bytes that it takes
	Buffers    []advice.Buffer
	Limit      string   // the condition on which those fit, or ""
	Conditions []string // on which it keeps the result
	Assumed    []string // the sizes that are made up

	Reason, Remedy string
	// IsMinor says that it hardly matters.
	IsMinor bool
}

// IsWritten reports whether the Edits hold the row's directive.
func (r Row) IsWritten() bool { return r.Outcome == Ported || r.Outcome == Improved }

// leastShare is the share of the time below which a loop that is left alone is minor.
const leastShare = 0.005

func (p *porter) conclude() error {
	result := p.result
	active := slices.DeleteFunc(p.active(), func(l *loop) bool { return !l.isTried() })
	result.Before = p.total
	for _, l := range p.loops {
		result.Before += l.before - l.serial
	}
	result.After = result.Before
	var written []*loop
	for _, l := range p.loops {
		if !slices.Contains(active, l) {
			result.Rows = append(result.Rows, p.leftAlone(l, active))
			continue
		}
		rows := p.rowsOf(l)
		result.Rows = append(result.Rows, rows...)
		if rows[0].IsWritten() {
			result.After -= l.saving()
			written = append(written, l)
		}
	}
	slices.SortStableFunc(result.Rows, func(a, b Row) int { return cmp.Or(cmp.Compare(b.Before, a.Before), source.Compare(a.Pos, b.Pos)) })
	return p.edit(written)
}

// rowsOf returns a row for each plan of a loop. They share its gain as the adviser has estimated.
func (p *porter) rowsOf(l *loop) (rows []Row) {
	outcome, reason := Ported, ""
	if l.Nest.Existing != nil {
		outcome = Improved
	}
	if l.fault != nil {
		reason = describe(l.fault)
	}
	rest, planned := l.serial, 0.0
	for _, plan := range l.Nest.Plans {
		rest -= plan.Serial
		planned += plan.Cycles
		if why := p.whyWithheld(l.Checked(plan)); why != "" {
			outcome, reason = Withheld, why
		}
	}
	for _, plan := range l.Nest.Plans {
		row := Row{Pos: plan.Loop.Pos, Routine: l.routine.fn.Display, Outcome: outcome, Reason: reason, Directive: plan.String(),
			LDM: plan.Bytes, Buffers: plan.Buffers, Limit: plan.Limit, Conditions: p.conditionsOf(l.Checked(plan)), Assumed: l.assumed}
		row.Before = plan.Serial * l.before / l.serial
		row.After = max(l.after-rest, cpe.LaunchCycles) * plan.Cycles / planned
		if plan.HasLiteralSizes() {
			row.Conditions = append(row.Conditions, "the constants that its sections spell out stay as they are")
		}
		rows = append(rows, row)
	}
	return rows
}

func (p *porter) evidence() harness.Evidence {
	return harness.Evidence{HasRun: p.program != nil, IsWhole: p.program != nil && p.opts.Replay.Recording == nil}
}

func (p *porter) conditionsOf(checked *harness.Checked) []string {
	conditions := checked.Provisos(p.evidence())
	if checked.Verdict.Verdict == report.Unchecked && !checked.IsProved && p.program != nil {
		conditions = append(conditions, "its inputs are like those of this run")
	}
	return conditions
}

// whyWithheld returns why a plan that has had no finding is not written, or "".
func (p *porter) whyWithheld(checked *harness.Checked) string {
	isRun := p.evidence().IsWhole || p.evidence().HasRun && checked.IsProved
	if checked.Verdict.Verdict == report.Unchecked && !isRun {
		return "it could not be checked: " + checked.Reason
	}
	if doubt := checked.Doubt(p.evidence()); doubt != "" {
		return "swsim cannot tell that " + doubt
	}
	return ""
}

func (p *porter) leftAlone(l *loop, active []*loop) Row {
	row := Row{Pos: l.ID.Pos, Routine: l.routine.fn.Display, Outcome: Blocked, Before: l.before, After: l.before, Assumed: l.assumed}
	var portedInside float64
	for _, inner := range active {
		portedInside += float64(l.inside[inner]) / float64(max(p.opts.Ranks, 1))
	}
	switch {
	case l.Nest == nil:
		row.Reason, row.Remedy = l.Verdict.Reason, l.Remedy
	case l.refusal != "":
		row.Reason = l.refusal
	case l.fault != nil:
		row.Reason, row.Remedy = "its region has a finding: "+describe(l.fault), l.fault.Fix
	case l.outer != nil:
		row.Outcome, row.Reason = Kept, "the CPEs run it, since the loop at "+l.outer.ID.Pos.FileLine()+" is ported"
	case l.isTimed() && l.Samples == nil:
		row.Outcome, row.Reason = Unreached, "the run does not reach it, or does not finish it"
	case l.Nest.Existing != nil && l.before > l.serial*advice.LeastGain:
		row.Outcome, row.Reason = Kept, fmt.Sprintf("its region takes an estimated %.1f times as long as the MPE alone would", l.before/l.serial)
		row.Remedy = "take its directives out"
	case l.Nest.Existing != nil:
		row.Outcome, row.Reason = Kept, "no directive that was tried is clearly faster than its own"
	case len(l.Nest.Plans) == 0 && l.Failure != nil:
		row.Reason = "with a directive it has a finding: " + describe(l.Failure)
		row.Remedy = l.Failure.Fix
	case len(l.Nest.Plans) == 0 && l.unwritable != "":
		row.Reason = l.unwritable
	case len(l.Nest.Plans) > 0 && l.estimate()*advice.LeastGain < l.before && (l.isTried() || len(l.callees) > 0):
		row.Outcome, row.Reason = Kept, "porting the loops of the routines that it calls saves more"
	case len(l.Nest.Plans) > 0 && !l.isTried():
		row.Reason = fmt.Sprintf("none of the first %d choices has passed its trial", maxRounds)
	default:
		row.Outcome, row.Reason = Short, l.whyShort()
	}
	if p.program != nil {
		row.IsMinor = l.before < leastShare*p.result.Before || portedInside > l.serial/2 || l.outer != nil
	} else {
		row.IsMinor = l.IsInner
	}
	return row
}

func (l *loop) whyShort() string {
	entries := 0.0
	for _, sample := range l.Samples {
		entries += sample.Entries
	}
	return "it is independent, but " + advice.WhyNoGain(l.serial, entries)
}

// edit makes the new texts of the files.
func (p *porter) edit(loops []*loop) (err error) {
	insertions := map[string][]fix.Insertion{}
	removed := map[string][]int{}
	places := map[string]source.Pos{}
	for _, l := range loops {
		name := l.ID.Pos.Filename()
		places[name] = l.ID.Pos
		if l.Nest.Existing != nil {
			removed[name] = append(removed[name], p.tree.LinesOf(l.Nest.Existing)...)
		}
		for _, plan := range l.Nest.Plans {
			for _, line := range plan.Lines() {
				insertions[name] = append(insertions[name], fix.Insertion{Line: int(line.Pos.Line), IsAfter: line.IsAfter, Text: line.Text})
			}
		}
	}
	texts := map[string][]byte{}
	for name, pos := range places {
		form, _ := p.tree.FormOf(pos)
		texts[name] = fix.Insert(p.tree.Text(name), form, insertions[name], removed[name])
	}
	p.result.Edits, err = p.tree.Rewrite(p.ctx, texts)
	return err
}
