package acc

import (
	"cmp"
	"slices"
	"strings"

	"swsim/internal/analysis/loops"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// planLoops decides which loops are spread and which are tiled, and on how many
// CPEs the region runs.
func (r *Region) planLoops() {
	r.dealLoops([]ir.Stmt{r.Directive}, r.isSerial() || r.OneCPE != "")
	hasLoopDirective := slices.ContainsFunc(r.directives(), governsLoop)
	for _, callee := range r.callees {
		hasLoopDirective = hasLoopDirective || slices.ContainsFunc(ir.Directives(cmp.Or(r.unlowered[callee], callee).Body), governsLoop)
	}
	switch {
	case r.OneCPE != "":
	case r.isSerial():
		r.OneCPE = "the construct is serial"
	case isOne(valueOf(r.Directive, directive.NumGangs)):
		r.OneCPE = "num_gangs is 1"
	case len(r.spreadLoops) > 0, r.IsOpenMP:
	case len(r.Loops) > 0 && r.Loops[0].Dealing == FirstCPE:
		r.OneCPE = "its loop is not proved independent"
	case hasLoopDirective:
		r.OneCPE = "it has no loop to spread"
	}
	last := lastLoop(r.body())
	for _, loop := range r.Loops {
		loop.Barrier = loop.Dealing != Tiled && loop.Nest[0] != last && r.OneCPE == "" && !hasClause(loop.Directive, directive.NoWait)
	}
}

func (r *Region) isSerial() bool {
	return r.Directive.Kind == directive.Serial || r.Directive.Kind == directive.SerialLoop
}

func (r *Region) isKernels() bool { return r.Directive.Kind == directive.KernelsLoop }

// lastLoop returns the loop that ends body, if one does.
func lastLoop(body []ir.Stmt) *ir.For {
	for _, s := range slices.Backward(body) {
		switch s := s.(type) {
		case *ir.Label:
			continue
		case *ir.Directive:
			return lastLoop(s.Body)
		case *ir.For:
			return s
		}
		break
	}
	return nil
}

// dealLoops plans the loop directives in body. Once dealt, as inside a spread
// loop, they can only set tiles.
func (r *Region) dealLoops(body []ir.Stmt, dealt bool) {
	ir.Walk(body, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		if !ok || !governsLoop(d) {
			return true
		}
		nest := r.nestOf(d)
		if nest == nil {
			return false
		}
		sizes := r.tileSizes(d, nest)
		dealsHere := !dealt && !hasClause(d, directive.Seq)
		if dealsHere {
			r.deal(d, nest, sizes)
		}
		ir.Walk(d.Body, func(s ir.Stmt) bool {
			if f, ok := s.(*ir.For); ok && sizes[f] != nil && r.loopAt[f] == nil && !loops.Leaves(f.Body) {
				r.addLoop(&Loop{Directive: d, Dealing: Tiled, Nest: []*ir.For{f}, Tiles: []ir.Expr{sizes[f]}})
			}
			return true
		})
		r.dealLoops(d.Body, dealt || dealsHere)
		return false
	})
}

func (r *Region) addLoop(loop *Loop) {
	r.Loops = append(r.Loops, loop)
	if loop.Dealing == Spread {
		r.spreadLoops = append(r.spreadLoops, loop)
	}
	for _, f := range loop.Nest {
		r.loopAt[f], r.isSpreadIndex[f.Var] = loop, r.isSpreadIndex[f.Var] || loop.Dealing == Spread
	}
}

func (r *Region) deal(d *ir.Directive, nest []*ir.For, sizes map[*ir.For]ir.Expr) {
	if needsProof(d) {
		if why := r.hostFacts.objection(nest, false, r.Directive, d); why != "" {
			r.addLoop(&Loop{Directive: d, Dealing: FirstCPE, Objection: why, Nest: nest[:1], Tiles: []ir.Expr{one}})
			return
		}
	}
	loop := &Loop{Directive: d, Dealing: Spread, Nest: nest}
	for _, f := range nest {
		size := sizes[f]
		if size == nil {
			size = one
		}
		loop.Tiles = append(loop.Tiles, size)
	}
	if jump := loops.JumpOut(loop.innermost().Body); jump != nil {
		f := r.diags.Errorf(diag.Compile, jump.Position(), "this jump leaves a loop that is spread over the CPEs")
		f.Related = []diag.Related{{Pos: d.Pos, Message: "the loop's directive"}}
		f.Fix = "let every iteration run to its end, or mark the loop seq"
	}
	r.addLoop(loop)
}

// nextLoop is like loops.First, but looks into directives.
func nextLoop(body []ir.Stmt) (loop *ir.For) {
	ir.Walk(body, func(s ir.Stmt) bool {
		if f, ok := s.(*ir.For); ok && loop == nil {
			loop = f
		}
		_, isDirective := s.(*ir.Directive)
		return isDirective
	})
	return loop
}

// nestOf returns the loops that d collapses, or nil after an error.
func (l *lowerer) nestOf(d *ir.Directive) []*ir.For {
	outer := loops.First(d.Body)
	if outer == nil {
		if !ir.Contains[*ir.Invalid](d.Body) {
			l.diags.Errorf(diag.Compile, d.Pos, "%s must be followed by a loop with a fixed number of iterations", d.Kind)
		}
		return nil
	}
	depth, _ := ir.IntValue(valueOf(d, directive.Collapse))
	nest := []*ir.For{outer}
	for int64(len(nest)) < depth {
		inner, obstacle := loops.Only(nest[len(nest)-1].Body)
		if inner == nil {
			f := l.diags.Errorf(diag.Compile, d.Pos, "collapse(%d) needs %d loops with nothing between them, but there are %d", depth, depth, len(nest))
			f.Fix = "collapse fewer loops, or move the statements between them into the innermost"
			if obstacle != nil {
				f.Related = []diag.Related{{Pos: obstacle.Position(), Message: "this statement is in the way"}}
			}
			return nil
		}
		if index := l.boundsUse(nest, inner); index != nil {
			f := l.diags.Errorf(diag.Compile, inner.Pos, "the bounds of a collapsed loop cannot depend on the outer index %s", index.Name)
			f.Related = []diag.Related{{Pos: d.Pos, Message: "the directive with collapse"}}
			f.Fix = "collapse fewer loops"
			return nil
		}
		nest = append(nest, inner)
	}
	return nest
}

// boundsUse returns an index of nest that the bounds of inner depend on, or nil.
func (l *lowerer) boundsUse(nest []*ir.For, inner *ir.For) *ir.Var {
	for _, a := range append(l.accessesIn(loops.Preamble(nest[len(nest)-1].Body, inner)), l.accessesOf(inner)...) {
		if slices.ContainsFunc(nest, func(f *ir.For) bool { return f.Var == a.ref.Var }) {
			return a.ref.Var
		}
	}
	return nil
}

// tileSizes assigns the sizes of d's tile clauses to loops. Unnamed sizes go
// from the innermost of that many loops outwards, as in the standard.
func (r *Region) tileSizes(d *ir.Directive, nest []*ir.For) map[*ir.For]ir.Expr {
	sizes := map[*ir.For]ir.Expr{}
	var unnamed []ir.Item
	for _, item := range itemsOf(d, directive.Tile) {
		if item.Value == nil {
			item.Value = one
		}
		if directive.LoopName(item) == "" {
			unnamed = append(unnamed, item)
			continue
		}
		for _, f := range r.loopsNamed(d, item) {
			sizes[f] = item.Value
		}
	}
	f := nest[0]
	for _, item := range slices.Backward(unnamed) {
		if f == nil {
			r.diags.Errorf(diag.Compile, item.Pos, "tile gives %d sizes, but fewer loops are nested here", len(unnamed))
			break
		}
		sizes[f] = item.Value
		f = nextLoop(f.Body)
	}
	return sizes
}

// loopsNamed returns the loops under d whose index an item names, and reports
// an error if there are none.
func (r *Region) loopsNamed(d *ir.Directive, item ir.Item) []*ir.For {
	name := directive.LoopName(item)
	var loops []*ir.For
	var indices []string
	ir.Walk(d.Body, func(s ir.Stmt) bool {
		if f, ok := s.(*ir.For); ok {
			indices = append(indices, f.Var.Name)
			if f.Var.Name == name || r.Host.Language == ir.Fortran && strings.EqualFold(f.Var.Name, name) {
				loops = append(loops, f)
			}
		}
		return true
	})
	if len(loops) == 0 {
		f := r.diags.Errorf(diag.Compile, item.Pos, "%s is not the index of a loop under this directive", name)
		if near := diag.Nearest(name, indices); near != "" {
			f.Fix = "did you mean " + near + "?"
		}
	}
	return loops
}
