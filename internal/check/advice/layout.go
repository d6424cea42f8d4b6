package advice

import (
	"slices"

	"swsim/internal/acc"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

const (
	maxCollapse = 3
	// leastTiledTrips is the length from which tiling an inner loop is tried.
	leastTiledTrips = 8
)

// A layout is a region without the sizes of its tiles: the loops that are spread and tiled,
// and the ways in which each array could then be reached.
type layout struct {
	*Nest
	*Sharing
	spread []*ir.For // collapsed, outermost first
	inner  []*ir.For // tiled; they have one index
	arrays []*array
	stack  int64
}

// An array is one that a region uses.
type array struct {
	v         *ir.Var // nil for all that no clause can name
	uses      []use
	isWritten bool
	isScratch bool
	moves     []move
}

// A move is a clause that brings an array to LDM.
type move struct {
	kind      ir.ClauseKind
	item      ir.Item
	dimension *ir.Item // the hint that it needs
	inData    bool     // it stands on a data construct around the tiled inner loop
	piece     *acc.Piece
}

// layouts returns those that spread f.
func (n *Nest) layouts(f *ir.For, s *sizes) (list []*layout) {
	sharing := n.sharing(IDOf(f))
	isPartOfHeader := n.parent[f] != nil && n.parent[f].Pos == f.Pos // as in DO CONCURRENT
	if sharing == nil || isPartOfHeader || n.bans[ban{loop: IDOf(f), isLoop: true}] {
		return nil
	}
	for spread := []*ir.For{f}; spread != nil; spread = n.collapseMore(spread, sharing) {
		for _, inner := range n.tileable(spread, s) {
			l := &layout{Nest: n, Sharing: sharing, spread: spread, inner: inner}
			if l.findMoves(s) {
				list = append(list, l)
			}
		}
	}
	return list
}

// collapseMore returns spread with the next loop inside, or nil if that needs other clauses.
func (n *Nest) collapseMore(spread []*ir.For, outer *Sharing) []*ir.For {
	children := n.children(spread[len(spread)-1])
	if len(children) != 1 || len(spread) == maxCollapse || n.bans[ban{loop: IDOf(spread[0])}] {
		return nil
	}
	inner := n.sharing(IDOf(children[0]))
	if inner == nil || !isSubset(inner.Private, outer.Private) || !isSubset(inner.Reductions, outer.Reductions) || !isSubset(outer.Private, inner.Private) {
		return nil
	}
	return append(slices.Clone(spread), children[0])
}

func isSubset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(x T) bool { return !slices.Contains(whole, x) })
}

// tileable returns the sets of inner loops that one size of a tile clause would name, and the empty one.
func (n *Nest) tileable(spread []*ir.For, s *sizes) [][]*ir.For {
	sets := [][]*ir.For{nil}
	for _, f := range n.loops {
		if f.Var.Name == "" || !n.encloses(spread[len(spread)-1], f) {
			continue
		}
		i := slices.IndexFunc(sets, func(set []*ir.For) bool { return set != nil && set[0].Var.Name == f.Var.Name })
		if i >= 0 {
			sets[i] = append(sets[i], f)
		} else if s.trips[f] >= leastTiledTrips {
			sets = append(sets, []*ir.For{f})
		}
	}
	return sets
}

func (l *layout) innermost() *ir.For { return l.spread[len(l.spread)-1] }

func (l *layout) collectArrays() {
	for _, u := range l.usesIn(l.spread[0]) {
		i := slices.IndexFunc(l.arrays, func(a *array) bool { return a.v == u.array })
		if i < 0 {
			i = len(l.arrays)
			l.arrays = append(l.arrays, &array{v: u.array, isScratch: slices.Contains(l.Private, u.array)})
		}
		l.arrays[i].uses = append(l.arrays[i].uses, u)
		l.arrays[i].isWritten = l.arrays[i].isWritten || u.kind == ir.Write || u.kind == ir.Address && l.mayWrite(u)
	}
}

// isMovable reports whether a copy clause may name an array.
func (l *layout) isMovable(a *array) bool {
	if a.v == nil || a.v.Name == "" || a.v.Role == ir.Temporary || a.v.Role == ir.Constant || a.v.Optional || a.v.Volatile {
		return false
	}
	isReduced := slices.ContainsFunc(l.Reductions, func(r Reduction) bool { return r.Var == a.v })
	isPointer := l.fn.Language == ir.C && a.v.Type.Kind == ir.Pointer && len(a.v.Dims) == 0
	isPlain := len(a.v.Dims) > 0 && a.v.Type.Kind != ir.Character && a.v.Type.Kind != ir.Pointer || isPointer
	hasComponents := slices.ContainsFunc(a.uses, func(u use) bool {
		return len(u.ref.Index) == 0 || len(u.ref.Index) != len(a.uses[0].ref.Index) || !isPointer && len(u.ref.Index) != len(a.v.Dims)
	})
	return isPlain && !hasComponents && !a.isScratch && !isReduced && !l.isDeclaredInside(a.v) && l.mayMove(l.spread[0], a.v)
}

// findMoves asks the planner about each form of clause, for all arrays at once. It reports whether the layout is possible.
func (l *layout) findMoves(s *sizes) bool {
	l.collectArrays()
	if !l.tryForm(l.bareMove) {
		return false
	}
	l.tryForm(func(a *array) (move, bool) {
		item, ok := l.sectionOf(a, l.innermost(), nil, s)
		return move{item: item}, ok
	})
	if len(l.inner) == 1 && l.parent[l.inner[0]] != nil && l.canEnclose(l.inner[0]) {
		tiled := l.inner[0]
		l.tryForm(func(a *array) (move, bool) {
			item, ok := l.sectionOf(a, l.parent[tiled], tiled, s)
			isInside := !slices.ContainsFunc(a.uses, func(u use) bool { return !l.encloses(tiled, u.stmt) })
			return move{item: item, inData: true}, ok && isInside && !a.isWritten
		})
	}
	for _, a := range l.arrays {
		l.addTransposed(a)
	}
	return true
}

func (l *layout) bareMove(a *array) (move, bool) {
	m := move{item: ir.Item{Var: a.v, Text: a.v.Name}}
	if len(a.v.Dims) > 0 || a.v.Type.Elem.Kind == ir.Array {
		return m, true
	}
	hint, ok := l.dimensionOf(a, l.spread[0])
	m.dimension = &hint
	return m, ok
}

// tryForm adds the moves of one form that the planner can lower, and that keep the result.
func (l *layout) tryForm(form func(*array) (move, bool)) bool {
	moves := make([]*move, len(l.arrays))
	for i, a := range l.arrays {
		if !l.isMovable(a) {
			continue
		}
		if m, ok := form(a); ok {
			m.kind = directive.CopyIn
			if a.isWritten {
				m.kind = directive.Copy
			}
			moves[i] = &m
		}
	}
	if l.stack > 0 && !slices.ContainsFunc(moves, func(m *move) bool { return m != nil }) {
		return true
	}
	const anyTile = 2
	plan := l.plan(slices.Repeat([]int64{anyTile}, l.tileCount()), moves)
	region := l.planner.Plan(plan.around(new(ir.Cloner), Serial(l.spread[0])[0]))
	if region == nil {
		return false
	}
	l.stack = region.StackBytes()
	for i, m := range moves {
		if m != nil && l.accept(m, l.arrays[i], region) {
			l.arrays[i].moves = append(l.arrays[i].moves, *m)
		}
	}
	return true
}

// accept gives a move its piece, and reports whether that is of use and does no harm.
func (l *layout) accept(m *move, a *array, region *acc.Region) bool {
	pieces := piecesOf(region, a.v)
	if len(pieces) != 1 || pieces[0].SizeOnly || pieces[0].Assumption != "" && m.dimension != nil {
		return false
	}
	m.piece = pieces[0]
	if m.piece.Assigned == nil {
		m.kind = directive.CopyIn
		return true
	}
	if m.piece.IsFilled {
		m.kind = directive.CopyOut
	}
	return a.isWritten && !slices.ContainsFunc(l.spread, func(f *ir.For) bool { return !separates(m.piece, f) })
}

func piecesOf(region *acc.Region, v *ir.Var) []*acc.Piece {
	return slices.DeleteFunc(slices.Clone(region.Pieces), func(p *acc.Piece) bool { return p.Item.Var != v || p.Clause == directive.Local })
}

// separates reports whether two iterations of a loop write back different parts of an array.
func separates(piece *acc.Piece, f *ir.For) bool {
	return slices.ContainsFunc(piece.Dims, func(d acc.PieceDim) bool {
		stored := ir.Item{Section: []ir.Range{{Lo: d.Stored.Lo}}}
		return stored.Mentions(f.Var)
	})
}

// mayWrite reports whether the callee that is given an element may store to its array.
func (l *layout) mayWrite(u use) bool {
	call, isCall := u.stmt.(*ir.Call)
	if !isCall {
		return true
	}
	number := slices.IndexFunc(call.Args, func(e ir.Expr) bool {
		address, ok := e.(*ir.Addr)
		return ok && address.Ref == u.ref
	})
	if number < 0 {
		return true
	}
	effect := l.effects.ArgumentUse(nil, call, number)
	return effect.Writes || effect.Vague
}

// addTransposed offers swapin for a matrix that is only read, and is cut across its contiguous dimension.
func (l *layout) addTransposed(a *array) {
	if len(a.moves) == 0 || a.isWritten || len(a.v.Dims) != 2 || a.moves[0].item.Section != nil {
		return
	}
	m := a.moves[0]
	dims := l.fastestFirst(m.piece.Dims)
	if dims[0].Cut == nil || !dims[1].Whole {
		return
	}
	m.kind = directive.SwapIn
	m.item.Order = []int{2, 1}
	m.item.Text += "(dimension order:2,1)"
	if l.fn.Language == ir.C {
		m.item.Order = []int{1, 2}
		m.item.Text = a.v.Name + "(dimension order:1,2)"
	}
	a.moves = append(a.moves, m)
}

func (a *Adviser) fastestFirst(dims []acc.PieceDim) []acc.PieceDim {
	dims = slices.Clone(dims)
	if a.fn.Language == ir.C {
		slices.Reverse(dims)
	}
	return dims
}

// tileCount returns how many sizes of tiles the layout takes: one for each spread loop, and then one for the inner ones.
func (l *layout) tileCount() int { return len(l.spread) + min(len(l.inner), 1) }

// tileOf returns which of those is that of a loop, of any copy of the nest, or -1.
func (l *layout) tileOf(f *ir.For) int {
	isSame := func(own *ir.For) bool { return IDOf(own) == IDOf(f) }
	if slices.ContainsFunc(l.inner, isSame) {
		return len(l.spread)
	}
	return slices.IndexFunc(l.spread, isSame)
}
