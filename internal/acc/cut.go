package acc

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// maxHalo is the widest spread of constant offsets that still counts as one piece.
const maxHalo = 16

// A site is a place where pieces can be transferred.
type site struct {
	siteKey
	cutters []*ir.For        // the loops whose tile starts here
	changes map[*ir.Var]bool // what is assigned between the fetch and the write-back
}

type siteKey struct {
	stmt          ir.Stmt
	eachIteration bool
}

func (p *piecePlanner) siteOf(s ir.Stmt, eachIteration bool) *site {
	key := siteKey{s, eachIteration}
	if p.sites[key] != nil {
		return p.sites[key]
	}
	at := &site{siteKey: key, changes: map[*ir.Var]bool{}}
	body := *ir.Blocks(s)[0]
	if f, isLoop := s.(*ir.For); isLoop && !eachIteration {
		at.cutters, body = p.loopAt[f].Nest, p.loopAt[f].innermost().Body
	}
	for _, f := range at.cutters {
		at.changes[f.Var] = true
	}
	for _, a := range p.accessesIn(body) {
		if v := a.ref.Var; v != nil && (a.writes || a.vague && p.classOf(v) != ReadOnly && v.Type.Kind != ir.Descriptor && v.Role != ir.Temporary) {
			at.changes[v] = true
		}
	}
	p.sites[key] = at
	return at
}

// keeps reports whether e has one value from the fetch to the write-back.
func (at *site) keeps(e ir.Expr) bool {
	kept := true
	if e != nil {
		ir.ExprRefs(e, func(r *ir.Ref, use ir.Use) { kept = kept && (use == ir.Address || !at.changes[rootOf(r)]) })
	}
	return kept
}

// knows reports whether e can be computed at the site even if the code that
// holds it never runs.
func (at *site) knows(e ir.Expr) bool {
	safe := true
	ir.Inspect(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Load:
			safe = safe && e.Ref.Var != nil && len(e.Ref.Index) == 0
		case *ir.Binary:
			if e.Op == ir.Div || e.Op == ir.DivU || e.Op == ir.Rem || e.Op == ir.RemU {
				n, _ := ir.IntValue(e.Y)
				safe = safe && n != 0
			}
		}
		return safe
	})
	return safe && at.keeps(e)
}

// polyOf returns e in terms of what the site knows, looking through private scalars.
func (p *piecePlanner) polyOf(at *site, e ir.Expr) poly.Poly {
	const maxDepth = 8 // also ends a variable that is defined by itself
	depth := 0
	var expand ir.Cloner
	expand.MapExpr = func(e ir.Expr) ir.Expr {
		v := ir.VarOf(e)
		if v == nil || !at.changes[v] || p.values[v] == nil || depth == maxDepth {
			return nil
		}
		depth++
		defer func() { depth-- }()
		return expand.Expr(p.values[v])
	}
	return p.table.Of(expand.Expr(e), nil)
}

// headerAt returns the bounds of a loop in terms of what the site knows.
func (p *piecePlanner) headerAt(at *site, f *ir.For) loops.Header {
	return loops.Header{For: f, Lo: p.polyOf(at, f.Lo), Hi: p.polyOf(at, f.Hi), Step: p.table.Of(f.Step, nil)}
}

func (p *piecePlanner) isKnown(at *site, q poly.Poly) bool {
	return !q.Has(func(a poly.Atom) bool { return !at.knows(p.table.ExprOf(a)) })
}

func (p *piecePlanner) atomOf(f *ir.For) poly.Atom { return p.table.Atom(ir.Get(f.Var)) }

// A motion is how a subscript changes between a fetch and its write-back.
type motion uint8

const (
	still     motion = iota
	withTile         // a multiple of one tiled index, plus something still
	flattened        // a tiled index, mixed with other things that change
	free
)

type subscript struct {
	*access
	value  poly.Poly
	motion motion
	cutter *ir.For
	scale  int64
}

func (p *piecePlanner) subscriptOf(at *site, v *ir.Var, a *access, dim int) subscript {
	s := subscript{access: a, motion: free}
	if dim >= len(a.ref.Index) {
		return s
	}
	s.value = p.polyOf(at, a.ref.Index[dim].Sub)
	if p.isKnown(at, s.value) {
		s.motion = still
		return s
	}
	for _, f := range at.cutters {
		coef, rest := s.value.Split(p.atomOf(f))
		if coef == nil || p.masks(f, v) {
			continue
		}
		s.motion = flattened
		if scale, isConst := coef.Value(); isConst && p.isKnown(at, rest) {
			s.motion, s.cutter, s.scale = withTile, f, scale
		}
		break
	}
	return s
}

// cutAt works out the piece that uses need at a site, or why there is none.
func (p *piecePlanner) cutAt(req *request, at *site, uses []*access) (*Piece, string) {
	v := req.item.Var
	dims, elem := shapeOf(v)
	piece := &Piece{Clause: req.clause, Item: req.item, Directive: req.directive, Site: at.stmt, EachIteration: at.eachIteration,
		Elem: elem, Fetches: req.fetches, Stores: req.stores, Assigned: firstStore(uses)}
	if !at.keeps(baseOf(v)) {
		return nil, "its address is set inside the region"
	}
	if len(v.Dims) == 0 && len(uses) > 0 && len(uses[0].ref.Index) >= len(dims) && slices.ContainsFunc(dims, hasRunTimeStride) {
		for i := range dims {
			dims[i] = uses[0].ref.Index[i].Dim
		}
	}
	if len(v.Dims) == 0 && slices.ContainsFunc(uses, func(a *access) bool { return !subscriptsMatch(a, dims) }) {
		return nil, unknownShape
	}
	for i, dim := range dims {
		d := PieceDim{Dim: dim}
		if i < len(req.item.Section) {
			d.Limits = req.item.Section[i]
		}
		if !at.keeps(d.Lower) || !at.keeps(d.Extent) || !at.keeps(d.Stride) || !at.keeps(d.Limits.Lo) || !at.keeps(d.Limits.Hi) {
			return nil, "its bounds change while it is in use"
		}
		piece.Dims = append(piece.Dims, d)
	}
	roamsOver := p.roamingDims(at, uses, dims)
	for i := range piece.Dims {
		var subs []subscript
		for _, a := range uses {
			subs = append(subs, p.subscriptOf(at, v, a, i))
		}
		if req.entire || p.rankBySpeed(i, len(dims)) < roamsOver {
			subs = []subscript{{access: &access{}, motion: free}}
		}
		if reason := p.cutDim(piece, i, at, subs); reason != "" {
			return nil, reason
		}
	}
	if reason := p.checkEscapes(piece, uses, roamsOver); reason != "" {
		return nil, reason
	}
	return piece, ""
}

// subscriptsMatch reports whether an access through a C pointer sees the shape dims.
func subscriptsMatch(a *access, dims []ir.Dim) bool {
	if len(a.ref.Index) < len(dims) && !a.roams {
		return false
	}
	for i := range min(len(dims), len(a.ref.Index)) {
		if poly.Key(a.ref.Index[i].Stride) != poly.Key(dims[i].Stride) {
			return false
		}
	}
	return true
}

// rankBySpeed numbers dimension i from the one that varies fastest. It is its own inverse.
func (r *Region) rankBySpeed(i, rank int) int {
	if r.Host.Language == ir.C {
		return rank - 1 - i
	}
	return i
}

// roamingDims returns how many dimensions must travel whole because an address
// is handed on: those that it points to the start of, as in a(1,1,k).
func (p *piecePlanner) roamingDims(at *site, uses []*access, dims []ir.Dim) (count int) {
	for _, a := range uses {
		if !a.roams {
			continue
		}
		n := 0
		for ; n < len(dims); n++ {
			if i := p.rankBySpeed(n, len(dims)); i < len(a.ref.Index) {
				_, isConst := p.polyOf(at, a.ref.Index[i].Sub).Value()
				if _, followsLower := p.polyOf(at, subtract(a.ref.Index[i].Sub, dims[i].Lower)).Value(); !isConst && !followsLower {
					break
				}
			}
		}
		count = max(count, n)
	}
	return count
}

// checkEscapes decides what becomes of a piece whose address is handed on.
func (p *piecePlanner) checkEscapes(piece *Piece, uses []*access, roamsOver int) string {
	roams := func(a *access) bool { return a.roams }
	if !slices.ContainsFunc(uses, roams) {
		piece.Escapes = slices.ContainsFunc(uses, isVague)
		return ""
	}
	certainlyAssigned := slices.ContainsFunc(uses, func(a *access) bool { return a.writes || p.describesResult(a) })
	entire := !slices.ContainsFunc(piece.Dims, func(d PieceDim) bool { return !d.Whole }) && piece.Item.Var.Descriptor == nil
	// Where every CPE writes the whole array back, only real transfers show the damage.
	overlaps := entire && certainlyAssigned && piece.Site == p.Directive && p.OneCPE == ""
	if piece.Fetches && (piece.Stores && !overlaps || !certainlyAssigned) {
		piece.SizeOnly = true
		return ""
	}
	onlyCalls := !slices.ContainsFunc(uses, func(a *access) bool { return a.roams && !a.passed })
	followable := entire || onlyCalls && (roamsOver > 0 || piece.Item.Section != nil)
	if !followable {
		return handedOn
	}
	piece.Escapes = true
	return ""
}

// cutDim fills in dimension i of a piece from the subscripts that are used in it.
func (p *piecePlanner) cutDim(piece *Piece, i int, at *site, subs []subscript) (reason string) {
	d := &piece.Dims[i]
	count := map[motion]int{}
	for _, s := range subs {
		count[s.motion]++
	}
	stores := slices.DeleteFunc(slices.Clone(subs), func(s subscript) bool { return !s.mayWrite() })
	if len(stores) == 0 {
		stores = subs
	}
	explicit := i < len(piece.Item.Section)
	switch {
	case d.Limits.Single:
	case count[withTile] == len(subs):
		return p.cutByTile(piece, d, subs, stores)
	case count[flattened] > 0:
		return "a subscript mixes the spread index with other values"
	case count[withTile] > 0 && (count[free] == 0 || piece.Assigned != nil):
		return "only some of its subscripts follow the spread index"
	case count[withTile] > 0:
		piece.Assumption = "a dimension travels whole if any of its subscripts does not follow the spread index"
	case count[still] == len(subs) && !explicit:
		d.Held, d.Stored = p.hull(subs), p.hull(stores)
		d.Looped, d.Count = d.Stored, p.countOf(d.Held)
		return ""
	}
	d.Held, d.Whole = Span{d.Limits.Lo, d.Limits.Hi}, d.Limits.Lo == nil && d.Limits.Hi == nil
	if d.Held.Lo == nil {
		d.Held.Lo = d.Lower
	}
	if d.Held.Hi == nil && d.Extent != nil {
		d.Held.Hi = d.Upper()
	}
	if hint := p.hinted(directive.Dimension, piece.Item.Var); d.Held.Hi == nil && hint != nil && i < len(hint.Section) {
		d.Held.Hi = hint.Section[i].Hi
	}
	if d.Held.Hi == nil {
		return "the extent of a dimension that must travel whole is not known"
	}
	d.Walker = p.walkerOf(at, subs)
	if d.Walker != nil {
		p.measureWalk(d, subs)
	}
	d.Stored, d.Looped, d.Count = d.Held, p.looped(at, stores), p.countOf(d.Held)
	if d.Limits.Single {
		d.Looped = d.Held
	}
	return ""
}

func (p *piecePlanner) walkerOf(at *site, subs []subscript) *ir.For {
	for f := p.parent[subs[0].stmt]; f != nil && f != at.stmt && f != p.parent[at.stmt]; f = p.parent[f] {
		strays := func(s subscript) bool {
			coef, _ := s.value.Split(p.atomOf(f))
			return coef == nil || !p.encloses(f, s.stmt)
		}
		if f.Var.Name != "" && p.loopAt[f] == nil && !slices.ContainsFunc(subs, strays) {
			return f
		}
	}
	return nil
}

// measureWalk works out the scale and the halo that a dimension would have if a tile of its Walker cut it.
func (p *piecePlanner) measureWalk(d *PieceDim, subs []subscript) {
	coef, _ := subs[0].value.Split(p.atomOf(d.Walker))
	scale, _ := coef.Value()
	step, _ := ir.IntValue(d.Walker.Step)
	var least, most int64
	for _, s := range subs {
		offset, isConst := s.value.Sub(subs[0].value).Value()
		least, most = min(least, offset), max(most, offset)
		if !isConst || most-least > maxHalo {
			d.Walker = nil // no tile could cut it
			return
		}
	}
	d.WalkStep, d.WalkHalo = max(scale*step, -scale*step, 1), most-least
}

func (p *piecePlanner) encloses(f *ir.For, s ir.Stmt) bool {
	around := p.parent[s]
	return around != nil && (around == f || p.encloses(f, around))
}

func (p *piecePlanner) countOf(s Span) int64 {
	if n, isConst := p.table.Of(subtract(s.Hi, s.Lo), nil).Value(); isConst {
		return max(0, n+1)
	}
	return 0
}

func (p *piecePlanner) cutByTile(piece *Piece, d *PieceDim, subs, stores []subscript) (reason string) {
	first := subs[0]
	offsets := func(list []subscript) (sorted []int64) {
		for _, s := range list {
			n, isConst := s.value.Sub(first.value).Value()
			if !isConst {
				return nil
			}
			sorted = append(sorted, n)
		}
		slices.Sort(sorted)
		return slices.Compact(sorted)
	}
	span := func(sorted []int64) Span {
		return Span{p.table.Expr(first.value.Add(poly.Const(sorted[0]))), p.table.Expr(first.value.Add(poly.Const(sorted[len(sorted)-1])))}
	}
	held, stored := offsets(subs), offsets(stores)
	if held == nil || held[len(held)-1]-held[0] > maxHalo || piece.Assigned != nil && stored[len(stored)-1]-stored[0] >= int64(len(stored)) {
		return "its subscripts are too far apart for one piece"
	}
	d.Cut, d.Scale, d.Halo = first.cutter, max(first.scale, -first.scale), held[len(held)-1]-held[0]
	d.Held, d.Stored = span(held), span(stored)
	d.Looped = d.Stored
	loop := p.loopAt[d.Cut]
	tile, _ := ir.IntValue(loop.Tiles[slices.Index(loop.Nest, d.Cut)])
	if step, isConst := ir.IntValue(d.Cut.Step); tile == 1 || tile > 0 && isConst {
		d.Count = (tile-1)*d.Scale*max(step, -step) + 1 + d.Halo
	}
	return ""
}

// hull returns the least span that holds still subscripts.
func (p *piecePlanner) hull(subs []subscript) Span {
	var values []poly.Poly
	for _, s := range subs {
		values = append(values, s.value)
	}
	return Span{p.extreme(ir.Min, values), p.extreme(ir.Max, values)}
}

// extreme returns the Min or Max of values, comparing them now where it can.
func (p *piecePlanner) extreme(op ir.Op, values []poly.Poly) (result ir.Expr) {
	var rivals []poly.Poly
	for _, q := range values {
		i := slices.IndexFunc(rivals, func(rival poly.Poly) bool { _, isConst := q.Sub(rival).Value(); return isConst })
		if i < 0 {
			rivals = append(rivals, q)
		} else if n, _ := q.Sub(rivals[i]).Value(); (n < 0) == (op == ir.Min) {
			rivals[i] = q
		}
	}
	result = p.table.Expr(rivals[0])
	for _, q := range rivals[1:] {
		result = ir.Bin(op, result, p.table.Expr(q))
	}
	return result
}

// looped returns the subscripts that the loops around stores run over, or an
// empty span if that cannot be known at the site.
func (p *piecePlanner) looped(at *site, stores []subscript) Span {
	var lows, highs []poly.Poly
	for _, s := range stores {
		low, high, known := p.rangeOf(at, s)
		if !known {
			return Span{one, zero}
		}
		lows, highs = append(lows, low), append(highs, high)
	}
	return Span{p.extreme(ir.Min, lows), p.extreme(ir.Max, highs)}
}

// rangeOf returns the least and greatest value of a subscript, over the loops around it.
func (p *piecePlanner) rangeOf(at *site, s subscript) (low, high poly.Poly, known bool) {
	if s.motion == still || s.ref == nil || s.value == nil {
		return s.value, s.value, s.motion == still
	}
	low, high = s.value, s.value
	for f := p.parent[s.stmt]; f != nil && f != at.stmt && f != p.parent[at.stmt]; f = p.parent[f] {
		header := p.headerAt(at, f)
		first, last := header.Limits()
		coef, _ := low.Split(p.atomOf(f))
		if scale, _ := coef.Value(); scale < 0 {
			first, last = last, first
		}
		if _, isConst := header.ConstStep(); isConst && !slices.Contains(at.cutters, f) {
			low, high = low.Substitute(p.atomOf(f), first), high.Substitute(p.atomOf(f), last)
		}
	}
	return low, high, p.isKnown(at, low) && p.isKnown(at, high)
}
