package acc

import (
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A buffer is a piece while it is in LDM.
type buffer struct {
	*Piece
	array *ir.Var // the piece, as an array of its own
}

// bufferOf returns the buffer that holds the element r, or nil.
func (e *emitter) bufferOf(r *ir.Ref) *buffer {
	root := rootOf(r)
	if held := e.held[root]; held != nil && (r.Var == nil) == (len(root.Dims) < len(held.Dims)) {
		return held
	}
	return nil
}

// redirect changes a place in the original into the same one in the buffer.
func (held *buffer) redirect(r *ir.Ref) *ir.Ref {
	r.Var, r.Ptr, r.Clause = held.array, nil, held.Item.Pos
	for i, dim := range held.array.Dims {
		if i < len(r.Index) {
			r.Index[i].Dim = dim
		} else { // the address of the array or of a C row
			r.Index = append(r.Index, ir.Index{Sub: dim.Lower, Dim: dim})
		}
	}
	return r
}

// touch returns the checks of the original of an element that s uses in LDM.
func (e *emitter) touch(held *buffer, s ir.Stmt, r *ir.Ref, use ir.Use) []ir.Stmt {
	list := e.accessesOf(s)
	a := list[slices.IndexFunc(list, func(a *access) bool { return a.ref == r && (use != ir.Write || a.writes) })]
	if a.roams || held.Clause == directive.Local {
		return nil
	}
	size, write := a.size, use == ir.Write || use == ir.Address && a.writes
	if size == 0 && len(r.Index) == len(held.Dims) && r.Offset == 0 {
		size = held.Elem.Size
	}
	if size == 0 || write && !held.Stores || use == ir.Address && !a.reads && !write {
		return nil
	}
	subscripts := e.redirector()
	subscripts.MapRef = func(original, copied *ir.Ref, use ir.Use) *ir.Ref {
		if other := e.bufferOf(original); other != nil && original != r {
			return other.redirect(copied)
		}
		return copied
	}
	return []ir.Stmt{&ir.Touch{At: ir.At{Pos: s.Position()}, Ref: subscripts.Ref(r, use), Size: size, Write: write}}
}

// holding returns the code of body between the transfers of pieces. axes are
// the loops whose current tile cuts them.
func (e *emitter) holding(pieces []*Piece, axes []*axis, body func() []ir.Stmt) []ir.Stmt {
	if !e.withPieces {
		return body()
	}
	var before, after []ir.Stmt
	var buffers []*buffer
	for _, piece := range pieces {
		b := e.at(piece.Item.Pos)
		held := b.fetch(piece, axes)
		before = append(before, b.code...)
		if !piece.SizeOnly {
			buffers = append(buffers, held)
			after = append(after, e.store(piece, axes)...)
		}
	}
	for _, held := range buffers {
		e.held[held.Item.Var] = held
	}
	code := body()
	for _, held := range buffers {
		delete(e.held, held.Item.Var)
	}
	return slices.Concat(before, code, after)
}

// overTile widens the span of one iteration to the current tile, within the
// clause's section.
func (e *emitter) overTile(d PieceDim, s Span, axes []*axis) (lo, hi ir.Expr) {
	if d.Cut == nil {
		return e.expr(s.Lo), e.expr(s.Hi)
	}
	x := axes[slices.IndexFunc(axes, func(x *axis) bool { return x.For == d.Cut })]
	at := func(subscript, index ir.Expr) ir.Expr {
		substitute := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
			if convert, ok := e.(*ir.Convert); ok && convert.To == ir.I64 && ir.VarOf(convert.X) == x.Var || ir.VarOf(e) == x.Var {
				return ir.Conv(e.Type(), index)
			}
			return nil
		}}
		return substitute.Expr(subscript)
	}
	lo, hi = at(s.Lo, x.first), at(s.Hi, x.first)
	if !isOne(x.tile) {
		lo, hi = ir.Bin(ir.Min, lo, at(s.Lo, x.last)), ir.Bin(ir.Max, hi, at(s.Hi, x.last))
	}
	if d.Limits.Lo != nil {
		lo = ir.Bin(ir.Max, lo, d.Limits.Lo)
	}
	if d.Limits.Hi != nil {
		hi = ir.Bin(ir.Min, hi, d.Limits.Hi)
	}
	return e.expr(lo), e.expr(hi)
}

func (b *builder) fetch(piece *Piece, axes []*axis) *buffer {
	v, address := piece.Item.Var, b.temp(ir.Ptr)
	fetch := callInto(address, b.pos, abi.Fetch, b.recordOf(piece), baseOf(v))
	held := &buffer{Piece: piece}
	var dims []ir.Dim
	for i, d := range piece.Dims {
		lo, hi := b.overTile(d, d.Held, axes)
		lo, hi = b.keep(lo), b.keep(hi)
		extent := d.Extent
		if extent == nil {
			extent = ir.Int64(-1)
		}
		stride := b.temp(ir.I64)
		fetch.Args, fetch.Results = append(fetch.Args, d.Lower, extent, d.Stride, lo, hi), append(fetch.Results, stride)
		dim := ir.Dim{Lower: lo, Extent: b.keep(ir.Bin(ir.Max, add(subtract(hi, lo), one), zero)), Stride: ir.Get(stride)}
		if n, _ := ir.IntValue(d.Stride); n == piece.Elem.Size && b.rankBySpeed(i, len(piece.Dims)) == 0 {
			dim.Stride = d.Stride
		}
		dims = append(dims, dim)
	}
	b.emit(fetch)
	if !piece.SizeOnly {
		held.array = b.declare(&ir.Var{Name: v.Name, Pos: v.Pos, Type: piece.Elem, Dims: dims, Storage: ir.Based, Addr: ir.Get(address)})
	}
	return held
}

func (e *emitter) store(piece *Piece, axes []*axis) []ir.Stmt {
	if piece.Clause == directive.Local && !e.variables[piece.Item.Var].isLost || piece.isOnlyRead() {
		return nil
	}
	b := e.at(piece.Item.Pos)
	args := []ir.Expr{e.recordOf(piece)}
	for _, d := range piece.Dims {
		lo, hi := e.overTile(d, d.Stored, axes)
		args = append(args, lo, hi)
		if piece.Fetches || d.Cut != nil {
			args = append(args, lo, hi)
		} else {
			args = append(args, e.expr(d.Looped.Lo), e.expr(d.Looped.Hi))
		}
	}
	b.emit(call(b.pos, abi.Store, args...))
	return b.code
}

func (piece *Piece) isOnlyRead() bool { return piece.Assigned == nil && piece.Fetches }

func (e *emitter) release(pieces []*Piece) (code []ir.Stmt) {
	for _, piece := range pieces {
		if record := e.records[piece]; record != nil {
			code = append(code, call(piece.Item.Pos, abi.Release, record))
		}
	}
	return code
}

func (e *emitter) recordOf(piece *Piece) ir.Expr {
	if e.records[piece] == nil {
		e.records[piece] = e.constant(e.describePiece(piece))
	}
	return e.records[piece]
}

func (r *Region) describePiece(piece *Piece) abi.Piece {
	pos := piece.Item.Pos
	record := abi.Piece{Name: piece.Item.Var.Name, Text: piece.Item.Text, Clause: piece.Clause, Routine: r.Host.Display, Language: r.Host.Language, Directive: abi.PlaceOf(piece.Directive.Pos, pos),
		ElemSize: piece.Elem.Size, Fetches: piece.Fetches, Stores: piece.Stores, SizeOnly: piece.SizeOnly, Escapes: piece.Escapes, IsOnlyRead: piece.isOnlyRead(), Assumption: piece.Assumption,
		Swapped: piece.Item.Order != nil, Overlaps: piece.Site == r.Directive && r.OneCPE == ""}
	for _, callee := range r.callees {
		record.Stack += frameSize(callee)
	}
	if piece.Assigned != nil {
		record.Assigned = abi.PlaceOf(piece.Assigned.Position(), pos)
	}
	if !piece.Fetches && piece.Elem.Kind == ir.Struct {
		record.Padding = paddingOf(piece.Elem)
	}
	for _, d := range piece.Dims {
		dim := abi.Dim{Explicit: d.Cut == nil && (d.Limits.Lo != nil || d.Limits.Hi != nil)}
		if d.Cut != nil {
			step, _ := ir.IntValue(d.Cut.Step)
			dim.Index, dim.Halo, dim.Step = d.Cut.Var.Name, d.Halo, d.Scale*max(step, -step, 1)
		}
		if d.Walker != nil {
			dim.Walker, dim.Step, dim.Halo = d.Walker.Var.Name, d.WalkStep, d.WalkHalo
		}
		record.Dims = append(record.Dims, dim)
	}
	return record
}

// paddingOf returns the offsets of the bytes of a structure that hold nothing.
func paddingOf(t *ir.Type) (padding []int64) {
	switch t.Kind {
	case ir.Array:
		inner := paddingOf(t.Elem)
		for at := int64(0); len(inner) > 0 && at < t.Size; at += t.Elem.Size {
			for _, offset := range inner {
				padding = append(padding, at+offset)
			}
		}
	case ir.Struct:
		end := int64(0)
		for _, field := range append(slices.Clone(t.Fields), ir.Field{Offset: t.Size, Type: ir.TypeOf(ir.Void)}) {
			for ; end < field.Offset; end++ {
				padding = append(padding, end)
			}
			for _, offset := range paddingOf(field.Type) {
				padding = append(padding, field.Offset+offset)
			}
			end = max(end, field.Offset+field.Type.Size)
		}
	}
	return padding
}
