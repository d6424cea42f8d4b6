package sema

import (
	"fmt"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A Failure is why a statement or symbol cannot be compiled.
type Failure struct {
	Finding diag.Finding // it has no Message if the parser has reported the cause
	Reason  string       // for ir.Invalid
}

// NewFailure returns a failure whose reason is its message.
func NewFailure(code diag.Code, pos source.Pos, format string, args ...any) *Failure {
	message := fmt.Sprintf(format, args...)
	return &Failure{diag.Finding{Code: code, Pos: pos, Message: message}, message}
}

// SyntaxFailure stands for text at pos that did not parse.
func SyntaxFailure(pos source.Pos) *Failure {
	return &Failure{Reason: "the statement at " + pos.FileLine() + " has a syntax error"}
}

// WithFix adds advice to the finding.
func (f *Failure) WithFix(format string, args ...any) *Failure {
	f.Finding.Fix = fmt.Sprintf(format, args...)
	return f
}

// withNearest suggests the candidate that word most plausibly misspells.
func (f *Failure) withNearest(word string, candidates []string) *Failure {
	if nearest := diag.Nearest(word, candidates); nearest != "" {
		f.WithFix("did you mean %s?", nearest)
	}
	return f
}

// because returns the same finding with a more precise reason.
func (f *Failure) because(format string, args ...any) *Failure {
	return &Failure{f.Finding, fmt.Sprintf(format, args...)}
}

// Report adds the failure, which may be nil, to diags.
func (f *Failure) Report(diags *diag.List) {
	if f != nil && f.Finding.Message != "" {
		diags.Add(f.Finding)
	}
}

// Fail abandons the current statement because the source is wrong.
func Fail(pos source.Pos, format string, args ...any) {
	panic(NewFailure(diag.Compile, pos, format, args...))
}

// Refuse abandons the current statement, which is valid but not supported.
func Refuse(pos source.Pos, format string, args ...any) {
	panic(NewFailure(diag.Unsupported, pos, "%s is not supported", fmt.Sprintf(format, args...)))
}

// Try runs work, and returns the Failure that ended it, or nil.
func Try(work func()) (failure *Failure) {
	defer func() {
		if raised := recover(); raised != nil {
			var ok bool
			if failure, ok = raised.(*Failure); !ok {
				panic(raised)
			}
		}
	}()
	work()
	return nil
}
