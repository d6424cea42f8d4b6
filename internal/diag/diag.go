// Package diag defines findings: everything that swsim says about a program,
// from a syntax error to a race. A finding is data; package report renders it.
package diag

import (
	"fmt"
	"slices"

	"swsim/internal/diag/source"
)

// A Code names a kind of finding. Codes are part of the command-line contract.
type Code string

const (
	Race           Code = "race"
	Cache          Code = "cache"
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
	ReplayMismatch Code = "replay-mismatch"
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

// A Reason tells apart findings of one Code that other code must recognize, so that none reads their text.
type Reason uint8

const (
	MissingInclude Reason = iota + 1 // an included file was not found
	MissingMain                      // there is no main program
	StaleWait                        // the second note of the race is at a wait that orders nothing
	ExcessOfGet                      // the unset value was fetched from outside its array
	OneThread                        // OpenMP runs on one thread, which is said once for a whole program
	BothDialects                     // OpenACC has been chosen over OpenMP, which is said once for each file
)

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
	// GeneralFix, if set, is Fix without the numbers of this run.
	GeneralFix string
	Reason     Reason
	Repair     *Repair
	CPEs       uint64     // bit n is CPE n
	Groups     uint8      // a bit for the core group of each of those, in a process that has several
	Ranks      []int      // sorted; nil in a run of one rank
	Routine    string     // the function that contains Pos
	Region     source.Pos // the directive of the region that was running, if any
	// Sequence numbers the findings of a run as they happen, from 1. It is 0 for all others.
	Sequence int
	Witness  []string // flags that reproduce it
}

// Blocks reports whether f kept swsim from checking something. Such a finding cannot be hidden.
func (f *Finding) Blocks() bool { return f.Severity == Error && f.Code.Unusable() }

// Partner returns the other access of a conflict between two, or else no place.
func (f *Finding) Partner() source.Pos {
	if (f.Code == Race || f.Code == DMAHazard) && len(f.Related) > 0 {
		return f.Related[0].Pos
	}
	return source.Pos{}
}

// MaxFindings is the number of findings that a report shows, and of those that block which a List keeps.
const MaxFindings = 1000

// A List collects findings and merges repeats. The zero List is ready to use.
// It is not safe for concurrent use.
//
// It keeps every finding that a baseline could hide, so that known ones never crowd
// out a new one. For the same reason it keeps a cause once for each region that meets
// it and each partner that it has; a report shows those as one finding.
type List struct {
	Findings []*Finding
	Dropped  int // findings that block, past MaxFindings of them
	// Unlimited lifts MaxFindings, which is meant for one run and not for a source tree.
	Unlimited bool
	known     map[occurrence]*Finding
	blocking  int
}

// A Cause is what findings share that the user sees as one. It has a line rather than
// a column, so that a statement that names an array several times yields one finding.
// Messages tell static errors apart.
type Cause struct {
	code     Code
	severity Severity
	line     source.Line
	subject  string
}

// Cause returns the cause of f.
func (f *Finding) Cause() Cause {
	subject := f.Variable
	if f.Code.Unusable() || f.Code == Directive {
		subject = f.Message
	}
	line := f.Pos.WholeLine()
	switch f.Reason {
	case OneThread:
		line = source.Line{}
	case BothDialects:
		line, subject = source.Line{}, f.Pos.Filename()
	}
	return Cause{f.Code, f.Severity, line, subject}
}

type occurrence struct {
	Cause
	region, partner source.Line
}

func (f *Finding) occurrence() occurrence {
	return occurrence{f.Cause(), f.Region.WholeLine(), f.Partner().WholeLine()}
}

// AddCores adds the CPEs and ranks of other to those of f.
func (f *Finding) AddCores(other *Finding) {
	f.CPEs |= other.CPEs
	f.Groups |= other.Groups
	for _, rank := range other.Ranks {
		f.AddRank(rank)
	}
}

// AddRank notes that a rank has hit f.
func (f *Finding) AddRank(rank int) {
	if i, found := slices.BinarySearch(f.Ranks, rank); !found {
		f.Ranks = slices.Insert(slices.Clip(f.Ranks), i, rank) // copies of f share the old array
	}
}

// Add records f. If it is a repeat, only its CPEs and ranks are merged in. Add
// returns the stored finding and whether it is new.
func (l *List) Add(f Finding) (stored *Finding, isNew bool) {
	key := f.occurrence()
	if known := l.known[key]; known != nil {
		known.AddCores(&f)
		return known, false
	}
	if f.Blocks() {
		if l.blocking >= MaxFindings && !l.Unlimited {
			l.Dropped++
			return &f, false
		}
		l.blocking++
	}
	if l.known == nil {
		l.known = map[occurrence]*Finding{}
	}
	l.known[key] = &f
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
