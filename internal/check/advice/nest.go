// Package advice chooses the directives that make a loop nest fastest in the model.
//
// It runs nothing. Its caller says which loops may be spread, and what the sizes are
// (sizes.go). For each layout of a nest, which is the loops to spread and to tile, the
// planner of package acc says what each clause would move (layout.go, section.go). The
// tiles are then chosen by arithmetic alone (cost.go, search.go). A choice that fails
// its trial is forbidden, and the search is made again.
package advice

import (
	"slices"

	"swsim/cpe"
	"swsim/internal/acc"
	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/poly"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// An Adviser serves one function of a linked program. It is not safe for concurrent use.
type Adviser struct {
	fn      *ir.Func
	chip    cpe.Chip
	planner *acc.Planner
	effects *effects.Analysis
	funcs   map[string]*ir.Func
	calls   map[*ir.Func]float64 // see callCycles
}

// New returns the Adviser of f.
func New(prog *ir.Program, f *ir.Func, around *effects.Analysis, chip cpe.Chip) *Adviser {
	a := &Adviser{fn: f, chip: chip, effects: around, planner: acc.NewPlanner(prog, f, around, chip.LDMSize), funcs: map[string]*ir.Func{}, calls: map[*ir.Func]float64{}}
	for _, callee := range prog.Funcs {
		a.funcs[callee.Name] = callee
	}
	return a
}

// A LoopID names a loop in every copy of its function.
type LoopID struct {
	Pos   source.Pos
	Index string
}

// IDOf returns the name of a loop.
func IDOf(f *ir.For) LoopID { return LoopID{f.Pos, f.Var.Name} }

// Sharing is what it takes to spread a loop.
type Sharing struct {
	Private    []*ir.Var
	Reductions []Reduction
}

// A Reduction is a scalar or an array that a loop only accumulates into.
type Reduction struct {
	Var      *ir.Var
	Operator string // as in ir.Clause
}

// A Nest is a loop that can be spread, with all that is inside it.
type Nest struct {
	// Root is a copy of the loop, without directives.
	Root *ir.For
	// Existing is the region that the loop already is, or nil.
	Existing *ir.Directive
	// Plans are the regions that the last search has chosen, none of them inside another.
	Plans []*Plan
	// NeedsPlan has a search that finds no gain settle for the least slow region at the Root.
	NeedsPlan bool

	*Adviser
	sharing func(LoopID) *Sharing
	table   poly.Table
	loops   []*ir.For // outer ones first
	byID    map[LoopID]*ir.For
	parent  map[ir.Stmt]*ir.For
	weight  map[ir.Stmt]float64   // the share of its loop's iterations that run a statement
	values  map[*ir.Var][]ir.Expr // that the nest assigns to each variable; nil stands for any
	uses    []use
	probes  []ir.Expr
	bans    map[ban]bool
}

// A use is an access to an element that lies in main memory, unless a clause moves it.
type use struct {
	array *ir.Var // or nil
	ref   *ir.Ref
	stmt  ir.Stmt
	kind  ir.Use
}

// Nest prepares the search in one of the function's loops. sharing returns nil for a loop that cannot be spread.
func (a *Adviser) Nest(root *ir.For, existing *ir.Directive, sharing func(LoopID) *Sharing) *Nest {
	n := &Nest{Adviser: a, Root: Serial(root)[0].(*ir.For), Existing: existing, sharing: sharing, byID: map[LoopID]*ir.For{},
		parent: map[ir.Stmt]*ir.For{}, weight: map[ir.Stmt]float64{}, values: map[*ir.Var][]ir.Expr{}, bans: map[ban]bool{}}
	n.index([]ir.Stmt{n.Root}, nil, 1)
	n.findProbes()
	return n
}

// Serial returns a copy of a statement without its directives.
func Serial(s ir.Stmt) []ir.Stmt {
	return acc.WithoutDirectives(new(ir.Cloner).Body([]ir.Stmt{s}))
}

// index takes in a block. As in the model of a run, each branch is taken half of the time.
func (n *Nest) index(body []ir.Stmt, parent *ir.For, weight float64) {
	for _, s := range body {
		n.parent[s] = parent
		n.weight[s] = weight
		ir.StmtRefs(s, func(r *ir.Ref, kind ir.Use) { n.noteRef(s, r, kind) })
		switch s := s.(type) {
		case *ir.For:
			n.loops = append(n.loops, s)
			n.byID[IDOf(s)] = s
			n.index(s.Body, s, 1)
		case *ir.Loop:
			n.index(s.Body, parent, weight*guessedTrips)
		case *ir.If:
			n.index(s.Then, parent, weight/2)
			n.index(s.Else, parent, weight/2)
		case *ir.Call:
			for _, result := range s.Results {
				n.values[result] = append(n.values[result], nil)
			}
		}
	}
}

func (n *Nest) noteRef(s ir.Stmt, r *ir.Ref, kind ir.Use) {
	array := r.Var
	if array == nil {
		array = ir.VarOf(r.Ptr)
	}
	isElement := r.Var == nil || len(r.Index) > 0
	if isElement && (r.Var == nil || r.Var.Role != ir.Temporary && !n.isDeclaredInside(r.Var)) {
		n.uses = append(n.uses, use{array, r, s, kind})
	}
	isArgument := kind == ir.Address && r.Var != nil && r.Var.Intent != ir.In && r.Var.Type.Kind != ir.Descriptor
	if r.Var == nil || kind != ir.Write && !(isArgument && n.fn.Language == ir.C) {
		return
	}
	var value ir.Expr
	if assign, ok := s.(*ir.Assign); ok && kind == ir.Write && r.WholeScalar() != nil {
		value = assign.Value
	}
	n.values[r.Var] = append(n.values[r.Var], value)
}

func (n *Nest) isDeclaredInside(v *ir.Var) bool {
	return v.Storage == ir.Auto && v.Pos.File == n.Root.Pos.File && source.Compare(v.Pos, n.Root.Pos) > 0 && (v.EndLine != 0 || len(v.Dims) > 0)
}

// around returns the loops that enclose a statement, innermost first.
func (n *Nest) around(s ir.Stmt) (loops []*ir.For) {
	for f := n.parent[s]; f != nil; f = n.parent[f] {
		loops = append(loops, f)
	}
	return loops
}

func (n *Nest) encloses(f *ir.For, s ir.Stmt) bool { return slices.Contains(n.around(s), f) }

// children returns the outermost loops inside f.
func (n *Nest) children(f *ir.For) []*ir.For {
	return slices.DeleteFunc(slices.Clone(n.loops), func(inner *ir.For) bool { return n.parent[inner] != f })
}

// usesIn returns the uses inside a loop.
func (n *Nest) usesIn(f *ir.For) []use {
	return slices.DeleteFunc(slices.Clone(n.uses), func(u use) bool { return !n.encloses(f, u.stmt) })
}

// A ban rules out the clauses that move a variable in the region of one loop. With no
// variable it rules out all of those, or, if isLoop is set, the region itself.
type ban struct {
	loop     LoopID
	variable string
	isLoop   bool
}

// Forbid keeps later searches from repeating a plan that has failed. It gives up the least that
// may help: the transfers of the variables to blame, or else all transfers, or else the loop.
func (n *Nest) Forbid(p *Plan, variables []string) {
	moved := p.moved()
	blamed := slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return !slices.Contains(moved, name) })
	for _, name := range blamed {
		n.bans[ban{loop: p.Loop, variable: name}] = true
	}
	if len(blamed) == 0 {
		n.bans[ban{loop: p.Loop, isLoop: len(moved) == 0 || len(variables) > 0}] = true
	}
}

// Exclude keeps later searches from spreading the loop of a plan.
func (n *Nest) Exclude(p *Plan) { n.bans[ban{loop: p.Loop, isLoop: true}] = true }

func (n *Nest) mayMove(f *ir.For, v *ir.Var) bool {
	return !n.bans[ban{loop: IDOf(f)}] && !n.bans[ban{loop: IDOf(f), variable: v.Name}]
}

// translator returns a Cloner from the variables of the Adviser's function to those of another copy of it.
func (a *Adviser) translator(to *ir.Func) *ir.Cloner {
	own := slices.Concat(a.fn.Params, a.fn.Vars)
	others := slices.Concat(to.Params, to.Vars)
	return &ir.Cloner{MapVar: func(v *ir.Var) *ir.Var {
		isCounterpart := func(other *ir.Var) bool {
			return other.Name == v.Name && other.Pos == v.Pos && other.Type.Kind == v.Type.Kind
		}
		if i := slices.Index(own, v); i >= 0 && i < len(others) && isCounterpart(others[i]) {
			return others[i]
		}
		if i := slices.IndexFunc(others, isCounterpart); i >= 0 {
			return others[i]
		}
		return v
	}}
}
