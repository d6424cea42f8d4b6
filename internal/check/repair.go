package check

import (
	"context"
	"maps"
	"os"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/fix"
	"swsim/internal/report"
)

// maxRepairs bounds the rounds of repairs, each of which may bring another fault to light.
const maxRepairs = 4

// Repair rewrites, in memory, the directives whose repair is certain, and checks
// again. It returns the last result, and the new text of each changed file.
// Findings that a comment or the baseline hides are left alone.
func Repair(ctx context.Context, paths []string, opts *Options, result *Result, baseline report.Baseline) (*Result, map[string][]byte, error) {
	texts := map[string][]byte{}
	refused := map[string]bool{} // the files where a repair has made things worse
	for range maxRepairs {
		repairs := map[string][]diag.Repair{}
		for _, f := range report.New(&result.Findings, baseline).Findings {
			if f.Repair != nil && f.Severity != diag.Note && !refused[f.Repair.Directive.Filename()] {
				name := f.Repair.Directive.Filename()
				repairs[name] = append(repairs[name], *f.Repair)
			}
		}
		next := maps.Clone(texts)
		changed := false
		for name, list := range repairs {
			text, edited := texts[name]
			if !edited {
				var err error
				if text, err = os.ReadFile(name); err != nil {
					return nil, nil, err
				}
			}
			if repaired := fix.Apply(name, text, list, opts.FortranOptions()); !slices.Equal(repaired, text) {
				next[name], changed = repaired, true
			}
		}
		if !changed {
			break
		}
		opts.Overlay = next
		after, err := Run(ctx, paths, opts)
		if err != nil {
			return nil, nil, err
		}
		worse := false
		for name := range repairs {
			if after.harm(name) > result.harm(name) {
				refused[name], worse = true, true
			}
		}
		if !worse {
			result, texts = after, next
		}
	}
	return result, texts, nil
}

// harm counts what a repair must not add to a file: regions that cannot be
// checked, and buffers that do not fit.
func (result *Result) harm(name string) (n int) {
	for _, region := range result.Regions {
		if region.Pos.Filename() == name && region.Verdict == report.Unchecked {
			n++
		}
	}
	for _, f := range result.Findings.Findings {
		if f.Pos.Filename() == name && f.Severity == diag.Error && (f.Code == diag.LDMOverflow || f.Code.Unusable()) {
			n++
		}
	}
	return n
}
