package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"sort"

	"swsim/internal/diag"
	"swsim/internal/fix"
	"swsim/internal/report"
	"swsim/internal/source"
)

// maxRepairs bounds the rounds of repairs, each of which may bring another fault to light.
const maxRepairs = 6

// Repair rewrites, in memory, the directives whose repair is certain, and checks
// again. It returns the last result, and the new text of each changed file.
// Findings that a comment or the baseline hides are left alone. The result says why
// each other error and warning is still there.
func Repair(ctx context.Context, paths []string, opts *Options, result *Result, baseline report.Baseline) (*Result, map[string][]byte, error) {
	texts := map[string][]byte{}
	refused := map[place]string{} // how a repair has made things worse in a region
	for range maxRepairs {
		repairs, repaired := map[string][]diag.Repair{}, map[place]bool{}
		for _, f := range report.New(&result.Findings, baseline).Findings {
			if at := result.placeOf(cmp.Or(f.Region, f.Pos)); f.Repair != nil && f.Severity != diag.Note && refused[at] == "" {
				name := f.Repair.Directive.Filename()
				repairs[name], repaired[at] = append(repairs[name], *f.Repair), true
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
			if rewritten := fix.Apply(name, text, list, opts.FortranOptions()); !slices.Equal(rewritten, text) {
				next[name], changed = rewritten, true
			}
		}
		if !changed {
			break
		}
		opts.Overlay = next
		after, err := Run(ctx, paths, opts)
		if err != nil {
			return nil, nil, err
		} else if after.Interrupted {
			return nil, nil, errInterrupted
		}
		worse, before, now := false, result.harmed(), after.harmed()
		for at := range repaired {
			if now[at] != "" && before[at] == "" {
				refused[at], worse = now[at], true
			}
		}
		if !worse {
			result, texts = after, next
		}
	}
	result.explainUnrepaired(baseline, refused)
	return result, texts, nil
}

func (result *Result) explainUnrepaired(baseline report.Baseline, refused map[place]string) {
	for _, f := range report.New(&result.Findings, baseline).Findings {
		if f.Severity == diag.Note || !f.Pos.IsValid() {
			continue
		}
		reason := "the directive is not written out in a form that swsim can rewrite"
		if harm := refused[result.placeOf(cmp.Or(f.Region, f.Pos))]; f.Repair == nil {
			reason = "no change to a directive is certain to be right"
		} else if harm != "" {
			reason = "with this region's repairs, " + harm
		}
		result.Unrepaired = append(result.Unrepaired, fmt.Sprintf("not repaired: %s [%s]: %s", f.Pos.FileLine(), f.Code, reason))
	}
	result.Unrepaired = slices.Compact(result.Unrepaired)
}

// A place names a region by its number in its file, which no repair changes.
type place struct {
	file   string
	number int
}

// placeOf returns the last region that starts at or before pos.
func (result *Result) placeOf(pos source.Pos) place {
	from := func(pos source.Pos) int {
		return sort.Search(len(result.Regions), func(i int) bool { return source.Compare(result.Regions[i].Pos, pos) >= 0 })
	}
	return place{pos.Filename(), from(source.Pos{File: pos.File, Line: pos.Line + 1}) - from(source.Pos{File: pos.File})}
}

// harmed returns the regions that cannot be checked, or whose buffers do not fit, with the reason.
func (result *Result) harmed() map[place]string {
	harmed := map[place]string{}
	for _, region := range result.Regions {
		if region.Verdict == report.Unchecked {
			harmed[result.placeOf(region.Pos)] = "it cannot be checked: " + region.Reason
		}
	}
	for _, f := range result.Findings.Findings {
		if f.Severity == diag.Error && (f.Code == diag.LDMOverflow || f.Code.Unusable()) {
			harmed[result.placeOf(cmp.Or(f.Region, f.Pos))] = f.Message
		}
	}
	return harmed
}
