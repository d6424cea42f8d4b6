package acc

import (
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/analysis/loops"
	"swsim/internal/ir"
)

func (e *emitter) loop(f *ir.For) []ir.Stmt {
	loop := e.loopAt[f]
	switch {
	case loop == nil, loop.Dealing == Tiled && (!e.withPieces || !slices.ContainsFunc(e.piecesAt[f], isPerTile)):
		return e.plainLoop(f)
	case loop.Dealing == Tiled:
		return e.stripMine(loop)
	}
	b := e.at(loop.Directive.Pos)
	for _, v := range loop.Reductions {
		b.emit(e.reduce(e.scope, v, abi.Identity)...)
	}
	switch {
	case loop.Dealing == Spread:
		b.emit(e.spread(loop)...)
	case e.OneCPE != "":
		b.emit(e.plainLoop(f)...)
	default:
		b.emit(when(b.pos, ir.Bin(ir.Eq, e.cpe, zero), e.plainLoop(f)...)...)
	}
	if loop.Barrier {
		ir.Walk([]ir.Stmt{f}, func(s ir.Stmt) bool { b.emit(e.release(e.piecesAt[s])...); return true })
		b.emit(call(b.pos, abi.Barrier))
	}
	for _, v := range loop.Reductions {
		b.emit(e.reduce(e.scope, v, abi.AllReduce)...)
	}
	return b.code
}

func isPerTile(p *Piece) bool { return !p.EachIteration }

func (e *emitter) piecesOf(f *ir.For, perTile bool) []*Piece {
	return slices.DeleteFunc(slices.Clone(e.piecesAt[f]), func(p *Piece) bool { return isPerTile(p) != perTile })
}

func (e *emitter) plainLoop(f *ir.For) []ir.Stmt {
	loop := *f
	loop.Lo, loop.Hi, loop.Step, loop.Body = e.expr(f.Lo), e.expr(f.Hi), e.expr(f.Step), e.loopBody(f)
	return append(e.checks(f), &loop)
}

func (e *emitter) loopBody(f *ir.For) []ir.Stmt {
	return e.holding(e.piecesOf(f, false), nil, func() []ir.Stmt { return e.block(f.Body) })
}

// An axis is one loop of a tiled nest, with its header evaluated.
type axis struct {
	*ir.For
	lo, step, trips ir.Expr
	tile, tiles     ir.Expr // the size of a tile, and how many there are
	first, last     ir.Expr // the values of the index in the current tile
}

// axes evaluates the headers of a nest.
func (b *builder) axes(loop *Loop) []*axis {
	var axes []*axis
	for i, f := range loop.Nest {
		if i > 0 {
			b.emit(b.block(loops.Preamble(loop.Nest[i-1].Body, f))...)
		}
		b.emit(b.checks(f)...)
		x := &axis{For: f, lo: b.keep(b.expr(f.Lo)), step: b.keep(b.expr(f.Step))}
		x.trips = b.keep(ir.Trips(x.lo, b.expr(f.Hi), x.step))
		x.tile, x.tiles = one, x.trips
		if !isOne(loop.Tiles[i]) {
			size := b.keep(b.expr(loop.Tiles[i]))
			if _, isConst := size.(*ir.Const); !isConst {
				b.emit(when(b.pos, ir.Bin(ir.Lt, size, one), call(b.pos, abi.BadTile, size))...)
			}
			x.tile = b.keep(ir.Bin(ir.Min, size, ir.Bin(ir.Max, x.trips, one)))
			x.tiles = b.keep(ir.Bin(ir.Div, add(x.trips, subtract(x.tile, one)), x.tile))
		}
		axes = append(axes, x)
	}
	return axes
}

// enterTile finds the first and last index of tile number n.
func (b *builder) enterTile(x *axis, n ir.Expr) {
	start := multiply(n, x.tile)
	x.first = b.keep(x.valueAt(start))
	x.last = x.first
	if !isOne(x.tile) {
		x.last = b.keep(x.valueAt(subtract(ir.Bin(ir.Min, add(start, x.tile), x.trips), one)))
	}
}

// valueAt returns the index of iteration n, from 0.
func (x *axis) valueAt(n ir.Expr) ir.Expr { return add(x.lo, multiply(n, x.step)) }

// over returns body for each index of the current tile.
func (x *axis) over(body []ir.Stmt) []ir.Stmt {
	return []ir.Stmt{&ir.For{At: x.At, Var: x.Var, Lo: x.first, Hi: x.last, Step: x.step, Body: body}}
}

func (x *axis) setIndex(value ir.Expr) ir.Stmt {
	return ir.Set(x.Pos, x.Var, ir.Conv(x.Var.Type.Scalar(), value))
}

// offset returns how many iterations the index is past from.
func (x *axis) offset(from ir.Expr) ir.Expr {
	return ir.Bin(ir.Div, subtract(ir.Conv(ir.I64, ir.Get(x.Var)), from), x.step)
}

// stripMine runs a whole loop on this CPE, with transfers around each tile.
func (e *emitter) stripMine(loop *Loop) []ir.Stmt {
	f := loop.Nest[0]
	b := e.at(f.Pos)
	axes := b.axes(loop)
	x, counter, tile := axes[0], e.temp(ir.I64), e.at(f.Pos)
	tile.enterTile(x, ir.Get(counter))
	tile.emit(e.holding(e.piecesOf(f, true), axes, func() []ir.Stmt { return x.over(e.loopBody(f)) })...)
	b.emit(x.setIndex(x.lo), &ir.For{At: f.At, Var: counter, Lo: zero, Hi: subtract(x.tiles, one), Step: one, Body: tile.code})
	return b.code
}

// startDealing evaluates the headers of a spread nest, and tells the runtime.
func (b *builder) startDealing(loop *Loop) []*axis {
	axes := b.axes(loop)
	args := []ir.Expr{ir.Int64(int64(slices.Index(b.spreadLoops, loop)))}
	for _, x := range axes {
		args = append(args, x.lo, x.step, x.trips, x.tile)
	}
	b.emit(call(b.pos, abi.Deal, args...))
	return axes
}

// dealTiles runs the tiles of a spread nest that fall to this CPE. Tiles are
// numbered with the innermost loop fastest, and iterations tile by tile.
func (e *emitter) dealTiles(loop *Loop) []ir.Stmt {
	outer := loop.Nest[0]
	b := e.at(outer.Pos)
	axes := b.startDealing(loop)
	total := one
	for _, x := range axes {
		total = multiply(total, x.tiles)
	}
	counter, tile := e.temp(ir.I64), e.at(outer.Pos)
	rest, number := ir.Expr(ir.Get(counter)), ir.Expr(ir.Get(counter))
	for _, x := range slices.Backward(axes[1:]) {
		tile.enterTile(x, ir.Bin(ir.Rem, rest, x.tiles))
		rest = tile.keep(ir.Bin(ir.Div, rest, x.tiles))
	}
	tile.enterTile(axes[0], rest)
	for _, x := range axes {
		if !isOne(x.tile) {
			number = add(multiply(number, x.tile), x.offset(x.first))
		}
	}
	tile.emit(e.renew(loop)...)
	tile.emit(e.holding(e.piecesOf(outer, true), axes, func() []ir.Stmt {
		code := e.iterate(loop, number)
		for _, x := range slices.Backward(axes) {
			if isOne(x.tile) {
				code = append([]ir.Stmt{x.setIndex(x.first)}, code...)
			} else {
				code = x.over(code)
			}
		}
		return code
	})...)
	b.emit(&ir.For{At: outer.At, Var: counter, Lo: e.cpe, Hi: subtract(b.keep(total), one), Step: e.cpeCount, Body: tile.code},
		&ir.Iteration{At: outer.At, Number: ir.Int64(-1)})
	// The region's own later code finds the index as after a serial loop.
	b.emit(axes[0].setIndex(axes[0].valueAt(axes[0].trips)))
	return b.code
}

// iterate returns one iteration of a spread nest, whose indices are set.
func (e *emitter) iterate(loop *Loop, number ir.Expr) []ir.Stmt {
	f := loop.innermost()
	b := e.at(f.Pos)
	if !e.ByThread {
		b.emit(&ir.Iteration{At: f.At, Number: number})
	}
	e.iteration = number
	e.beginWatching(b)
	b.emit(e.loopBody(f)...)
	e.endWatching(b)
	e.iteration = nil
	return b.code
}
