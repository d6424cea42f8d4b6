package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/rogpeppe/go-internal/diff"

	"swsim/internal/check"
	"swsim/internal/diag/report"
)

// maxRestarts is how often a repair starts again because a file has been saved meanwhile.
const maxRestarts = 8

// repairTree serves --fix, and --diff if isPreview.
func repairTree(ctx context.Context, e *env, findings *findingFlags, paths []string, opts *check.Options, isPreview bool) (int, error) {
	for restarts := 0; ; restarts++ {
		result, err := check.Run(ctx, paths, opts)
		if err != nil {
			return 0, err
		}
		if result.Interrupted {
			return publishCheck(e, e.stdout, findings, result)
		}
		repaired, edits, err := check.Repair(ctx, paths, opts, result, findings.baseline)
		if err == nil && !isPreview {
			err = check.Save(edits)
		}
		if errors.Is(err, check.ErrChanged) && restarts < maxRestarts {
			fmt.Fprintf(e.stderr, "swsim: %s, so it is checked again\n", report.Printable(err.Error()))
			continue
		}
		if err != nil {
			return 0, err
		}
		for _, why := range repaired.Unrepaired {
			fmt.Fprintf(e.stderr, "swsim: %s\n", report.Printable(why))
		}
		if isPreview { // standard output is left to the diff, so that it can go to patch
			printEdits(e, edits)
			return publishCheck(e, e.stderr, findings, result)
		}
		for _, edit := range edits {
			fmt.Fprintf(e.stderr, "swsim: rewrote directives in %s\n", report.Printable(edit.Path))
		}
		return publishCheck(e, e.stdout, findings, repaired)
	}
}

func printEdits(e *env, edits []check.Edit) {
	patch := diffOf(edits)
	if isTerminal(e.stdout.file) { // anywhere else, patch needs the exact bytes
		patch = printableLines(patch)
	}
	fmt.Fprint(e.stdout, patch)
}

func diffOf(edits []check.Edit) string {
	var patch []byte
	for _, edit := range edits {
		patch = append(patch, diff.Diff(edit.Path, edit.Old, edit.Path, edit.New)...)
	}
	return string(patch)
}
