package harness

import (
	"context"
	"slices"
	"time"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/effects"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A Routine is a function of the tree, whole, with the code around it. Trials run
// copies that are cut down, so all questions about what happens later are put here.
type Routine struct {
	index *Index
	fn    *ir.Func

	copied   *ir.Func // see analyze
	linked   *ir.Program
	effects  *effects.Analysis
	analysis *depend.Analysis
}

// Routine returns a function of the tree for checking. It is not safe for concurrent use.
func (x *Index) Routine(f *ir.Func) *Routine { return &Routine{index: x, fn: f} }

// analyze returns the analysis of a copy of the routine that is linked with its callees.
func (r *Routine) analyze() *depend.Analysis {
	if r.analysis == nil {
		extract := r.index.Extract(r.fn, nil)
		r.copied = extract.Copies[r.fn]
		r.linked = extract.link()
		r.effects = effectsOf(r.linked)
		r.analysis = analyzeIn(r.effects, r.copied)
	}
	return r.analysis
}

func effectsOf(prog *ir.Program) *effects.Analysis {
	return effects.Analyze(effects.Linked(prog, isRuntime))
}

func analyzeIn(around *effects.Analysis, f *ir.Func) *depend.Analysis {
	return depend.Analyze(f, depend.Options{Distinct: true, Effects: around})
}

// fate returns what may become of the value of an item, of any copy of the routine,
// after the region or loop at pos.
func (r *Routine) fate(pos source.Pos, item ir.Item) effects.Fate {
	s, own := counterparts(r.fn, pos, item)
	if s == nil || own.Var == nil {
		return effects.Fate{Within: effects.Reader{Liveness: effects.Perhaps, Pos: pos}}
	}
	fate := r.index.effects.After(r.fn, s, own)
	if fate.Within.Liveness != effects.Dead {
		a := r.analyze()
		if a.FateAfter(counterparts(r.copied, pos, item)).Within.Liveness == effects.Dead {
			fate.Within, fate.Readers = effects.Reader{}, nil
		}
	}
	return fate
}

// counterparts returns f's own directive or loop at pos, and its own version of an item.
func counterparts(f *ir.Func, pos source.Pos, item ir.Item) (found ir.Stmt, _ ir.Item) {
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		switch s.(type) {
		case *ir.Directive, *ir.For:
			if found == nil && s.Position() == pos {
				found = s
			}
		}
		return found == nil
	})
	wanted := item.Var
	item.Var = nil
	for _, v := range slices.Concat(f.Params, f.Vars) {
		if v.Name == wanted.Name && v.Pos == wanted.Pos && v.Type.Kind == wanted.Type.Kind && item.Var == nil {
			item.Var = v
		}
	}
	return found, item
}

// A Result is the outcome of checking a routine.
type Result struct {
	Findings diag.List
	Regions  []Verdict
	// Names are those that settings may use, with the kinds of their types.
	Names map[string]ir.Kind
}

// Check gives a verdict on each region that opts wants: on inputs that are made up for
// the routine, and as each call in the tree makes it that passes one array twice, or constant sizes.
func (r *Routine) Check(ctx context.Context, opts Options, limit time.Duration) (*Result, error) {
	alone := r.Prepare(opts)
	result, err := alone.Check(ctx, limit)
	if err != nil {
		return nil, err
	}
	if opts.Through != nil {
		return result, nil
	}
	for i, chain := range r.overlappingCalls(opts) {
		if !slices.ContainsFunc(result.Regions, Verdict.IsClear) {
			break
		}
		opts.Through = chain
		var called *Result
		if i < maxChains && canInline(chain, r) {
			called, err = r.Prepare(opts).Check(ctx, limit/callsPerLimit)
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(chain, r.isUncertain) {
			result.addPossibleCall(chain[0], called)
		} else {
			result.addCall(chain[0], called)
		}
	}
	sized := r.sizedCalls(alone.isSize)
	for _, opts.Through = range sized[:min(len(sized), maxSizedCalls)] {
		if !slices.ContainsFunc(result.Regions, Verdict.IsClear) {
			break
		}
		called, err := r.Prepare(opts).Check(ctx, limit/callsPerLimit)
		if err != nil {
			return nil, err
		}
		result.addErrors(opts.Through[0], called)
	}
	return result, nil
}

// addErrors takes in the races and overruns that the constants of one call lead to.
func (result *Result) addErrors(site effects.Site, called *Result) {
	for _, f := range called.Findings.Findings {
		i := slices.IndexFunc(result.Regions, func(v Verdict) bool { return v.Pos == f.Region && v.IsClear() })
		if i < 0 || f.Severity != diag.Error || f.Code != diag.Race && !isAddressing(f) {
			continue
		}
		f.Related = append(f.Related, diag.Related{Pos: site.Call.Pos, Message: "with what this call passes"})
		f.Repair = nil
		result.Findings.Add(*f)
		own := result.Regions[i]
		result.Regions[i].Join(Verdict{Region: report.Region{Pos: own.Pos, Routine: own.Routine, Verdict: report.HasFindings}})
	}
}

func (r *Routine) isUncertain(site effects.Site) bool {
	return !r.index.effects.HasOneTarget(site.Call)
}

// addPossibleCall is addCall for a call that goes through a pointer, and may lead elsewhere.
func (result *Result) addPossibleCall(site effects.Site, called *Result) {
	for i := range result.Regions {
		own := &result.Regions[i]
		isHarmless := called != nil && slices.ContainsFunc(called.Regions, func(v Verdict) bool {
			return v.Pos == own.Pos && v.IsClear() && len(v.independence) == 0
		})
		if !isHarmless {
			other := Verdict{Region: report.Region{Pos: own.Pos, Routine: own.Routine, Verdict: report.Clean}}
			other.doubt("", "the call at "+site.Call.Pos.FileLine()+", which passes one array twice, does not lead here")
			own.Join(other)
		}
	}
}

// addCall takes in the verdicts for one call. called is nil if it could not be tried.
func (result *Result) addCall(site effects.Site, called *Result) {
	pos := site.Call.Pos
	for i := range result.Regions {
		own := &result.Regions[i]
		other := Unchecked(own.Pos, own.Routine, "swsim cannot try that call")
		if called != nil {
			if j := slices.IndexFunc(called.Regions, func(v Verdict) bool { return v.Pos == own.Pos }); j >= 0 {
				other = called.Regions[j]
			}
		}
		if other.Verdict == report.Unchecked {
			other.isAliased = true
			other.Reason = "the call at " + pos.FileLine() + " passes it one array twice, and " + other.Reason
		}
		// The bounds of the caller's arrays are not the routine's concern.
		other.Conditions = nil
		other.assume(other.independence...)
		if !other.IsClear() || len(other.Conditions) > 0 {
			own.Join(other)
		}
	}
	if called == nil {
		return
	}
	for _, f := range called.Findings.Findings {
		if f.Severity != diag.Note || f.Code == diag.Race {
			f.Related = append(f.Related, diag.Related{Pos: pos, Message: "this call passes the same memory twice"})
			f.Repair = nil
			result.Findings.Add(*f)
		}
	}
	for name, kind := range called.Names {
		result.Names[name] = kind
	}
}
