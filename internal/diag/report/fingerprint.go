package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A cause is the findings that the user sees as one. A store that races with two
// reads is one cause with two occurrences, and so is a faulty routine that two regions call.
type cause struct {
	fingerprint string
	occurrences []occurrence // in the order in which they were found
}

type occurrence struct {
	*diag.Finding
	fingerprint string
}

// identify groups findings by cause, in source order, and gives them their fingerprints.
// These leave out line numbers, spacing, folders and messages, which hold sizes and
// addresses. Baselines hold them, so they must not change.
func identify(diags *diag.List) []*cause {
	var causes []*cause
	known := map[diag.Cause]*cause{}
	for _, f := range diags.Findings {
		c := known[f.Cause()]
		if c == nil {
			c = new(cause)
			known[f.Cause()] = c
			causes = append(causes, c)
		}
		c.occurrences = append(c.occurrences, occurrence{Finding: f})
	}
	slices.SortStableFunc(causes, func(a, b *cause) int { return source.Compare(a.occurrences[0].Pos, b.occurrences[0].Pos) })
	seen := twins{}
	for _, c := range causes {
		key := describe(c.occurrences[0].Finding)
		c.fingerprint = seen.fingerprint(key)
		for i, o := range c.occurrences {
			c.occurrences[i].fingerprint = seen.fingerprint(key + "\x00" + describePartner(o.Finding))
		}
	}
	return causes
}

// twins counts the things that have one description, which are told apart by their order.
type twins map[string]int

func (t twins) fingerprint(description string) string {
	sum := xxhash.Sum64String(fmt.Sprint(description, "\x00", t[description]))
	t[description]++
	return fmt.Sprintf("%016x", sum)
}

func describe(f *diag.Finding) string {
	statement := f.Message
	if f.Pos.IsValid() {
		statement = statementAt(f.Pos)
	}
	return strings.Join([]string{string(f.Code), f.Severity.String(), filepath.Base(f.Pos.Filename()), f.Routine, f.Variable, statement}, "\x00")
}

func describePartner(f *diag.Finding) string {
	partner := f.Partner()
	if !partner.IsValid() || partner.WholeLine() == f.Region.WholeLine() { // a directive's other clauses may change
		return ""
	}
	return statementAt(partner)
}

func statementAt(pos source.Pos) string {
	return strings.Join(strings.Fields(pos.File.Line(int(pos.Line))), "")
}
