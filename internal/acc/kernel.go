package acc

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"swsim/internal/acc/abi"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// cpes is the number of CPEs in a core group.
const cpes = 64

// An emitter turns a region's body into plain statements. They still use the
// host's variables, and new ones from its scope; a binder then binds those.
type emitter struct {
	*Region
	scope
	cpe, cpeCount ir.Expr
	// spread emits a loop whose Dealing is Spread. It and withPieces are what
	// differ between the kernels of one region.
	spread     func(*Loop) []ir.Stmt
	withPieces bool
	// renew makes the private variables of a spread loop unset again.
	renew func(*Loop) []ir.Stmt

	held      map[*ir.Var]*buffer // by the array that it is a piece of
	records   map[*Piece]ir.Expr
	watches   map[*ir.Var]*watch
	iteration ir.Expr // the number of the one being emitted, or nil
	atomic    bool
	roaming   map[*ir.Ref]bool // see passes
}

func (r *Region) newEmitter(in scope) *emitter {
	e := &emitter{Region: r, scope: in, withPieces: true,
		held: map[*ir.Var]*buffer{}, records: map[*Piece]ir.Expr{}, watches: map[*ir.Var]*watch{}}
	e.spread = e.dealTiles
	return e
}

func (e *emitter) temp(s ir.Scalar) *ir.Var { return e.declare(&ir.Var{Type: ir.TypeOf(s)}) }

// A builder collects statements that have one position.
type builder struct {
	*emitter
	pos  source.Pos
	code []ir.Stmt
}

func (e *emitter) at(pos source.Pos) *builder { return &builder{emitter: e, pos: pos} }

func (b *builder) emit(code ...ir.Stmt) { b.code = append(b.code, code...) }

// keep evaluates x here, and returns what reads that value later.
func (b *builder) keep(x ir.Expr) ir.Expr {
	if _, isConst := x.(*ir.Const); isConst {
		return x
	}
	v := b.temp(x.Type())
	b.emit(ir.Set(b.pos, v, x))
	return ir.Get(v)
}

// symbol returns a link name that is new and that no source can spell.
func (l *lowerer) symbol(stem string) string {
	l.symbols[stem]++
	return fmt.Sprintf("%s.%d", stem, l.symbols[stem])
}

// constant returns the address of a record for the runtime.
func (l *lowerer) constant(record any) ir.Expr {
	text, _ := json.Marshal(record) // the records are plain data
	size := int64(len(text) + 1)
	g := &ir.Global{Name: l.symbol("acc.record"), Linkage: ir.Internal, Size: size, Align: 8, ReadOnly: true, Init: []ir.Chunk{{Data: text}}}
	l.prog.Globals = append(l.prog.Globals, g)
	return addressOf(&ir.Var{Type: ir.Bytes(size, 8), Storage: ir.Static, Global: g})
}

// cpeCount returns the number of CPEs that the region is started on.
func (r *Region) cpeCount() ir.Expr {
	if r.OneCPE != "" {
		return one
	}
	if gangs := valueOf(r.Directive, directive.NumGangs); gangs != nil {
		if r.IsOpenMP && (r.ByThread || r.onlyLoop() == nil) {
			return gangs
		}
		return choose(ir.Bin(ir.Eq, gangs, one), one, ir.Int64(cpes))
	}
	return ir.Int64(cpes)
}

// outline adds a kernel for the region to the program, and returns it with the
// host code that runs it.
func (r *Region) outline(withPieces bool, order abi.Order) (kernel *ir.Func, launch []ir.Stmt) {
	pos := r.Pos()
	file := strings.TrimSuffix(filepath.Base(pos.Filename()), filepath.Ext(pos.Filename()))
	kernel = &ir.Func{Name: r.symbol(fmt.Sprintf("%s%s_%d%s", ir.CPEPrefix, file, pos.Line, r.kernelTag)), Display: r.Host.Display,
		Pos: pos, End: lastPosition(r.Directive), Language: r.Host.Language, Side: ir.CPE, Linkage: ir.Internal}
	b := newBinder(r, kernel)
	e := r.newEmitter(b)
	cpe, started := b.temp(ir.I64), b.temp(ir.I64)
	e.cpe, e.cpeCount, e.renew, e.withPieces = ir.Get(cpe), ir.Get(started), b.renewals, withPieces
	switch {
	case order == abi.Blocks:
		e.spread = e.dealBlocks
	case order == abi.Rounds:
		e.spread = e.dealRounds
	case !r.cpeCountVaries():
		e.cpeCount = ir.Int64(cpes)
	}
	start := e.at(pos)
	start.emit(&ir.Call{At: ir.At{Pos: pos}, Func: abi.CPE, Results: []*ir.Var{cpe, started}})
	e.startWatches(start)
	entry := b.Body(start.code)
	body := b.Body(e.stmt(r.Directive))
	setUp, tearDown := b.setUp(), b.tearDown(cpe)
	kernel.Body = slices.Concat(b.captures, setUp, entry, body, tearDown)
	declareStatics(kernel)
	r.addCPEFunc(kernel)

	args := append([]ir.Expr{r.record, &ir.FuncAddr{Name: kernel.Name}, r.cpeCount(), ir.Int64(int64(order)), ir.Int64(int64(r.contact(withPieces)))}, b.args...)
	launch = append(slices.Concat(b.before, r.formTeams()), call(pos, abi.Launch, args...))
	for _, v := range r.Variables {
		if v.Class == Reduced {
			launch = append(launch, r.reduce(frame{r.Host}, v, abi.Combine)...)
		}
	}
	return kernel, launch
}

func lastPosition(d *ir.Directive) source.Pos {
	last := d.Pos
	ir.Walk(d.Body, func(s ir.Stmt) bool {
		if pos := s.Position(); pos.File == last.File && pos.Line > last.Line {
			last = pos
		}
		return true
	})
	return last
}

// A frame is the scope of a function that keeps its own variables.
type frame struct{ fn *ir.Func }

func (f frame) declare(v *ir.Var) *ir.Var {
	f.fn.Vars = append(f.fn.Vars, v)
	return v
}

// declareStatics lists in f.Vars the records that f's body has come to use.
func declareStatics(f *ir.Func) {
	declared := map[*ir.Var]bool{}
	for _, v := range f.Vars {
		declared[v] = true
	}
	ir.BodyRefs(f.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		if v := r.Var; v != nil && v.Storage == ir.Static && !declared[v] {
			declared[v], f.Vars = true, append(f.Vars, v)
		}
	})
}

func (e *emitter) block(body []ir.Stmt) []ir.Stmt {
	var code []ir.Stmt
	for _, s := range body {
		code = append(code, e.stmt(s)...)
	}
	return code
}

func (e *emitter) stmt(s ir.Stmt) []ir.Stmt {
	switch s := s.(type) {
	case *ir.Directive:
		switch s.Kind {
		case directive.Barrier:
			return []ir.Stmt{call(s.Pos, abi.Barrier)}
		case directive.Single:
			return when(s.Pos, ir.Bin(ir.Eq, e.cpe, zero), e.block(s.Body)...)
		}
		outer := e.atomic
		e.atomic = outer || directive.IsAtomic(s.Kind)
		code := e.holding(e.piecesAt[s], nil, func() []ir.Stmt { return e.block(s.Body) })
		e.atomic = outer
		if s.Kind == directive.Data {
			code = append(code, e.release(e.piecesAt[s])...)
		}
		return code
	case *ir.Label:
		return []ir.Stmt{s}
	case *ir.If:
		return append(e.checks(s), &ir.If{At: s.At, Cond: e.expr(s.Cond), Then: e.block(s.Then), Else: e.block(s.Else)})
	case *ir.Loop:
		return []ir.Stmt{&ir.Loop{At: s.At, Body: e.block(s.Body)}}
	case *ir.For:
		return e.loop(s)
	}
	redirected := e.redirector().Body([]ir.Stmt{s})[0]
	e.promisedPointer(redirected)
	return append(e.checks(s), redirected)
}

func (e *emitter) expr(x ir.Expr) ir.Expr { return e.redirector().Expr(x) }

// redirector copies code so that it uses the pieces that are held.
func (e *emitter) redirector() *ir.Cloner {
	return &ir.Cloner{MapRef: func(original, copied *ir.Ref, use ir.Use) *ir.Ref {
		if held := e.bufferOf(original); held != nil {
			return held.redirect(copied)
		}
		copied.Staged = copied.Staged || !e.withPieces && slices.ContainsFunc(e.Pieces, func(p *Piece) bool { return p.Item.Var == rootOf(original) })
		copied.Atomic = copied.Atomic || e.atomic && use != ir.Address && e.isAtomicTarget(original)
		if use == ir.Address && e.passes(original) {
			return e.confined(original, copied)
		}
		return copied
	}}
}

// checks returns what must precede s: the checks of the originals of the
// elements that it uses in LDM, and the notes on watched scalars.
func (e *emitter) checks(s ir.Stmt) []ir.Stmt {
	if len(e.held)+len(e.watches) == 0 {
		return nil
	}
	var code []ir.Stmt
	_, isLoop := s.(*ir.For)
	ir.Accesses(s, func(r *ir.Ref, use ir.Use, guard *ir.Guard) {
		if isLoop && use == ir.Write {
			return // its index is private
		}
		var check []ir.Stmt
		if held := e.bufferOf(r); held != nil {
			check = e.touch(held, s, r, use)
		} else if w := e.watches[r.Var]; w != nil && use != ir.Write {
			check = e.noteRead(w, s, r)
		}
		code = append(code, when(s.Position(), e.expr(conditionOf(guard)), check...)...)
	})
	return append(code, e.noteWrites(s)...)
}
