package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"swsim/internal/analysis/depend"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

const (
	// maxAttempts bounds the search for clauses that run clean.
	maxAttempts = 4
	// streamTile is the tile of a loop with no loop inside, which would otherwise
	// move one element at a time.
	streamTile = 128
)

// A proposal is a directive for a loop that has none.
type proposal struct {
	loop       *ir.For
	private    []string
	reductions []depend.Reduction
	copies     map[string]ir.ClauseKind
	isStream   bool
	isProved   bool // its loop is independent for all inputs, and leaves nothing behind
}

func propose(a *depend.Analysis, loop *depend.Loop) *proposal {
	outcome := loop.Test()
	p := &proposal{loop: loop.For, reductions: outcome.Reductions, copies: map[string]ir.ClauseKind{}, isStream: true}
	p.isProved = len(outcome.Obstacles) == 0 && loop.For.Var.Storage == ir.Auto
	ir.Walk(loop.For.Body, func(s ir.Stmt) bool {
		_, isLoop := s.(*ir.For)
		p.isStream = p.isStream && !isLoop
		return p.isStream
	})
	for _, n := range outcome.Private {
		if v := n.Root().Var; v != nil && v.Name != "" && v != loop.For.Var && !isIndexOf(loop.For.Body, v) && !slices.Contains(p.private, v.Name) {
			p.private = append(p.private, v.Name)
		}
	}
	irregular := map[string]bool{}
	ir.BodyRefs(loop.For.Body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		v := r.Var
		switch {
		case v == nil || len(v.Dims) == 0 || v.Role == ir.Temporary || v.Role == ir.Constant || slices.Contains(p.private, v.Name):
		case use == ir.Address || v.Type.Kind == ir.Struct || v.Type.Kind == ir.Character:
			irregular[v.Name] = true
		case use == ir.Write:
			p.copies[v.Name] = directive.Copy
		case p.copies[v.Name] == "":
			p.copies[v.Name] = directive.CopyIn
		}
	})
	for _, access := range loop.Accesses() {
		if irregular[access.Ref.Name()] || a.FollowsData(access) {
			delete(p.copies, access.Ref.Name())
		}
	}
	return p
}

// clauses returns the proposal's clauses for the variables of f.
func (p *proposal) clauses(f *ir.Func) (list []ir.Clause) {
	pos := p.loop.Pos
	add := func(kind ir.ClauseKind, operator, name string) {
		pos.Col++ // each item needs a position of its own
		item := ir.Item{Pos: pos, Text: name}
		for _, v := range slices.Concat(f.Params, f.Vars) {
			inScope := v.EndLine == 0 || v.Pos.Line <= pos.Line && pos.Line <= v.EndLine
			if v.Name == name && v.Type.Kind != ir.Descriptor && inScope {
				item.Var = v
			}
		}
		if kind == directive.Tile {
			item.Text, item.Value = fmt.Sprint(name, ":", streamTile), ir.Int64(streamTile)
		}
		if last := len(list) - 1; item.Var != nil && last >= 0 && list[last].Kind == kind && list[last].Operator == operator {
			list[last].Items = append(list[last].Items, item)
		} else if item.Var != nil {
			list = append(list, ir.Clause{Kind: kind, Pos: pos, Operator: operator, Items: []ir.Item{item}})
		}
	}
	if p.isStream && len(p.copies) > 0 {
		add(directive.Tile, "", p.loop.Var.Name)
	}
	for _, kind := range []ir.ClauseKind{directive.CopyIn, directive.Copy} {
		for _, name := range sortedKeys(p.copies) {
			if p.copies[name] == kind {
				add(kind, "", name)
			}
		}
	}
	for _, name := range p.private {
		add(directive.Local, "", name)
	}
	for _, r := range p.reductions {
		add(directive.Reduction, r.Operator, r.Node.Name)
	}
	return list
}

func (p *proposal) text(f *ir.Func) string {
	text := "!$acc parallel loop"
	if f.Language == ir.C {
		text = "#pragma acc parallel loop"
	}
	for _, clause := range p.clauses(f) {
		var items []string
		for _, item := range clause.Items {
			items = append(items, item.Text)
		}
		operator := ""
		if clause.Operator != "" {
			operator = directive.Spelling(clause.Operator, f.Language) + ":"
		}
		text += fmt.Sprintf(" %s(%s%s)", clause.Kind, operator, strings.Join(items, ", "))
	}
	return text
}

// try checks the routine with the proposed directives, and takes out the copies that do not
// fit LDM or that bring findings of their own.
func (r *Routine) try(ctx context.Context, opts Options, limit time.Duration, proposals []*proposal, result *Result) error {
	byPos := map[source.Pos]*proposal{}
	for _, p := range proposals {
		byPos[p.loop.Pos] = p
	}
	opts.Wanted = func(pos source.Pos) bool { return byPos[pos] != nil }
	opts.Edit = func(f *ir.Func) {
		f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
			if loop, ok := s.(*ir.For); ok && byPos[loop.Pos] != nil && byPos[loop.Pos].loop.Var.Name == loop.Var.Name {
				s = &ir.Directive{At: loop.At, Kind: directive.ParallelLoop, Clauses: byPos[loop.Pos].clauses(f), Body: []ir.Stmt{loop}}
			}
			return []ir.Stmt{s}
		})
	}
	for attempt := 1; ; attempt++ {
		s := r.Prepare(opts)
		if s.dropUnfit(byPos) {
			s = r.Prepare(opts)
		}
		tried, err := r.check(ctx, s, limit)
		if err != nil {
			return err
		}
		if attempt < maxAttempts && dropFaulty(tried, byPos, attempt == maxAttempts-1) {
			continue
		}
		for _, verdict := range tried.Regions {
			result.Regions = append(result.Regions, byPos[verdict.Pos].report(r.fn, verdict, tried, &result.Findings))
		}
		return nil
	}
}

// dropUnfit takes out the copies that the lowering drops, that hold a whole array
// of unknown size, or that are too large. It reports whether there were any.
func (s *Subject) dropUnfit(proposals map[source.Pos]*proposal) (changed bool) {
	for _, r := range s.regions {
		p := proposals[r.Directive.Pos]
		before := len(p.copies)
		for _, lowered := range r.Regions {
			for _, dropped := range lowered.Dropped {
				delete(p.copies, dropped.Item.Text)
			}
			for _, piece := range lowered.Pieces {
				if _, isConst := piece.Size(); !isConst && !slices.ContainsFunc(piece.Dims, isCut) {
					delete(p.copies, piece.Item.Text)
				}
			}
		}
		values := s.Inputs().values
		buffers := s.buffers(r)
		slices.SortStableFunc(buffers, func(a, b buffer) int { return cmp.Compare(values.Of(a.bytes), values.Of(b.bytes)) })
		room := s.options.Build.Chip().LDMSize - frameBytes
		for _, isCopy := range []bool{false, true} {
			for _, b := range buffers {
				if size := values.Of(b.bytes); isCopy != (p.copies[b.name] != "") {
					continue
				} else if size <= room {
					room -= size
				} else {
					delete(p.copies, b.name)
				}
			}
		}
		changed = changed || len(p.copies) < before
	}
	return changed
}

// dropFaulty takes out the copies that findings name, or all those of a region that
// has failed. It reports whether there were any.
func dropFaulty(tried *Result, proposals map[source.Pos]*proposal, all bool) (changed bool) {
	for _, verdict := range tried.Regions {
		p := proposals[verdict.Pos]
		before := len(p.copies)
		if verdict.IsClear() {
			continue
		}
		for _, f := range tried.Findings.Findings {
			if f.Region == verdict.Pos && f.Severity != diag.Note {
				delete(p.copies, f.Variable)
			}
		}
		if all || len(p.copies) == before {
			clear(p.copies)
		}
		changed = changed || len(p.copies) < before
	}
	return changed
}

// report turns the verdict on a proposed region into one on its loop.
func (p *proposal) report(f *ir.Func, verdict Verdict, tried *Result, findings *diag.List) Verdict {
	note := diag.Finding{Code: diag.Directive, Severity: diag.Note, Pos: verdict.Pos, Routine: f.Display, Fix: p.text(f)}
	summary, detail := "can be spread", ""
	for _, found := range tried.Findings.Findings {
		switch {
		case found.Region.Line != verdict.Pos.Line:
		case found.Severity != diag.Note && verdict.Verdict == report.HasFindings && note.Fix != "":
			summary, detail = cannotBeSpread, ": "+found.Message
			note.Fix, note.Witness = "", found.Witness
			note.Related = []diag.Related{{Pos: found.Pos, Message: "this is in the way"}}
		case found.Code == diag.LDMOverflow || found.Code == diag.Race:
			note.Details = append(note.Details, found.Message)
		}
	}
	switch {
	case verdict.Verdict == report.Unchecked && (!p.isProved || verdict.isAliased):
		return verdict
	case verdict.Verdict == report.Unchecked: // the proof of independence stands without a run
		note.Details = append(note.Details, "it has not been run: "+verdict.Reason)
		verdict.Verdict = report.Clean
	case verdict.IsClear() && len(verdict.Conditions) > 0:
		detail = ", " + verdict.proviso(maxConditions, "and the like")
	}
	note.Message = "this loop " + summary + detail
	verdict.Brief, verdict.Reason = summary, summary+detail
	if note.Fix != "" {
		verdict.Reason += ": " + note.Fix
	}
	findings.Add(note)
	return verdict
}
