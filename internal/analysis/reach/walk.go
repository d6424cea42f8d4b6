package reach

import (
	"cmp"
	"fmt"

	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

const (
	// Past exactSteps statements, a callee is followed once for all the calls that
	// pass it the same arrays. Past maxSteps, nothing is.
	exactSteps = 20_000
	maxSteps   = 1_000_000
)

// A frame is the region's own code, or one call.
type frame struct {
	fn       *ir.Func // nil for the region
	caller   *frame
	objects  map[*ir.Var]*object
	heads    loops.Heads
	jumped   map[*ir.Label]int // the mark at the first jump to each
	returned int               // the mark at the first return, or -1
	results  []*value
}

type walker struct {
	*Region
	*Reach
	frame   *frame
	stmt    ir.Stmt
	changes []change
	steps   int
	repeats int // loops around the statement
	// entering is the nest whose headers are being walked, and iterating the one whose body is.
	entering, iterating *spread
	loops               int // numbers given to spread loops
	derived             map[loopKey]int
	halved, toHalve     map[*ir.For]bool // see halveLoopsOf
	rehearsing          bool             // accesses leave no footprints

	scratch  *object   // all private storage whose contents are not followed
	anywhere poly.Poly // the offset of a blurred pointer
	areas    map[areaKey]*Area
	seen     map[footprintKey]*footprint
	blurred  map[string]bool // the calls that have been followed with blurred arguments
}

func newWalker(r *Region, halved map[*ir.For]bool) *walker {
	w := &walker{Region: r, Reach: &Reach{algebra: algebra{known: map[operationKey]poly.Poly{}}}, scratch: &object{opaque: true},
		areas: map[areaKey]*Area{}, seen: map[footprintKey]*footprint{}, blurred: map[string]bool{}, derived: map[loopKey]int{},
		halved: halved, toHalve: map[*ir.For]bool{}}
	w.anywhere = w.unknown()
	w.enter(nil)
	return w
}

func (w *walker) enter(fn *ir.Func) {
	w.frame = &frame{fn: fn, caller: w.frame, objects: map[*ir.Var]*object{}, returned: -1, jumped: map[*ir.Label]int{}}
}

func (w *walker) declare(p Private) {
	w.frame.objects[p.Var] = &object{opaque: p.Reduced}
	switch {
	case p.Buffer:
		w.assign(p.Var, &value{object: w.scratch})
	case p.Start != nil && isFollowed(p.Start.Type()):
		start := w.given(p.Start)
		w.assign(p.Var, &start)
	}
	if p.Original != nil {
		w.roam(w.given(p.Original), p.Returned)
	}
}

func (w *walker) assign(v *ir.Var, to *value) { w.store(ir.VarRef(v, v.Pos), to) }

// run walks the body of the frame.
func (w *walker) run(body []ir.Stmt) {
	if loops.EntersBlocks(body) {
		w.lose()
	}
	w.frame.heads = loops.HeadsOf(body)
	w.block(body)
}

func (w *walker) block(body []ir.Stmt) {
	for s, cycle := range w.frame.heads.Steps(body) {
		w.steps += 1 + len(cycle)
		if w.steps > maxSteps || len(w.symbols) >= maxSymbols {
			w.lose()
		}
		if w.UnknownWrites {
			return
		}
		label, isLabel := s.(*ir.Label)
		if !isLabel {
			w.statement(s)
			continue
		}
		if mark, jumped := w.frame.jumped[label]; jumped {
			w.allowFor(mark)
		}
		delete(w.frame.jumped, label)
		if len(cycle) > 0 {
			w.repeat(cycle, func() { w.block(cycle) })
			delete(w.frame.jumped, label)
		}
	}
}

func (w *walker) statement(s ir.Stmt) {
	w.stmt = s
	switch s := s.(type) {
	case *ir.Assign:
		v := w.value(s.Value)
		w.store(s.Dst, &v)
	case *ir.Copy:
		size := w.value(s.Size).number
		w.touchBlock(s.Src, size, false)
		w.touchBlock(s.Dst, size, true)
	case *ir.Fill:
		w.value(s.Byte)
		w.touchBlock(s.Dst, w.value(s.Size).number, true)
	case *ir.Alloca:
		w.value(s.Size)
		w.assign(s.Result, &value{object: w.scratch})
		if v := s.For; v != nil && v.Descriptor == nil && ir.VarOf(v.Addr) == s.Result && s.Result.Role == ir.Temporary {
			w.frame.objects[v] = w.scratch // also where the paths that skip this have joined
		}
	case *ir.Call:
		w.call(s)
	case *ir.If:
		w.branch(s)
	case *ir.For:
		w.count(s)
	case *ir.Loop:
		w.repeat(s.Body, func() { w.block(s.Body) })
	case *ir.Directive:
		w.directive(s)
	case *ir.Return:
		w.leave(s)
	case *ir.Switch:
		w.value(s.Value)
		w.jump(s)
	case *ir.Goto:
		w.jump(s)
	default:
		w.lose()
	}
}

func (w *walker) directive(d *ir.Directive) {
	// The transfers of a callee's data construct are not among the region's pieces.
	if w.frame.fn != nil && d.Kind == directive.Data {
		w.lose()
	}
	w.block(d.Body)
}

func (w *walker) jump(s ir.Stmt) {
	for _, to := range ir.Targets(s) {
		if _, jumped := w.frame.jumped[to]; !jumped {
			w.frame.jumped[to] = len(w.changes)
		}
	}
}

func (w *walker) leave(s *ir.Return) {
	f := w.frame
	for i, e := range s.Values {
		if v := w.value(e); f.returned < 0 {
			f.results = append(f.results, &v)
		} else if i < len(f.results) {
			f.results[i] = w.join(f.results[i], &v)
		}
	}
	if f.returned < 0 {
		f.returned = len(w.changes)
	}
}

func (w *walker) branch(s *ir.If) {
	margin, mark := w.condition(s.Cond), len(w.changes)
	w.block(s.Then)
	afterThen := map[*cell]*value{}
	for _, c := range w.changedSince(mark) {
		afterThen[c.cell] = c.cell.held
		w.set(c.cell, c.before)
	}
	w.block(s.Else)
	for _, c := range w.changedSince(mark) {
		then, changed := afterThen[c.cell]
		if !changed {
			then = c.before
		}
		w.set(c.cell, w.choose(margin, then, c.cell.held))
	}
}

func (w *walker) call(c *ir.Call) {
	args := make([]*value, len(c.Args))
	for i, e := range c.Args {
		var arg value
		if element := w.checkedElement(c, i); element != nil {
			arg, _ = w.locate(element, true)
		} else {
			arg = w.value(e)
		}
		args[i] = &arg
	}
	var results []*value
	switch callee := w.Funcs[c.Func]; {
	case c.Target != nil || w.Funcs[ir.CPEPrefix+c.Func] != nil || callee != nil && len(callee.Params) != len(args):
		w.lose()
	case callee == nil:
		w.callRuntime(c, args)
	case w.steps < exactSteps && !w.frame.isIn(callee):
		results = w.follow(callee, args)
	default:
		w.followBlurred(callee, args)
	}
	w.stmt = c
	for i, v := range c.Results {
		if i < len(results) {
			w.assign(v, results[i])
		} else {
			w.assign(v, nil)
		}
	}
}

// checkedElement returns the place of an argument whose subscripts the run checks, or nil.
func (w *walker) checkedElement(c *ir.Call, i int) *ir.Ref {
	return cmp.Or(w.frame.fn, w.Host).PassedElement(c, i, func(name string) *ir.Func { return w.Funcs[name] })
}

func (f *frame) isIn(fn *ir.Func) bool { return f != nil && (f.fn == fn || f.caller.isIn(fn)) }

func (w *walker) follow(callee *ir.Func, args []*value) (results []*value) {
	w.enter(callee)
	for i, param := range callee.Params {
		w.assign(param, args[i])
	}
	w.run(callee.Body)
	f := w.frame
	w.frame = f.caller
	if f.returned >= 0 {
		w.allowFor(f.returned)
	}
	if n := len(callee.Body); n > 0 && ir.Contains[*ir.Return](callee.Body[n-1:]) && ir.Blocks(callee.Body[n-1]) == nil {
		return f.results
	}
	return nil // it may run off its end
}

// followBlurred follows a call as any other that passes the same arrays.
func (w *walker) followBlurred(callee *ir.Func, args []*value) {
	key := callee.Name
	for i, arg := range args {
		args[i] = w.blur(arg)
		if arg.object != nil {
			w.forget(arg.object)
			args[i].object = w.scratch
		}
		key += fmt.Sprintf(" %p %p %t", arg.area, arg.slot, arg.object != nil)
	}
	if w.blurred[key] {
		return
	}
	iterating, rehearsing := w.iterating, w.rehearsing
	w.blurred[key], w.iterating, w.rehearsing = true, nil, false
	w.follow(callee, args)
	w.iterating, w.rehearsing = iterating, rehearsing
}

func (w *walker) callRuntime(c *ir.Call, args []*value) {
	switch f := catalog.Lookup(c.Func); {
	case f.Has(catalog.HidesAddresses):
		w.lose()
	case len(args) == 3 && f.Has(catalog.CopiesBlock|catalog.FillsBlock):
		if f.Has(catalog.CopiesBlock) {
			w.touch(*args[1], args[2].number, false, nil)
		}
		w.touch(*args[0], args[2].number, true, nil)
	default:
		for i, arg := range args {
			if c.Args[i].Type() == ir.Ptr {
				w.roam(*arg, mayWrite(f, i) && (arg.area == nil || !arg.area.readOnly))
			}
		}
	}
}

// mayWrite reports whether a runtime function may store through an argument.
func mayWrite(f catalog.Function, number int) bool {
	return f.Kind != catalog.Pure || f.Param(number) == catalog.Written || f.Param(number) == catalog.Updated
}
