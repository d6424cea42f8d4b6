package guard

import (
	"maps"
	"slices"

	"swsim/cpe"
	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/vectorize"
	"swsim/internal/ir"
)

// A nest is one attempt to hoist the checks out of a For and the loops in it.
//
// The loops must form a box: each always runs, whole, for a number of iterations
// that does not change. Otherwise the inner ones are tried on their own. An access
// is hoisted if it happens in every iteration of the loops around it, and its
// address and subscripts are affine in their counters. One that may not happen is
// hoisted as a guess that no check could object to it; if the guard finds otherwise,
// a version without guesses is tried.
type nest struct {
	*function
	top  *ir.For
	at   ir.At
	slow *ir.Label

	guard    []ir.Stmt // runs first, and jumps to slow if the fast version will not do
	required []ir.Expr // truth values that the guard has yet to test
	unproven []*ir.Ref // registers that it has yet to find set
	table    poly.Table
	changing map[*ir.Var]int // registers, with the number of assignments in the nest
	known    map[*ir.Var]poly.Poly
	counters map[poly.Atom]bool
	extents  map[poly.Atom]bool // which the guard finds to be positive
	kept     map[string]ir.Expr // what the guard has evaluated, by key
	tested   map[string]bool    // what it has required
	failed   bool               // the inner loops are better hoisted on their own
	attempt
	hasGuessed bool
	mayEnd     bool // it has a block that ends the program
	spread     bool // its iterations are those of a spread loop

	box     []*boxLoop // around the statement at hand
	loops   []*boxLoop
	certain bool // the statement at hand runs in every iteration of box

	stores     []*ir.Ref          // every store to memory in the nest
	copies     []*ir.Ref          // the targets of assigned structures, which may be partly unset
	fixed      map[string]*fixed  // loads that are made once, by key
	fixedSeq   []*fixed           // the same, in order
	mayBeStale map[*ir.Var]bool   // the values of those that a store may change, unless the guard finds it apart
	promoted   map[*ir.Var]*fixed // scalars in memory that the nest keeps in a register
	barred     map[spelling]bool  // the places that an earlier attempt could not hold
	quotients  map[string]ir.Expr // see divideOnce
	accesses   []*access
	groups     []*group
	touched    []subscript // that are hoisted, and belong to no access
	counts     pointCounts
}

// An attempt says what a nest may try.
type attempt struct {
	mayGuess bool
	isSecond bool // it runs only if the guard of another has failed
	// isStraight says that the loop stands for straight-line code, and has one iteration.
	isStraight bool
}

// A boxLoop is a loop of the box.
type boxLoop struct {
	source  *ir.For
	fast    *ir.For
	parent  *boxLoop
	counter poly.Atom // from 0
	trips   ir.Expr
	index   *ir.Var // in the fast version
	moves   []vectorize.Move
}

// A fixed is a place in memory whose value the fast version holds in a register.
type fixed struct {
	key   spelling
	ref   *ir.Ref // with invariant operands
	value *ir.Var
	// Of a promoted scalar.
	used, readFirst, surelyWritten bool
	home                           *ir.Ref // its Linear place
}

// A spelling identifies a place well enough to bar it, in every attempt alike.
type spelling struct {
	name, text string
	offset     int64
	scalar     ir.Scalar
}

func spell(r *ir.Ref) spelling { return spelling{r.Name(), r.Text, r.Offset, r.Scalar} }

// An access is one use of memory in the nest.
type access struct {
	ref          *ir.Ref
	size         int64
	write, touch bool
	owner        *fixed // for the place of a promoted scalar
	// base is the pointer that it starts from, or nil if that changes.
	base ir.Expr
	// hull is the bytes from base that it cannot leave, or nil if not known.
	hull *[2]ir.Expr
	// The rest is set if it is hoisted.
	group          *group
	offset         int64 // from the group's origin
	fast           *ir.Ref
	maybe, defined bool
	inEveryArm     bool // it is a maybe, but every iteration makes it or a store to the same place
	subscripts     []subscript
}

// A subscript must lie in 0 to extent-1.
type subscript struct {
	value  poly.Poly
	extent ir.Expr
}

// A group is the accesses that one running pointer serves.
type group struct {
	key      string
	base     ir.Expr
	origin   poly.Poly // bytes from base, without the constant
	box      []*boxLoop
	accesses []*access
	pointer  *lir.Linear
	// The rest is set by the guard: the bytes that the group covers, and the place of the first.
	lowest, span ir.Expr
	below        ir.Expr // from the first iteration's bytes to the lowest; not positive
	width        int64   // of one iteration's bytes
	ranges       []lir.Range
	place        *ir.Var
}

// scan finds what the nest changes, and promotes the scalars in memory among that.
func (n *nest) scan(body []ir.Stmt) {
	whole := map[*ir.Var]bool{}
	var written []*ir.Var
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if v := r.Var; v != nil {
			was, seen := whole[v]
			whole[v] = (was || !seen) && use != ir.Address && r.WholeScalar() != nil && !r.Volatile && !r.Atomic
		}
		switch {
		case use != ir.Write:
		case n.InRegister(r):
			n.changing[r.Var]++
		default:
			n.stores = append(n.stores, r)
			if r.Var != nil && !slices.Contains(written, r.Var) {
				written = append(written, r.Var)
			}
		}
	})
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Touch:
			whole[s.Ref.Var] = false
		case *ir.If:
			n.mayEnd = n.mayEnd || n.endsProgram(s.Then) || n.endsProgram(s.Else)
		case *ir.Copy:
			n.copies = append(n.copies, s.Dst)
		case *ir.Assign:
			if n.InTransit[ir.VarOf(s.Value)] && !n.InRegister(s.Dst) {
				n.copies = append(n.copies, s.Dst)
			}
		}
		return true
	})
	for _, v := range written {
		ref := ir.VarRef(v, n.at.Pos)
		if !whole[v] || n.barred[spell(ref)] || v.Addr != nil && !n.isPlainInvariant(v.Addr) {
			continue
		}
		p := &fixed{key: spell(ref), ref: ref, value: n.NewTemp(ref.Scalar)}
		n.promoted[v] = p
		n.fixedSeq = append(n.fixedSeq, p)
		n.changing[p.value] = 2 // never an induction variable, whose first value the guard needs
	}
}

// mayMeetUnset reports whether a copy may give r a flag that the guard cannot foresee, and
// that the access must heed. The host allows for a store over an unset scalar.
func (n *nest) mayMeetUnset(r *ir.Ref, write bool) bool {
	return n.Side == ir.CPE && slices.ContainsFunc(n.copies, func(to *ir.Ref) bool {
		return !lir.Apart(to, r) && (write && to.Scalar == ir.Void || !write && !r.Scalar.IsFloat())
	})
}

// isPlainInvariant reports whether e reads only registers that the nest leaves alone.
func (n *nest) isPlainInvariant(e ir.Expr) bool {
	ok := true
	ir.ExprRefs(e, func(r *ir.Ref, use ir.Use) {
		ok = ok && (use == ir.Address || n.InRegister(r) && n.changing[r.Var] == 0)
	})
	return ok
}

// block returns the fast version of a list of statements.
func (n *nest) block(body []ir.Stmt) (fast []ir.Stmt) {
	wasCertain := n.certain
	passed := map[*ir.Label]bool{}
	pending := map[*ir.Label]bool{}
	firstJump := 0
	for i, s := range body {
		if n.failed {
			return nil
		}
		fast = append(fast, n.statement(s)...)
		if label, ok := s.(*ir.Label); ok {
			n.forget(body[firstJump:i])
			passed[label] = true
			delete(pending, label)
		}
		for label := range loops.Exits([]ir.Stmt{s}) {
			if len(pending) == 0 {
				firstJump = i
			}
			pending[label], n.failed = true, n.failed || passed[label]
		}
		n.certain = wasCertain && len(pending) == 0
	}
	n.certain = wasCertain
	return fast
}

// branch is block for statements that may run any number of times.
func (n *nest) branch(body []ir.Stmt, repeats bool) []ir.Stmt {
	wasCertain, wasKnown := n.certain, maps.Clone(n.known)
	n.certain = false
	if repeats {
		n.forget(body)
	}
	fast := n.block(body)
	n.certain = wasCertain
	n.known = wasKnown
	return fast
}

// forget drops what is known of the variables that body assigns.
func (n *nest) forget(body []ir.Stmt) {
	for v := range loops.Writes(body) {
		delete(n.known, n.register(v))
	}
}

// register returns the variable that holds v in the fast version.
func (n *nest) register(v *ir.Var) *ir.Var {
	if p := n.promoted[v]; p != nil {
		return p.value
	}
	return v
}

func (n *nest) statement(s ir.Stmt) []ir.Stmt {
	switch s := s.(type) {
	case *ir.Assign:
		value := n.expr(s.Value)
		dst := n.place(s.Dst, s.Dst.Scalar.Size(), true, false)
		if v := dst.WholeScalar(); v != nil && n.InRegister(dst) {
			p, ok := n.affine(value)
			delete(n.known, v)
			if ok && dst.Scalar == dst.Scalar.Value() {
				n.known[v] = p
			}
		} else if n.InRegister(dst) {
			delete(n.known, dst.Var)
		}
		return []ir.Stmt{&ir.Assign{At: s.At, Dst: dst, Value: value}}
	case *ir.Call:
		return []ir.Stmt{n.call(s)}
	case *ir.Touch:
		if s.Ref.IsOnlySubscripts() {
			return n.touchSubscripts(s)
		}
		ref := n.place(s.Ref, s.Size, s.Write, true)
		if lir.IsLinear(ref) {
			return nil
		}
		return []ir.Stmt{&ir.Touch{At: s.At, Ref: ref, Size: s.Size, Write: s.Write}}
	case *ir.If:
		fast := &ir.If{At: s.At, Cond: n.expr(s.Cond), Then: n.arm(s.Then), Else: n.arm(s.Else)}
		n.forget([]ir.Stmt{s})
		return []ir.Stmt{fast}
	case *ir.Loop:
		fast := &ir.Loop{At: s.At, Body: n.branch(s.Body, true)}
		n.forget(s.Body)
		return []ir.Stmt{fast}
	case *ir.For:
		return n.loop(s)
	case *ir.Copy:
		return []ir.Stmt{&ir.Copy{At: s.At, Size: n.expr(s.Size), Src: n.place(s.Src, 0, false, false), Dst: n.place(s.Dst, 0, true, false)}}
	case *ir.Fill:
		return []ir.Stmt{&ir.Fill{At: s.At, Byte: n.expr(s.Byte), Size: n.expr(s.Size), Dst: n.place(s.Dst, 0, true, false)}}
	case *ir.Point:
		return n.countPoint(s)
	case *ir.Switch:
		s.Value = n.expr(s.Value)
	case *ir.Iteration:
		return []ir.Stmt{&ir.Iteration{At: s.At, Number: n.expr(s.Number)}}
	case *ir.Unset:
		delete(n.known, s.Var)
	}
	return []ir.Stmt{s}
}

// maxTrips and maxStride keep the guard's arithmetic from overflowing.
const (
	maxTrips  = 1<<31 - 1
	maxStride = 1 << 29
)

func (n *nest) loop(s *ir.For) []ir.Stmt {
	starts := n.startsOfInductions(s)
	lo := n.expr(s.Lo)
	first, loOK := n.invariantPoly(lo)
	if s.Retest {
		n.forget([]ir.Stmt{s})
	}
	hi, step := n.expr(s.Hi), n.expr(s.Step)
	index := n.place(ir.VarRef(s.Var, s.Pos), s.Var.Type.Size, true, false)
	last, hiOK := n.affine(hi)
	stride, stepOK := n.invariantPoly(step)
	if !loOK {
		first, loOK = n.affine(lo) // a range of constant length may slide with the outer loops
	}
	header := loops.Header{For: s, Lo: first, Hi: last, Step: stride}
	distance, _ := header.Trips()
	isTop := len(n.loops) == 0
	inBox := n.certain && loOK && hiOK && stepOK && !distance.Has(n.isCounter) && len(n.box) < cpe.MaxLoops &&
		index.WholeScalar() == n.register(s.Var) && n.InRegister(index) && index.Scalar == index.Scalar.Value() &&
		!loops.Leaves(s.Body) && loops.Writes(s.Body)[s.Var] == 0
	n.forget([]ir.Stmt{s})
	if !inBox {
		n.failed = true
		return nil
	}

	loop := &boxLoop{source: s, index: index.Var, counter: n.table.Atom(ir.Get(n.NewTemp(ir.I64)))}
	n.counters[loop.counter] = true
	by := n.keep(n.table.Expr(stride))
	switch {
	case !s.Retest:
		n.require(ir.Bin(ir.Ne, by, ir.Int64(0)))
	case s.Down:
		n.require(ir.Bin(ir.Lt, by, ir.Int64(0)))
	default:
		n.require(ir.Bin(ir.Gt, by, ir.Int64(0)))
	}
	if s.Retest && s.Var.Type.Kind == ir.Uint {
		n.require(ir.Bin(ir.Ge, n.least(first), ir.Int64(0)))
	}
	loop.trips = n.keep(ir.Bin(ir.Div, n.table.Expr(distance), by))
	n.require(ir.Bin(ir.LtU, ir.Bin(ir.Sub, loop.trips, ir.Int64(1)), ir.Int64(maxTrips)))
	if !isTop {
		loop.parent = n.box[len(n.box)-1]
	}
	n.loops = append(n.loops, loop)
	n.box = append(n.box, loop)
	n.known[loop.index] = header.Index(loop.counter.Poly())
	n.findInductions(loop, starts)
	loop.fast = &ir.For{At: s.At, Var: loop.index, Lo: lo, Step: by}
	loop.fast.Body = n.block(s.Body)
	n.findSureStores(loop.fast.Body)
	n.box = n.box[:len(n.box)-1]
	n.forget([]ir.Stmt{s})
	return []ir.Stmt{loop.fast}
}

// startsOfInductions returns what is known, before a loop, of the variables that it may advance.
func (n *nest) startsOfInductions(s *ir.For) map[*ir.Var]poly.Poly {
	starts := map[*ir.Var]poly.Poly{}
	for v := range loops.Inductions(s.Body) {
		if start, isKnown := n.known[v]; isKnown {
			starts[v] = start
		}
	}
	return starts
}

// findInductions finds the variables that a loop advances once in each iteration.
func (n *nest) findInductions(loop *boxLoop, starts map[*ir.Var]poly.Poly) {
	writes := loops.Writes(loop.source.Body)
	for v, step := range loops.Inductions(loop.source.Body) {
		if n.changing[v] == 0 || writes[v] != 1 || !n.isPlainInvariant(step) || !lir.IsSafe(step) && n.mayEnd {
			continue
		}
		start, isKnown := starts[v]
		if loop.parent == nil {
			start = n.table.Atom(n.copyOf(ir.Get(v))).Poly()
		} else if !isKnown {
			continue
		}
		n.known[v] = start.Add(n.table.Of(step, nil).Mul(loop.counter.Poly()))
	}
}
