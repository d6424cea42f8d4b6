package check

import (
	"cmp"
	"context"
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
// Findings that a comment or the baseline hides are left alone.
func Repair(ctx context.Context, paths []string, opts *Options, result *Result, baseline report.Baseline) (*Result, map[string][]byte, error) {
	texts := map[string][]byte{}
	refused := map[place]bool{} // the regions where a repair has made things worse
	for range maxRepairs {
		repairs, repaired := map[string][]diag.Repair{}, map[place]bool{}
		for _, f := range report.New(&result.Findings, baseline).Findings {
			if at := result.placeOf(cmp.Or(f.Region, f.Pos)); f.Repair != nil && f.Severity != diag.Note && !refused[at] {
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
		}
		worse, before, now := false, result.harmed(), after.harmed()
		for at := range repaired {
			if now[at] && !before[at] {
				refused[at], worse = true, true
			}
		}
		if !worse {
			result, texts = after, next
		}
	}
	return result, texts, nil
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

// harmed returns the regions that cannot be checked, or whose buffers do not fit.
func (result *Result) harmed() map[place]bool {
	harmed := map[place]bool{}
	for _, region := range result.Regions {
		if region.Verdict == report.Unchecked {
			harmed[result.placeOf(region.Pos)] = true
		}
	}
	for _, f := range result.Findings.Findings {
		if f.Severity == diag.Error && (f.Code == diag.LDMOverflow || f.Code.Unusable()) {
			harmed[result.placeOf(cmp.Or(f.Region, f.Pos))] = true
		}
	}
	return harmed
}
