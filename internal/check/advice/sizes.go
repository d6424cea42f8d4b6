package advice

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"swsim/cpe"
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/instrument"
	"swsim/internal/ir"
)

// guessedTrips stands for the iterations of a loop whose bounds depend on data.
const guessedTrips = 16

// A Sample is the sizes with which a nest is entered.
type Sample struct {
	Values  []int64 // of the Probes
	Entries float64 // how often; 0 if the sizes only have to fit
	Cycles  float64 // of one serial entry; 0 if that has not been measured
}

// Probes returns the integers that decide the nest's sizes, as another copy of its function
// reads them just before the nest.
func (n *Nest) Probes(f *ir.Func) (list []ir.Expr) {
	translator := n.translator(f)
	translator.MapRef = func(_, copied *ir.Ref, _ ir.Use) *ir.Ref {
		copied.Incidental = true
		return copied
	}
	for _, probe := range n.probes {
		list = append(list, ir.Conv(ir.I64, translator.Expr(probe)))
	}
	return list
}

func (n *Nest) findProbes() {
	seen := map[string]bool{}
	collect := func(e ir.Expr, isCertain bool) {
		if e == nil {
			return
		}
		ir.Inspect(e, func(e ir.Expr) bool {
			load, isLoad := e.(*ir.Load)
			if !isLoad || !n.isProbe(load, isCertain) {
				return true
			}
			if key := poly.Key(e); !seen[key] {
				seen[key] = true
				n.probes = append(n.probes, e)
			}
			return false
		})
	}
	for _, f := range n.loops {
		for _, e := range []ir.Expr{f.Lo, f.Hi, f.Step} {
			collect(e, n.isUnconditional(f))
		}
	}
	ir.Walk(n.Root.Body, func(s ir.Stmt) bool {
		if assign, ok := s.(*ir.Assign); ok && isInteger(assign.Value) && assign.Dst.WholeScalar() != nil {
			collect(assign.Value, assign.Dst.Var.Role == ir.Temporary && n.isUnconditional(s))
		}
		return true
	})
	for _, u := range n.uses {
		if u.array != nil && u.array.Optional {
			continue
		}
		for _, x := range u.ref.Index {
			collect(x.Sub, false)
			collect(x.Lower, false)
			collect(x.Extent, false)
		}
	}
}

func isInteger(e ir.Expr) bool { return e.Type() == ir.I32 || e.Type() == ir.I64 }

func (n *Nest) isUnconditional(s ir.Stmt) bool {
	return n.weight[s] == 1 && (n.parent[s] == nil || n.isUnconditional(n.parent[s]))
}

// isProbe reports whether a load has one value throughout the nest, and is safe to make before
// it. One with subscripts or through a pointer is, only if the nest is certain to make it too.
func (n *Nest) isProbe(load *ir.Load, isCertain bool) bool {
	ok := isInteger(load)
	ir.ExprRefs(load, func(r *ir.Ref, _ ir.Use) {
		isPlain := r.Var != nil && len(r.Index) == 0 && !r.Var.Optional && r.Var.Descriptor == nil
		ok = ok && n.values[r.Var] == nil && (isPlain || isCertain)
	})
	return ok
}

// sizes evaluates the integers of a nest for one Sample. An index has its middle value.
type sizes struct {
	Sample
	nest    *Nest
	known   map[string]int64 // by poly.Key
	trips   map[*ir.For]int64
	scale   float64 // from the cycles that statements are priced at to those measured
	isVague bool    // some trips are guessed
}

func (n *Nest) sizesOf(sample Sample) *sizes {
	s := &sizes{Sample: sample, nest: n, known: map[string]int64{}, trips: map[*ir.For]int64{}, scale: 1}
	for i, probe := range n.probes {
		s.known[poly.Key(probe)] = sample.Values[i]
	}
	for _, f := range n.loops {
		trips, isKnown := s.value(ir.Trips(f.Lo, f.Hi, f.Step))
		if !isKnown {
			trips = guessedTrips
			s.isVague = true
		}
		s.trips[f] = max(trips, 0)
		lo, _ := s.value(f.Lo)
		step, _ := s.value(f.Step)
		s.known[poly.Key(ir.Get(f.Var))] = lo + trips/2*step
	}
	if sample.Cycles > 0 {
		s.scale = sample.Cycles / max(s.serial(n.Root), 1)
	}
	return s
}

// maxDepth bounds the chains of assignments that are followed.
const maxDepth = 8

func (s *sizes) value(e ir.Expr) (int64, bool) { return s.valueAt(e, 0) }

func (s *sizes) valueAt(e ir.Expr, depth int) (int64, bool) {
	return evaluate(e, func(load *ir.Load) (int64, bool) {
		if value, isKnown := s.known[poly.Key(load)]; isKnown {
			return value, true
		}
		if assigned := s.nest.values[ir.VarOf(load)]; len(assigned) > 0 && depth < maxDepth {
			return s.valueAt(assigned[0], depth+1)
		}
		return 0, false
	})
}

// evaluate returns the value of an integer expression, which may be nil.
func evaluate(e ir.Expr, read func(*ir.Load) (int64, bool)) (int64, bool) {
	if e == nil || !isInteger(e) {
		return 0, false
	}
	switch e := e.(type) {
	case *ir.Load:
		return read(e)
	case *ir.Convert:
		return evaluate(e.X, read)
	case *ir.Unary:
		x, isKnown := evaluate(e.X, read)
		return -x, isKnown && e.Op == ir.Neg
	case *ir.Binary:
		x, isXKnown := evaluate(e.X, read)
		y, isYKnown := evaluate(e.Y, read)
		result, isFolded := ir.IntValue(ir.Bin(e.Op, ir.Int64(x), ir.Int64(y)))
		return result, isXKnown && isYKnown && isFolded
	case *ir.Cond:
		holds, isKnown := evaluate(e.If, read)
		if !isKnown {
			return 0, false
		}
		if holds != 0 {
			return evaluate(e.Then, read)
		}
		return evaluate(e.Else, read)
	}
	return ir.IntValue(e)
}

// runs returns how often a statement runs in one entry of the nest.
func (s *sizes) runs(stmt ir.Stmt) float64 {
	parent := s.nest.parent[stmt]
	if parent == nil {
		return 1
	}
	return s.nest.weight[stmt] * float64(s.trips[parent]) * s.runs(parent)
}

// serial returns the cycles that the MPE spends in a loop, in one entry of the nest.
func (s *sizes) serial(f *ir.For) (cycles float64) {
	ir.Walk([]ir.Stmt{f}, func(stmt ir.Stmt) bool {
		cycles += s.runs(stmt) * s.nest.stmtCycles(stmt)
		if loop, ok := stmt.(*ir.For); ok {
			cycles += s.runs(loop) * float64(s.trips[loop])
		}
		return true
	})
	return cycles * s.scale
}

func (a *Adviser) stmtCycles(s ir.Stmt) float64 {
	cycles := float64(instrument.Cycles(s))
	if call, ok := s.(*ir.Call); ok && a.funcs[call.Func] != nil {
		cycles += a.callCycles(a.funcs[call.Func])
	}
	return cycles
}

// callCycles guesses the time of one call.
func (a *Adviser) callCycles(f *ir.Func) float64 {
	if _, isKnown := a.calls[f]; !isKnown {
		a.calls[f] = 0 // for a recursive call
		a.calls[f] = a.blockCycles(f.Body)
	}
	return a.calls[f]
}

func (a *Adviser) blockCycles(body []ir.Stmt) (cycles float64) {
	for _, s := range body {
		weight := 1.0
		switch s := s.(type) {
		case *ir.If:
			weight = 0.5
		case *ir.Loop:
			weight = guessedTrips
		case *ir.For:
			weight = guessedTrips
			if trips, isConst := ir.IntValue(ir.Trips(s.Lo, s.Hi, s.Step)); isConst {
				weight = float64(max(trips, 0))
			}
		}
		cycles += a.stmtCycles(s)
		for _, block := range ir.Blocks(s) {
			cycles += weight * a.blockCycles(*block)
		}
	}
	return cycles
}

// IsAlwaysShort reports whether the nest has constant bounds, and takes less time than a launch.
func (n *Nest) IsAlwaysShort() bool {
	hasOpenTrips := slices.ContainsFunc(n.loops, func(f *ir.For) bool {
		_, isConst := ir.IntValue(ir.Trips(f.Lo, f.Hi, f.Step))
		return !isConst
	})
	if hasOpenTrips || ir.Contains[*ir.Call](n.Root.Body) || ir.Contains[*ir.Loop](n.Root.Body) {
		return false
	}
	return n.blockCycles([]ir.Stmt{n.Root}) < cpe.LaunchCycles/2
}

// Shape returns the trips of the nest's loops and the extents of its arrays.
func (n *Nest) Shape(values []int64) (shape []int64) {
	s := n.sizesOf(Sample{Values: values})
	for _, f := range n.loops {
		shape = append(shape, s.trips[f])
	}
	seen := map[*ir.Var]bool{nil: true}
	for _, u := range n.uses {
		if seen[u.array] {
			continue
		}
		seen[u.array] = true
		for _, x := range u.ref.Index {
			extent, _ := s.value(x.Extent)
			shape = append(shape, extent)
		}
	}
	return shape
}

// typicalSizes are what a size that nothing gives is taken to be, by how many loops of a nest have one.
var typicalSizes = [...]int64{1, 65536, 512, 64, 32, 16}

// An assumer makes up the sizes of a nest that is not run.
type assumer struct {
	*Nest
	settings    map[string]string
	definitions map[string][]ir.Expr // what the function assigns to each place, by poly.Key
	names       map[string]string    // of the extents in descriptors
	isLimit     map[string]bool      // true for an upper limit, false for a lower one
	typical     int64
	assumed     []string
}

// Assume returns sizes for the nest: those that settings name, and typical ones for the rest, which it lists.
func (n *Nest) Assume(settings map[string]string) (_ Sample, assumed []string) {
	a := &assumer{Nest: n, settings: settings, definitions: map[string][]ir.Expr{}, names: map[string]string{}, isLimit: map[string]bool{}}
	ir.Walk(n.fn.Body, func(s ir.Stmt) bool {
		if assign, ok := s.(*ir.Assign); ok && isInteger(assign.Value) {
			key := poly.Key(&ir.Load{Ref: assign.Dst})
			a.definitions[key] = append(a.definitions[key], assign.Value)
		}
		return true
	})
	a.findLimits()
	sample := Sample{Entries: 1}
	for _, probe := range n.probes {
		value, _ := a.walk(probe, 0, a.choose)
		sample.Values = append(sample.Values, value)
	}
	return sample, a.assumed
}

// walk evaluates e through the definitions of its variables, and asks input for those that have none.
func (a *assumer) walk(e ir.Expr, depth int, input func(*ir.Load) int64) (int64, bool) {
	return evaluate(e, func(load *ir.Load) (int64, bool) {
		if _, isSet := a.setting(load); !isSet && depth < maxDepth && len(a.definitions[poly.Key(load)]) == 1 {
			if value, isKnown := a.walk(a.definitions[poly.Key(load)][0], depth+1, input); isKnown {
				return value, true
			}
		}
		return input(load), true
	})
}

func (a *assumer) findLimits() {
	mark := func(e ir.Expr, isUpper bool) (found bool) {
		a.walk(e, 0, func(load *ir.Load) int64 {
			key := poly.Key(load)
			if _, isMarked := a.isLimit[key]; !isMarked {
				a.isLimit[key] = isUpper
			}
			found = found || a.isLimit[key] && a.values[load.Ref.Var] == nil
			return 1
		})
		return found
	}
	limits := func(f *ir.For) (lower, upper ir.Expr) {
		if step, _ := ir.IntValue(f.Step); step < 0 {
			return f.Hi, f.Lo
		}
		return f.Lo, f.Hi
	}
	for _, f := range a.loops {
		lower, _ := limits(f)
		mark(lower, false)
	}
	depths := map[*ir.For]int{}
	deepest := 1
	for _, f := range a.loops {
		depths[f] = depths[a.parent[f]]
		if _, upper := limits(f); mark(upper, true) {
			depths[f]++
		}
		deepest = max(deepest, depths[f])
	}
	a.typical = typicalSizes[min(deepest, len(typicalSizes)-1)]
	for _, u := range a.uses {
		for i, x := range u.ref.Index {
			mark(x.Lower, false)
			mark(x.Extent, true)
			a.walk(x.Extent, 0, func(load *ir.Load) int64 {
				if v := load.Ref.Var; v != nil && v.Type.Kind == ir.Descriptor {
					a.names[poly.Key(load)] = fmt.Sprintf("size(%s,%d)", u.ref.Name(), i+1)
				}
				return 1
			})
		}
	}
}

func (a *assumer) nameOf(load *ir.Load) string {
	if name := a.names[poly.Key(load)]; name != "" {
		return name
	}
	if v := load.Ref.Var; v != nil && v.Type.Kind == ir.Descriptor {
		return ""
	}
	var subscripts []string
	for _, x := range load.Ref.Index {
		value, _ := ir.IntValue(x.Sub)
		subscripts = append(subscripts, fmt.Sprint(value))
	}
	return load.Ref.Spell(a.fn.Language, subscripts)
}

func (a *assumer) setting(load *ir.Load) (int64, bool) {
	value, err := strconv.ParseInt(a.settings[strings.ToLower(a.nameOf(load))], 10, 64)
	return value, err == nil
}

func (a *assumer) choose(load *ir.Load) int64 {
	if value, isSet := a.setting(load); isSet {
		return value
	}
	if !a.isLimit[poly.Key(load)] {
		return 1
	}
	text := fmt.Sprint(a.nameOf(load), " = ", a.typical)
	if a.nameOf(load) != "" && a.names[poly.Key(load)] == "" && !slices.Contains(a.assumed, text) {
		a.assumed = append(a.assumed, text)
	}
	return a.typical
}
