package main

import (
	"io"
	"slices"
	"time"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
)

// earlyDelay is how long a finding waits before it is shown. By then the other cores have
// mostly met it too, and a short run has ended and prints one tidy report.
const earlyDelay = time.Second

// showEarly returns what prints the findings of a long run while it goes on. It is called
// often, with those of the build and those of the run so far.
func (f *findingFlags) showEarly(w io.Writer, color bool) func(built, running *diag.List) {
	if f.format != report.Text && f.path == "" {
		return nil // nothing else may come before the JSON
	}
	f.printed = map[diag.Cause]bool{}
	var shown int
	var due time.Time
	return func(built, running *diag.List) {
		count := len(built.Findings) + len(running.Findings)
		if count == shown || shown >= diag.MaxFindings {
			return
		}
		if due.IsZero() {
			due = time.Now().Add(earlyDelay)
		}
		if time.Now().Before(due) {
			return
		}
		shown, due = count, time.Time{}
		r := report.New(&diag.List{Findings: slices.Concat(built.Findings, running.Findings)}, f.baseline)
		r.Arrange()
		f.markPrinted(r)
		for _, found := range r.Findings {
			f.printed[found.Cause()] = true
		}
		r.Fold()
		_ = r.WriteFindings(w, color) // the stream remembers a failure
	}
}

func (f *findingFlags) markPrinted(r *report.Report) {
	for i, found := range r.Findings {
		r.Findings[i].Printed = f.printed[found.Cause()]
	}
}
