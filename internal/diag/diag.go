// Package diag defines findings: everything that swsim says about a program,
// from a syntax error to a race. A finding is data; package report renders it.
package diag

import (
	"fmt"
	"slices"

	"swsim/internal/source"
)

// A Code names a kind of finding. Codes are part of the command-line contract.
type Code string

const (
	Race           Code = "race"
	OutOfBounds    Code = "out-of-bounds"
	SDLB           Code = "sdlb"
	LDMOverflow    Code = "ldm-overflow"
	LDMAccess      Code = "ldm-access"
	DMADescriptor  Code = "dma-descriptor"
	DMAHazard      Code = "dma-hazard"
	CopyUnwritten  Code = "copy-unwritten"
	CopyUnfetched  Code = "copy-unfetched"
	CopyDiscarded  Code = "copy-discarded"
	CopyRange      Code = "copy-range"
	Uninitialized  Code = "uninitialized"
	Deadlock       Code = "deadlock"
	Unaligned      Code = "unaligned"
	FPException    Code = "fp-exception"
	SerialMismatch Code = "serial-mismatch"
	UseAfterFree   Code = "use-after-free"
	Runtime        Code = "runtime" // a library call or statement that fails at run time
	Directive      Code = "directive"
	Limit          Code = "limit"
	Compile        Code = "compile"
	Link           Code = "link"
	Unsupported    Code = "unsupported"
)

// Unusable reports whether an error with this code means that swsim could not
// use the input (exit status 2), rather than that it found a fault (status 1).
func (c Code) Unusable() bool {
	return c == Compile || c == Link || c == Unsupported || c == Limit
}

// Severity says how sure and how serious a finding is.
type Severity uint8

const (
	Error   Severity = iota // wrong under every reading of the facts
	Warning                 // rests on an assumption that it names, or is probably harmless
	Note                    // advice
)

func (s Severity) String() string { return [...]string{"error", "warning", "note"}[s] }

// Related is a second place that a finding involves.
type Related struct {
	Pos     source.Pos
	Message string
}

// A Repair is a change to a directive that certainly removes a finding.
type Repair struct {
	Directive source.Pos // the directive to change
	Variable  string
	From      string // the clause to take Variable out of, or ""
	To        string // the clause to put it in: "copy", "local", "reduction"
	Operator  string // of a reduction
}

// A Finding is one cause, however many cores hit it.
type Finding struct {
	Code     Code
	Severity Severity
	Pos      source.Pos
	Message  string   // one line, lower case, no full stop
	Variable string   // in the user's spelling
	Details  []string // further lines: elements, iterations, sizes
	Related  []Related
	Fix      string
	Repair   *Repair
	CPEs     uint64     // bit n is CPE n
	Ranks    []int      // sorted; nil in a run of one rank
	Routine  string     // the function that contains Pos
	Region   source.Pos // the directive of the region that was running, if any
	Witness  []string   // flags that reproduce it
}

// MaxFindings is the number of distinct findings that a List keeps.
const MaxFindings = 1000

// A List collects findings and merges those of one cause. The zero List is
// ready to use. It is not safe for concurrent use.
type List struct {
	Findings []*Finding
	Dropped  int // findings past MaxFindings
	// Unlimited lifts MaxFindings, which is meant for one run and not for a source tree.
	Unlimited bool
	byCause   map[cause]*Finding
}

// A cause is a line rather than a column, so that a statement that names an
// array several times yields one finding. Messages tell static errors apart.
type cause struct {
	code     Code
	severity Severity
	file     string
	line     int32
	subject  string
}

func (f *Finding) cause() cause {
	subject := f.Variable
	if f.Code.Unusable() || f.Code == Directive {
		subject = f.Message
	}
	return cause{f.Code, f.Severity, f.Pos.Filename(), f.Pos.Line, subject}
}

// Add records f. If its cause is known already, only its CPEs and ranks are
// merged in. Add returns the stored finding and whether it is new.
func (l *List) Add(f Finding) (stored *Finding, isNew bool) {
	if known := l.byCause[f.cause()]; known != nil {
		known.CPEs |= f.CPEs
		for _, rank := range f.Ranks {
			if i, found := slices.BinarySearch(known.Ranks, rank); !found {
				known.Ranks = slices.Insert(known.Ranks, i, rank)
			}
		}
		return known, false
	}
	// The first error is always kept, since it decides the exit status.
	if !l.Unlimited && len(l.Findings) >= MaxFindings && (f.Severity != Error || l.HasErrors()) {
		l.Dropped++
		return &f, false
	}
	if l.byCause == nil {
		l.byCause = map[cause]*Finding{}
	}
	l.byCause[f.cause()] = &f
	l.Findings = append(l.Findings, &f)
	return &f, true
}

// Merge adds all findings of other.
func (l *List) Merge(other *List) {
	for _, f := range other.Findings {
		l.Add(*f)
	}
	l.Dropped += other.Dropped
}

// Errorf records an error and returns it, so that the caller can add a fix.
func (l *List) Errorf(code Code, pos source.Pos, format string, args ...any) *Finding {
	return l.Reportf(Error, code, pos, format, args...)
}

// Reportf records a finding of any severity and returns it.
func (l *List) Reportf(severity Severity, code Code, pos source.Pos, format string, args ...any) *Finding {
	f, _ := l.Add(Finding{Code: code, Severity: severity, Pos: pos, Message: fmt.Sprintf(format, args...)})
	return f
}

// HasErrors reports whether the list holds an error.
func (l *List) HasErrors() bool {
	return slices.ContainsFunc(l.Findings, func(f *Finding) bool { return f.Severity == Error })
}

// Sorted returns the findings in source order.
func (l *List) Sorted() []*Finding {
	return slices.SortedStableFunc(slices.Values(l.Findings), func(a, b *Finding) int {
		return source.Compare(a.Pos, b.Pos)
	})
}
