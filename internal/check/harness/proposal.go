package harness

import (
	"context"
	"slices"
	"strings"
	"time"

	"swsim/internal/check/advice"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// maxAttempts bounds the search for plans that run clean.
const maxAttempts = 5

// Checked is what made-up inputs have shown of a plan that has no error or warning.
type Checked struct {
	Verdict
	// IsProved says that its loop is independent for all inputs, and leaves nothing behind.
	IsProved bool

	hint  *hint
	races []string // the notes on the conditions of its independence
}

// Checked returns the check of one of the Candidate's plans, after Try.
func (c *Candidate) Checked(plan *advice.Plan) *Checked { return c.checked[keyOf(plan)] }

func keyOf(plan *advice.Plan) string { return plan.Loop.Pos.String() + plan.String() }

// Reject replaces a plan that has had some errors or warnings with the next best.
func (c *Candidate) Reject(plan *advice.Plan, findings []*diag.Finding) {
	var blamed []string
	for _, f := range findings {
		if f.Variable != "" {
			blamed = append(blamed, f.Variable)
		}
	}
	if len(findings) > 0 {
		c.Failure = findings[0]
	}
	c.Nest.Forbid(plan, blamed)
	c.Nest.Search(c.Samples)
}

// Try checks the routine with the plans of some of its Candidates, and replaces those that
// bring findings. Each plan that is left has been Checked.
func (r *Routine) Try(ctx context.Context, opts Options, limit time.Duration, candidates []*Candidate) error {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *Candidate) bool { return c.Nest == nil })
	opts.IsBrief = true
	opts.Edit = func(f *ir.Func) {
		for _, c := range candidates {
			if len(c.Nest.Plans) > 0 {
				c.Nest.Apply(f)
			}
		}
	}
	for range maxAttempts {
		pending := uncheckedPlans(candidates)
		if len(pending) == 0 {
			return nil
		}
		opts.Wanted = func(pos source.Pos) bool {
			return slices.ContainsFunc(pending, func(p proposal) bool { return p.plan.Loop.Pos == pos })
		}
		tried, err := r.Check(ctx, opts, limit)
		if err != nil {
			return err
		}
		for _, p := range pending {
			r.judgeProposal(p, tried)
		}
	}
	for _, c := range candidates {
		c.Nest.Plans = slices.DeleteFunc(c.Nest.Plans, func(plan *advice.Plan) bool { return c.Checked(plan) == nil })
	}
	return nil
}

// A proposal is one plan of a Candidate.
type proposal struct {
	*Candidate
	plan *advice.Plan
}

func uncheckedPlans(candidates []*Candidate) (list []proposal) {
	for _, c := range candidates {
		for _, plan := range c.Nest.Plans {
			if c.Checked(plan) == nil {
				list = append(list, proposal{c, plan})
			}
		}
	}
	return list
}

func (r *Routine) judgeProposal(p proposal, tried *Result) {
	pos := p.plan.Loop.Pos
	checked := &Checked{Verdict: Unchecked(pos, r.fn.Display, "no trial reaches it"), hint: p.hint}
	if i := slices.IndexFunc(tried.Regions, func(v Verdict) bool { return v.Pos == pos }); i >= 0 {
		checked.Verdict = tried.Regions[i]
	}
	var faults []*diag.Finding
	for _, f := range tried.Findings.Findings {
		switch {
		case f.Region.WholeLine() != pos.WholeLine():
		case f.Severity != diag.Note:
			faults = append(faults, f)
		case f.Code == diag.Race:
			checked.races = append(checked.races, f.Message)
		}
	}
	if checked.Verdict.Verdict == report.HasFindings {
		p.Reject(p.plan, faults)
		return
	}
	for _, loop := range r.analysis.Loops {
		if advice.IDOf(loop.For) == p.plan.Loop {
			checked.IsProved = len(loop.Test().Obstacles) == 0 && loop.For.Var.Storage == ir.Auto && !checked.isAliased && !checked.strays
		}
	}
	if p.checked == nil {
		p.checked = map[string]*Checked{}
	}
	p.checked[keyOf(p.plan)] = checked
}

// Provisos returns the conditions on which the plan keeps the serial result, beside those of the serial loop itself.
func (c *Checked) Provisos(evidence Evidence) []string {
	return slices.DeleteFunc(slices.Clone(c.Conditions), func(condition string) bool {
		isDoubt := slices.ContainsFunc(c.doubts, func(d doubt) bool { return d.condition == condition && !(d.isOutside && evidence.IsWhole) })
		return !isDoubt && condition != separateArrays && !slices.Contains(c.independence, condition)
	})
}

// Evidence is what is known of a plan beside its check.
type Evidence struct {
	HasRun  bool // on the program's own inputs, with the serial result
	IsWhole bool // the program has no code beside the tree
}

// Doubt returns a condition of the plan that neither the evidence nor the author's directives bear out, or "".
func (c *Checked) Doubt(evidence Evidence) string {
	for _, d := range c.doubts {
		isVouchedFor := c.hint != nil && slices.ContainsFunc(c.hint.private, func(v *ir.Var) bool { return strings.EqualFold(v.Name, d.variable) })
		if !isVouchedFor && !(d.isOutside && evidence.IsWhole) {
			return d.condition
		}
	}
	if len(c.independence) > 0 && c.hint == nil && !evidence.HasRun {
		return c.independence[0]
	}
	return ""
}

// addTo turns the verdict on a proposed region into one on its loop.
func (c *Checked) addTo(result *Result, plan *advice.Plan) {
	const summary = "can be spread"
	verdict := c.Verdict
	note := diag.Finding{Code: diag.Directive, Severity: diag.Note, Pos: verdict.Pos, Routine: verdict.Routine, Fix: plan.String(), Details: slices.Clone(c.races)}
	detail := ""
	switch {
	case verdict.Verdict == report.Unchecked && !c.IsProved:
		result.Regions = append(result.Regions, verdict)
		return
	case verdict.Verdict == report.Unchecked: // the proof of independence stands without a run
		note.Details = append(note.Details, "it has not been run: "+verdict.Reason)
		verdict.Verdict = report.Clean
	case len(verdict.Conditions) > 0:
		detail = ", " + verdict.proviso(maxConditions, "and the like")
	}
	if !plan.Gains() {
		verdict.Brief = "is best left alone"
		verdict.Reason = summary + detail + ", but " + advice.WhyNoGain(plan.Serial, 1)
		result.Regions = append(result.Regions, verdict)
		return
	}
	if plan.Limit != "" {
		note.Details = append(note.Details, "its buffers fit LDM while "+plan.Limit)
	}
	note.Message = "this loop " + summary + detail
	verdict.Brief, verdict.Reason = summary, summary+detail+": "+note.Fix
	result.Findings.Add(note)
	result.Regions = append(result.Regions, verdict)
}
