// Package report turns findings into what the user reads: text like a
// compiler's, JSON or SARIF. All three are rendered from one Report, after
// comments in the source and a baseline have hidden what the user accepts.
package report

import (
	"fmt"
	"io"
	"math/bits"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/source"
)

// Exit statuses of swsim.
const (
	StatusOK       = 0
	StatusFindings = 1 // errors were found in the program
	StatusUnusable = 2 // the input cannot be used, or a region could not be checked
	StatusBug      = 3 // in swsim
)

// A Verdict is the outcome for one region.
type Verdict string

const (
	Proved      Verdict = "proved" // independent and in bounds for every size
	Clean       Verdict = "clean"  // nothing found on the inputs tried
	HasFindings Verdict = "findings"
	Accepted    Verdict = "accepted" // it has findings, and comments or the baseline hide them all
	Unchecked   Verdict = "unchecked"
)

// A Region is an OpenACC region with its verdict.
type Region struct {
	Pos     source.Pos
	Routine string
	Verdict Verdict
	Reason  string
}

// A Finding is a finding with its identity.
type Finding struct {
	*diag.Finding
	Fingerprint string
}

// A Report is everything that one command found.
type Report struct {
	Findings []Finding // in source order
	Regions  []Region
	Dropped  int // past diag.MaxFindings
	Silenced int // by comments
	Accepted int // by the baseline

	// The lines at which an error or a warning lies or has its region, for those in
	// Findings and for those that Silenced and Accepted count.
	shown, hidden lineSet
}

type line struct {
	file   string
	number int32
}

type lineSet map[line]bool

func (set lineSet) has(pos source.Pos) bool { return set[line{pos.Filename(), pos.Line}] }

func (set lineSet) add(f Finding) {
	if f.Severity != diag.Note {
		set[line{f.Pos.Filename(), f.Pos.Line}], set[line{f.Region.Filename(), f.Region.Line}] = true, true
	}
}

// New reports the findings of diags that no comment silences and that baseline,
// which may be nil, does not hold.
func New(diags *diag.List, baseline Baseline) *Report {
	r := &Report{Dropped: diags.Dropped, shown: lineSet{}, hidden: lineSet{}}
	for _, f := range identify(diags.Sorted()) {
		switch canHide := !f.blocksInput(); {
		case canHide && isSilenced(f.Finding):
			r.Silenced++
			r.hidden.add(f)
		case canHide && baseline[f.Fingerprint]:
			r.Accepted++
			r.hidden.add(f)
		default:
			r.Findings = append(r.Findings, f)
			r.shown.add(f)
		}
	}
	return r
}

// blocksInput reports whether f kept swsim from checking something. Such a
// finding cannot be hidden.
func (f Finding) blocksInput() bool { return f.Severity == diag.Error && f.Code.Unusable() }

// HasFindingsIn reports whether an error or a warning belongs to the region
// whose directive is at pos.
func (r *Report) HasFindingsIn(pos source.Pos) bool { return r.shown.has(pos) }

// AddRegion adds a region whose verdict takes no account of what is hidden.
func (r *Report) AddRegion(region Region) {
	hides := r.hidden.has(region.Pos) || region.Verdict == HasFindings && r.Silenced+r.Accepted > 0
	if hides && region.Verdict != Unchecked && !r.HasFindingsIn(region.Pos) {
		region.Verdict, region.Reason = Accepted, "its findings are silenced or in the baseline"
	}
	r.Regions = append(r.Regions, region)
}

// Status returns the exit status that the findings call for. Faults in the
// program come before input that could not be used.
func (r *Report) Status() int {
	status := StatusOK
	for _, f := range r.Findings {
		if f.blocksInput() {
			status = StatusUnusable
		} else if f.Severity == diag.Error {
			return StatusFindings
		}
	}
	return status
}

// A Format is a way to render a Report. It is a flag value.
type Format string

const (
	Text  Format = "text"
	JSON  Format = "json"
	SARIF Format = "sarif"
)

func (f *Format) String() string { return string(*f) }

// Type names the values of the flag.
func (*Format) Type() string { return "text|json|sarif" }

// Set parses the flag.
func (f *Format) Set(name string) error {
	if !slices.Contains([]Format{Text, JSON, SARIF}, Format(name)) {
		return fmt.Errorf("the formats are %s, %s and %s", Text, JSON, SARIF)
	}
	*f = Format(name)
	return nil
}

// Write renders r. Only Text has colour.
func (r *Report) Write(w io.Writer, format Format, color bool) error {
	switch format {
	case JSON:
		return r.writeJSON(w)
	case SARIF:
		return r.writeSARIF(w)
	}
	return r.writeText(w, color)
}

// cpeNumbers lists the CPEs of a mask.
func cpeNumbers(mask uint64) []int {
	numbers := []int{}
	for ; mask != 0; mask &= mask - 1 {
		numbers = append(numbers, bits.TrailingZeros64(mask))
	}
	return numbers
}
