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
	"swsim/internal/diag/source"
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
	Brief   string // a shorter Reason for a table of several, if there is one
}

// A Finding is one cause, with its identity.
type Finding struct {
	*diag.Finding
	Fingerprint string
	// Occurrences has a fingerprint for each region that meets the cause and each partner that it has.
	Occurrences []string
	// Printed says that it has been shown while the program ran, so that Text only counts it.
	Printed bool
}

// A Report is everything that one command found.
type Report struct {
	Findings []Finding // in source order, until Arrange
	Regions  []Region
	Dropped  int // past diag.MaxFindings
	Silenced int // by comments
	Accepted int // by the baseline
	// Unsure counts the accepted findings that occur in more ways than their baseline can tell apart.
	Unsure int
	FailOn FailOn
	// Width, unless it is 0, is that at which Text wraps its messages.
	Width int
	// Subject is the first input. SARIF puts there what has no place of its own, such as a failed link.
	Subject string

	// The lines at which an error or a warning lies or has its region, for those that
	// count and for those that are hidden.
	shown, hidden lineSet
}

type lineSet map[source.Line]bool

func (set lineSet) has(pos source.Pos) bool { return set[pos.WholeLine()] }

func (set lineSet) add(f *diag.Finding) {
	if f.Severity != diag.Note {
		set[f.Pos.WholeLine()] = true
		set[f.Region.WholeLine()] = true
	}
}

// New reports the findings of diags that no comment silences and that baseline,
// which may be nil, does not hold.
func New(diags *diag.List, baseline Baseline) *Report {
	r := &Report{Dropped: diags.Dropped, shown: lineSet{}, hidden: lineSet{}}
	for _, c := range identify(diags) {
		r.add(c, baseline)
	}
	if !diags.Unlimited {
		r.limit()
	}
	return r
}

// add reports the occurrences of a cause that are not hidden, or else counts it as hidden.
func (r *Report) add(c *cause, baseline Baseline) {
	var shown []occurrence
	accepted := 0
	for _, o := range c.occurrences {
		switch canHide := !o.Blocks(); {
		case canHide && isSilenced(o.Finding):
			r.hidden.add(o.Finding)
		case canHide && (baseline[o.fingerprint] || baseline[c.fingerprint]):
			r.hidden.add(o.Finding)
			accepted++
		default:
			r.shown.add(o.Finding)
			shown = append(shown, o)
		}
	}
	switch {
	case len(shown) > 0:
		r.Findings = append(r.Findings, combine(c.fingerprint, shown))
	case accepted > 0:
		r.Accepted++
	default:
		r.Silenced++
	}
	if accepted > 1 && baseline[c.fingerprint] {
		r.Unsure++
	}
}

// maxPartners is the number of further partners that a finding points to.
const maxPartners = 3

// combine makes one finding of the occurrences of a cause.
func combine(fingerprint string, occurrences []occurrence) Finding {
	first := *occurrences[0].Finding
	f := Finding{Finding: &first, Fingerprint: fingerprint}
	partners := lineSet{first.Partner().WholeLine(): true}
	var further []diag.Related
	for _, o := range occurrences {
		f.Occurrences = append(f.Occurrences, o.fingerprint)
		f.AddCores(o.Finding)
		if partner := o.Partner(); partner.IsValid() && !partners.has(partner) {
			partners[partner.WholeLine()] = true
			further = append(further, o.Related[0])
		}
	}
	if more := len(further) - maxPartners; more > 0 {
		further = further[:maxPartners]
		f.Details = append(slices.Clip(f.Details), "it also conflicts with "+Count(more, "more line"))
	}
	f.Related = slices.Concat(f.Related, further)
	return f
}

// limit keeps the diag.MaxFindings gravest findings, which are enough to decide the status.
func (r *Report) limit() {
	if len(r.Findings) <= diag.MaxFindings {
		return
	}
	var kept []Finding
	for _, isKept := range []func(Finding) bool{
		func(f Finding) bool { return f.Blocks() && !f.Pos.IsValid() }, // why the run ended
		func(f Finding) bool { return f.Severity == diag.Error && !f.Blocks() },
		func(f Finding) bool { return f.Blocks() && f.Pos.IsValid() },
		func(f Finding) bool { return f.Severity == diag.Warning },
		func(f Finding) bool { return f.Severity == diag.Note },
	} {
		for _, f := range r.Findings {
			if isKept(f) && len(kept) < diag.MaxFindings {
				kept = append(kept, f)
			}
		}
	}
	slices.SortStableFunc(kept, func(a, b Finding) int { return source.Compare(a.Pos, b.Pos) })
	r.Dropped += len(r.Findings) - len(kept)
	r.Findings = kept
}

// HasFindingsIn reports whether an error or a warning belongs to the region
// whose directive is at pos.
func (r *Report) HasFindingsIn(pos source.Pos) bool { return r.shown.has(pos) }

// AddRegion adds a region whose verdict takes no account of what is hidden.
func (r *Report) AddRegion(region Region) {
	hides := r.hidden.has(region.Pos) || region.Verdict == HasFindings && r.Silenced+r.Accepted > 0
	if hides && region.Verdict != Unchecked && !r.HasFindingsIn(region.Pos) {
		region.Brief = ""
		region.Verdict, region.Reason = Accepted, "its findings are silenced or in the baseline"
	}
	r.Regions = append(r.Regions, region)
}

// Status returns the exit status that the findings call for. Errors in the program
// come before input that could not be used, and that comes before warnings.
func (r *Report) Status() int {
	switch {
	case r.has(func(f Finding) bool { return f.Severity == diag.Error && !f.Blocks() }):
		return StatusFindings
	case r.IsBlocked():
		return StatusUnusable
	case r.has(func(f Finding) bool { return f.Severity == diag.Severity(r.FailOn) }):
		return StatusFindings
	}
	return StatusOK
}

// IsBlocked reports whether a finding kept swsim from checking something.
func (r *Report) IsBlocked() bool { return r.has(Finding.Blocks) }

func (r *Report) has(matches func(Finding) bool) bool {
	return slices.ContainsFunc(r.Findings, matches)
}

// FailOn is the least severity that gives StatusFindings. It is a flag value.
type FailOn diag.Severity

func (f *FailOn) String() string { return diag.Severity(*f).String() }

// Type names the values of the flag.
func (*FailOn) Type() string { return "error|warning" }

// Set parses the flag.
func (f *FailOn) Set(name string) error {
	for _, severity := range []diag.Severity{diag.Error, diag.Warning} {
		if name == severity.String() {
			*f = FailOn(severity)
			return nil
		}
	}
	return fmt.Errorf("the choices are %s and %s", diag.Error, diag.Warning)
}

// A Format is a way to render a Report. It is a flag value.
type Format string

const (
	Text  Format = "text"
	JSON  Format = "json"
	SARIF Format = "sarif"
	HTML  Format = "html" // which package page renders
)

func (f *Format) String() string { return string(*f) }

// Type names the values of the flag.
func (*Format) Type() string { return "text|json|sarif|html" }

// Set parses the flag.
func (f *Format) Set(name string) error {
	if !slices.Contains([]Format{Text, JSON, SARIF, HTML}, Format(name)) {
		return fmt.Errorf("the formats are %s, %s, %s and %s", Text, JSON, SARIF, HTML)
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
