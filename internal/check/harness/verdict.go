package harness

import (
	"slices"
	"strings"

	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
)

const (
	// maxConditions is how many conditions a reason lists, and maxBriefConditions how
	// many of them a row shows in a table of several.
	maxConditions      = 16
	maxBriefConditions = 3
)

// A Verdict is the outcome for a region, with what it rests on.
type Verdict struct {
	report.Region
	// Conditions are what a clean verdict assumes.
	Conditions []string
	// independence are those that keep its iterations apart.
	independence []string
	// doubts are those of them that are about the clauses.
	doubts []doubt

	// Cause is the statement that did not compile, if that is why it is unchecked.
	Cause     source.Pos
	isAliased bool   // it is unchecked for a call that passes one array twice
	strays    bool   // it is unchecked since its addresses go astray on the inputs
	remark    string // follows the conditions in Reason
}

// Unchecked returns the verdict on a region that could not be checked.
func Unchecked(pos source.Pos, routine, reason string) Verdict {
	return Verdict{Region: report.Region{Pos: pos, Routine: routine, Verdict: report.Unchecked, Reason: reason}}
}

// IsClear reports whether the region is proved or clean.
func (v Verdict) IsClear() bool { return v.Verdict == report.Proved || v.Verdict == report.Clean }

func (v *Verdict) assume(conditions ...string) {
	for _, condition := range conditions {
		if !slices.Contains(v.Conditions, condition) {
			v.Conditions = append(v.Conditions, condition)
		}
	}
}

// A doubt is a condition on the use of one variable, or for "" of any.
type doubt struct {
	variable, condition string
	isOutside           bool // only code outside the tree could break it
}

func (v *Verdict) doubt(variable, condition string) {
	v.assume(condition)
	v.doubts = append(v.doubts, doubt{variable: variable, condition: condition})
}

// DoubtOn returns the condition on which the clauses for a variable keep the serial
// result, or "" if they do so wherever the loop is independent.
func (v *Verdict) DoubtOn(variable string) string {
	for _, d := range v.doubts {
		if d.variable == "" || strings.EqualFold(d.variable, variable) {
			return d.condition
		}
	}
	return ""
}

// proviso writes the first conditions, and an ending if there are more.
func (v *Verdict) proviso(most int, ending string) string {
	if len(v.Conditions) == 0 {
		return ""
	}
	shown := v.Conditions
	if len(shown) > most {
		shown = append(slices.Clone(shown[:most]), ending)
	}
	return "provided that " + strings.Join(shown, ", ")
}

// word sets the reason of a verdict that is proved or clean.
func (v *Verdict) word() {
	join := func(parts ...string) string {
		return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
	}
	v.Reason = join(v.proviso(maxConditions, "and the like"), v.remark)
	v.Brief = join(v.proviso(maxBriefConditions, "..."), v.remark)
}

// Join makes v hold for two checks of its region: the worse verdict, on the conditions of both.
func (v *Verdict) Join(other Verdict) {
	rank := func(v *Verdict) int {
		return slices.Index([]report.Verdict{report.Proved, report.Clean, report.Unchecked, report.HasFindings}, v.Verdict)
	}
	if rank(&other) > rank(v) {
		other, *v = *v, other
	}
	if v.Verdict != report.Clean {
		return
	}
	v.assume(other.Conditions...)
	v.doubts = append(v.doubts, other.doubts...)
	v.word()
}

// AddRun takes in that a main program has run the region with no finding. That makes
// an unchecked region clean on those inputs, if they hold enough to show a dependence.
func (v *Verdict) AddRun(origin string, isTelling bool) {
	switch {
	case v.Verdict == report.Unchecked && isTelling:
		v.Verdict, v.remark = report.Clean, "on other inputs it is unchecked: "+v.Reason
		v.doubt("", "its inputs are those that "+origin+" gives it")
	case v.IsClear() && v.remark == "":
		v.remark = "run from " + origin + " too"
	default:
		return
	}
	v.word()
}
