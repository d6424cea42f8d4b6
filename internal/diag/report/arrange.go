package report

import (
	"cmp"
	"math"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// Arrange puts the findings of one run in the order of their happening: those of the source
// first, and why the run was stopped last.
func (r *Report) Arrange() {
	time := func(f Finding) int {
		if !f.Pos.IsValid() && f.Sequence == 0 {
			return math.MaxInt
		}
		return f.Sequence
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(time(a), time(b)) })
}

// A root is the one mistake that several findings come from.
type root struct {
	repair   diag.Repair
	code     diag.Code
	place    source.Pos
	variable string
}

// rootOf returns the mistake behind a finding, as far as that is sure.
func rootOf(f Finding) (r root, isKnown bool) {
	switch {
	case f.Severity == diag.Note || f.Printed:
		return r, false
	case f.Repair != nil: // one change of a clause removes them all
		return root{repair: *f.Repair}, true
	case len(f.Related) == 0:
		return r, false
	case f.Code == diag.Uninitialized, f.Code == diag.CopyRange, f.Code == diag.UseAfterFree:
		// The note is at the declaration, the clause or the allocation.
		return root{code: f.Code, place: f.Related[0].Pos, variable: f.Variable}, true
	case f.Reason == diag.StaleWait:
		return root{code: f.Code, place: f.Related[1].Pos}, true
	case f.Code == diag.Race && f.Region.IsValid():
		return root{code: f.Code, place: f.Region, variable: f.Variable}, true
	}
	return r, false
}

// maxConsequences is the number of further lines that a finding shows.
const maxConsequences = 3

// Fold makes one finding of those that have the same root: the first of the gravest, with a note for each other.
func (r *Report) Fold() {
	r.dropOverrunPieces()
	groups := map[root][]Finding{}
	for _, f := range r.Findings {
		if key, isKnown := rootOf(f); isKnown {
			groups[key] = append(groups[key], f)
		}
	}
	var folded []Finding
	for _, f := range r.Findings {
		key, isKnown := rootOf(f)
		if !isKnown {
			folded = append(folded, f)
		} else if group := groups[key]; group != nil {
			folded = append(folded, fold(group))
			delete(groups, key)
		}
	}
	r.Findings = folded
}

func fold(group []Finding) Finding {
	head := slices.MinFunc(group, func(a, b Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	cause := *head.Finding
	lines := lineSet{cause.Pos.WholeLine(): true}
	var consequences []diag.Related
	for _, f := range group {
		if f.Finding == head.Finding {
			continue
		}
		head.Occurrences = slices.Concat(head.Occurrences, f.Occurrences)
		cause.AddCores(f.Finding)
		if !lines.has(f.Pos) {
			lines[f.Pos.WholeLine()] = true
			consequences = append(consequences, diag.Related{Pos: f.Pos, Message: "from the same cause: " + f.Message})
		}
	}
	if more := len(consequences) - maxConsequences; more > 0 {
		consequences = consequences[:maxConsequences]
		cause.Details = append(slices.Clip(cause.Details), "the same cause shows on "+Count(more, "more line"))
	}
	cause.Related = slices.Concat(cause.Related, consequences)
	head.Finding = &cause
	return head
}

// dropOverrunPieces removes the finding that an access leaves its piece in LDM, if it leaves the array too.
func (r *Report) dropOverrunPieces() {
	overruns := map[source.Pos]int{}
	for _, f := range r.Findings {
		if f.Code == diag.OutOfBounds && f.Severity == diag.Error {
			overruns[f.Pos] = f.Sequence
		}
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		sequence := overruns[f.Pos]
		return f.Code == diag.CopyRange && sequence != 0 && f.Sequence == sequence+1
	})
}
