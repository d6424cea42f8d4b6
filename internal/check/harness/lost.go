package harness

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/acc"
	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/effects"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A loss is a variable whose new value stays on the CPEs, though it is not known to be dead.
type loss struct {
	variable *ir.Var
	clause   ir.ClauseKind // that keeps the value there, or ""
	store    *depend.Access
	fate     effects.Fate
}

// findLosses asks the whole tree about each variable that r assigns and does not bring back.
func (s *Subject) findLosses(r *region) {
	consider := func(item ir.Item, clause ir.ClauseKind) {
		v := item.Var
		i := slices.IndexFunc(r.accesses, func(a *depend.Access) bool {
			root := a.Node.Root()
			return a.Write && a.Callee == nil && root.Var != nil && root.Var.Name == v.Name && root.Var.Pos == v.Pos
		})
		isKnown := slices.ContainsFunc(r.losses, func(l loss) bool { return l.variable.Name == v.Name })
		if i < 0 || isKnown || v.Role == ir.Temporary || v.Type.Kind == ir.Descriptor {
			return
		}
		if fate := s.routine.fate(r.Directive.Pos, item); fate.Reader().Liveness != effects.Dead {
			r.losses = append(r.losses, loss{v, clause, r.accesses[i], fate})
		}
	}
	for _, lowered := range r.Regions {
		for _, v := range lowered.Variables {
			if v.Class == acc.Private || v.Class == acc.FirstPrivate || v.Clause == directive.Local {
				consider(v.Named(), v.Clause)
			}
		}
		for _, piece := range lowered.Pieces {
			if item := piece.Item; !piece.Stores && piece.Assigned != nil {
				item.Section = append(item.Section, ir.Range{}) // of a pointer, its target
				consider(item, piece.Clause)
			}
		}
	}
}

// isLikely reports whether the loss deserves a warning where no trial has shown it.
// Work arrays and static temporaries are common, so those get only a condition unless
// a reader is certain. A scalar that is handed in or on is there to be read.
func (l loss) isLikely() bool {
	v := l.variable
	isScalar := len(v.Dims) == 0 && v.Type.Kind != ir.Pointer && v.Type.Kind != ir.Struct
	_, isIndex := l.store.Stmt.(*ir.For)
	isHandedOver := isScalar && v.Storage != ir.Static && v.Descriptor == nil
	reader := l.fate.Reader()
	isResult := v.Intent == ir.Out && l.fate.Beyond.Liveness == effects.Unseen
	return reader.Liveness == effects.Read || isResult || isHandedOver && (reader.IsPassed || l.fate.Beyond.Liveness == effects.Unseen && !isIndex)
}

// judgeLosses reports each loss that the trials have not.
func (c *checker) judgeLosses(r *region, verdict *Verdict, findings *diag.List) {
	for _, l := range r.losses {
		name, reader := l.variable.Name, l.fate.Reader()
		if slices.ContainsFunc(findings.Findings, func(f *diag.Finding) bool { return f.Severity != diag.Note && strings.EqualFold(f.Variable, name) }) {
			continue
		}
		f := c.finding(r, diag.Race, diag.Warning, l.store)
		f.Variable = name
		f.Message = fmt.Sprintf("the value assigned to %s here stays on its CPE, and may be read after the region", name)
		f.Fix = fmt.Sprintf("compute %s after the region, or bring it out with a reduction or in an array; if nothing needs it, give the region a variable of its own", name)
		if directive.MovesData(l.clause) {
			f.Code, f.Fix = diag.CopyDiscarded, fmt.Sprintf("write copy(%s) in place of %s(%[1]s), if the value is needed", name, l.clause)
		} else if l.clause != "" {
			f.Code = diag.SerialMismatch
		}
		if reader.Pos.IsValid() {
			f.Details = []string{"this assumes that the program gets there, and has not set it again"}
			f.Related = []diag.Related{{Pos: reader.Pos, Message: "this may read the value from before the region"}}
		} else {
			f.Details = []string{"this assumes that code outside these files reads it"}
		}
		if !l.isLikely() {
			f.Severity = diag.Note
			verdict.doubt(name, "nothing reads what the region leaves in "+name)
			verdict.doubts[len(verdict.doubts)-1].isOutside = reader.Liveness == effects.Unseen
		}
		findings.Add(f)
	}
}
