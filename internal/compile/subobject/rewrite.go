package subobject

import (
	"math"
	"slices"

	"swsim/internal/compile/exe"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// limits are the I64 start, size and number of a pointer's subobject.
type limits [3]ir.Expr

// noLimits allow any pointer that has a chance of being valid.
var noLimits = limits{ir.Int64(0), ir.Int64(math.MaxInt64), ir.Int64(0)}

// A rewriter confines the pointers of one function.
type rewriter struct {
	*graph
	source, copy *ir.Func
	table        *[]exe.Subobject
	companions   map[*ir.Var]*[3]*ir.Var
	// vectors holds the places of vector accesses, which often take a few lanes past an array.
	vectors map[source.Pos]bool
}

func (g *graph) rewrite(f *ir.Func, table *[]exe.Subobject) *ir.Func {
	copied := *f
	copied.Params, copied.Vars = slices.Clone(f.Params), slices.Clone(f.Vars)
	w := &rewriter{graph: g, source: f, copy: &copied, table: table, companions: map[*ir.Var]*[3]*ir.Var{}, vectors: map[source.Pos]bool{}}
	ir.BodyRefs(f.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		if r.Align > 0 || r.Packed {
			w.vectors[r.Pos] = true
		}
	})
	entry := w.declareCompanions()
	body := ir.Rewrite(new(ir.Cloner).Body(f.Body), w.passLimits)
	copied.Body = append(entry, w.confineAccesses(body)...)
	return &copied
}

// declareCompanions returns the code that gives those of local variables their first values.
func (w *rewriter) declareCompanions() (entry []ir.Stmt) {
	for _, p := range w.source.Params {
		if w.hasHiddenArguments(w.source, p) {
			hidden := &[3]*ir.Var{{Type: ir.TypeOf(ir.I64)}, {Type: ir.TypeOf(ir.I64)}, {Type: ir.TypeOf(ir.I64)}}
			w.companions[p] = hidden
			w.copy.Params = append(w.copy.Params, hidden[:]...)
		}
	}
	for _, v := range slices.Concat(w.source.Params, w.source.Vars) {
		if w.nodes[v].isConfined() && w.companions[v] == nil && w.ownerOf(v) == v {
			w.companions[v] = &[3]*ir.Var{w.copy.NewTemp(ir.I64), w.copy.NewTemp(ir.I64), w.copy.NewTemp(ir.I64)}
			entry = append(entry, w.setLimits(w.source.Pos, v, noLimits)...)
		}
	}
	return entry
}

func (g *graph) hasHiddenArguments(f *ir.Func, param *ir.Var) bool {
	return g.funcs[f.Name] != nil && g.nodes[param].isConfined()
}

// ownerOf returns the variable whose companions serve v. A temporary that only holds the old value
// of another, as in *p++, shares those. So no statement comes between it and the step.
func (w *rewriter) ownerOf(v *ir.Var) *ir.Var {
	n := w.nodes[v]
	if v.Role != ir.Temporary || len(n.sources) != 1 || slices.Contains(w.source.Params, v) {
		return v
	}
	if from := n.sources[0].from; from != nil && from.Role != ir.Temporary && w.nodes[from].isConfined() {
		return from
	}
	return v
}

// limitsOf returns those of a pointer that comes along an edge.
func (w *rewriter) limitsOf(e edge) limits {
	if o := e.origin; o != nil {
		*w.table = append(*w.table, o.Subobject)
		number := int64(len(*w.table))
		if o.Kind.IsReadOnly() {
			return limits{noLimits[0], noLimits[1], ir.Int64(-number)}
		}
		return limits{o.start, o.size, ir.Int64(number)}
	}
	if !w.nodes[e.from].isConfined() {
		return noLimits
	}
	held := w.companions[w.ownerOf(e.from)]
	return limits{ir.Get(held[0]), ir.Get(held[1]), ir.Get(held[2])}
}

func (w *rewriter) setLimits(pos source.Pos, v *ir.Var, to limits) (code []ir.Stmt) {
	for i, companion := range w.companions[v] {
		if ir.VarOf(to[i]) != companion {
			code = append(code, ir.Set(pos, companion, to[i]))
		}
	}
	return code
}

// passLimits returns s with what hands on the limits of the pointers that it assigns or passes.
func (w *rewriter) passLimits(s ir.Stmt) (code []ir.Stmt) {
	switch s := s.(type) {
	case *ir.Assign:
		if v := s.Dst.WholeScalar(); w.companions[v] != nil {
			code = w.setLimits(s.Pos, v, w.limitsOf(w.traceAssigned(w.source, s)))
		}
	case *ir.Alloca:
		if w.companions[s.Result] != nil {
			code = w.setLimits(s.Pos, s.Result, noLimits)
		}
	case *ir.Call:
		w.addHiddenArguments(s)
		after := []ir.Stmt{s}
		for _, v := range s.Results {
			if w.companions[v] != nil {
				after = append(after, w.setLimits(s.Pos, v, noLimits)...)
			}
		}
		return after
	}
	return append(code, s)
}

func (w *rewriter) addHiddenArguments(call *ir.Call) {
	callee, args := w.callee(call)
	if callee == nil || len(args) != len(callee.Params) {
		return
	}
	for i, p := range callee.Params {
		if w.hasHiddenArguments(callee, p) {
			passed := w.limitsOf(w.trace(w.source, args[i], true))
			call.Args = append(call.Args, passed[:]...)
		}
	}
}

// confineAccesses returns body with a limit on each access that needs one, and none on addresses.
func (w *rewriter) confineAccesses(body []ir.Stmt) []ir.Stmt {
	sizes := map[*ir.Ref]int64{}
	ir.BodyRefs(body, func(s ir.Stmt, r *ir.Ref, _ ir.Use) { sizes[r] = ir.AccessSize(s, r) })
	cloner := ir.Cloner{MapRef: func(original, copied *ir.Ref, use ir.Use) *ir.Ref {
		if use == ir.Address {
			return copied.Unconfined()
		}
		return w.confine(copied, sizes[original], use == ir.Write)
	}}
	return cloner.Body(body)
}

func (w *rewriter) confine(r *ir.Ref, size int64, write bool) *ir.Ref {
	isWholeArray := r.Var != nil && len(r.Index) < len(r.Var.Dims)
	if r.Base() == nil || size == 0 || isWholeArray || r.Clause.IsValid() {
		return r
	}
	through := w.trace(w.source, r.Base(), false)
	n := w.nodes[through.from]
	if !n.isConfined() {
		return r
	}
	// Bytes are how any object is copied, from its first member on.
	mayLeave := n.bounded && (len(r.Index) > 0 || n.moved || through.moves) && (size > 1 || n.bytes) && !w.vectors[r.Pos] && !readsVolatile(r)
	mayNotStore := n.readOnly && write
	held := w.limitsOf(through)
	start, room, number := held[0], held[1], held[2]
	position, extent := ir.Expr(ir.Int64(0)), ir.Expr(ir.Int64(1))
	if mayLeave {
		place := *r
		place.Scalar = ir.Void
		position = ir.Bin(ir.Sub, ir.BitsOf(&ir.Addr{Ref: &place}), start)
		extent = ir.Bin(ir.Sub, room, ir.Int64(size-1))
	}
	if mayNotStore {
		extent = ir.Bin(ir.Mul, extent, ir.Conv(ir.I64, ir.Bin(ir.Ge, number, ir.Int64(0))))
	}
	if !mayLeave && !mayNotStore {
		return r
	}
	return r.Confine(ir.Bin(ir.Add, number, position), number, extent)
}

// readsVolatile reports whether the address of r cannot be worked out twice.
func readsVolatile(r *ir.Ref) (found bool) {
	ir.ExprRefs(&ir.Addr{Ref: r}, func(part *ir.Ref, use ir.Use) { found = found || use == ir.Read && part.Volatile })
	return found
}
