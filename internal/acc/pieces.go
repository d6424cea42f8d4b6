package acc

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A transfer is what a copy clause moves.
type transfer struct{ fetches, stores, entire bool }

var transfers = map[ir.ClauseKind]transfer{
	directive.Copy: {true, true, false}, directive.CopyIn: {true, false, false}, directive.CopyOut: {false, true, false},
	directive.Swap: {true, true, false}, directive.SwapIn: {true, false, false}, directive.SwapOut: {false, true, false},
	directive.Pack: {true, true, true}, directive.PackIn: {true, false, true}, directive.PackOut: {false, true, true},
}

var copyClauses = slices.Sorted(maps.Keys(transfers))

// A Piece is the part of an array that a CPE holds in LDM at one time.
type Piece struct {
	Clause    ir.ClauseKind
	Item      ir.Item
	Directive *ir.Directive
	// Site is where it is fetched and written back: around the body of a
	// Directive, or of each tile of a For (the outermost of a collapsed nest).
	Site ir.Stmt
	// EachIteration puts it around each iteration of the For instead.
	EachIteration bool
	Dims          []PieceDim
	Elem          *ir.Type

	Fetches, Stores bool    // by its clause
	Assigned        ir.Stmt // the first statement that may store into it, or nil
	// SizeOnly is set where callees use the array in ways that cannot be followed
	// into LDM, and nobody can tell that they use the original.
	SizeOnly bool
	// Escapes is set where callees store into the buffer.
	Escapes bool
	// IsFilled says that each element which is written back is assigned before any is read.
	// It is worked out only for a piece that is not fetched, and for a Planner.
	IsFilled bool
	// Assumption is what its size rests on, if any.
	Assumption string
}

// A Span is an inclusive range of I64 subscripts.
type Span struct{ Lo, Hi ir.Expr }

// A PieceDim is one dimension of a Piece. Where Cut is set, its spans are those
// of one iteration, in terms of that loop's index.
type PieceDim struct {
	ir.Dim
	Cut    *ir.For
	Walker *ir.For // an untiled loop that all its subscripts follow, or nil
	Scale  int64   // of the index in the subscript
	Halo   int64
	// WalkStep and WalkHalo are what a tile of Walker would cut by.
	WalkStep, WalkHalo int64
	Held               Span
	Stored             Span
	Looped             Span     // what the loops that assign it cover; empty if not known
	Limits             ir.Range // of the clause's section, which also confine a Cut
	Whole              bool
	Count              int64 // of subscripts held, or 0 if that is not a constant
}

// A request is one array in the copy clauses of one directive.
type request struct {
	directive *ir.Directive
	clause    ir.ClauseKind
	item      ir.Item
	transfer
}

// isPart reports whether an item names a component or a COMMON block.
func isPart(item ir.Item) bool {
	return item.Var == nil && (strings.ContainsAny(item.Text, "%/>") || strings.Contains(item.Text, ".") && !strings.ContainsAny(item.Text[:1], "0123456789.(-"))
}

// A piecePlanner finds the pieces of a region's copy clauses.
type piecePlanner struct {
	*Region
	table     poly.Table
	parent    map[ir.Stmt]*ir.For
	values    map[*ir.Var]ir.Expr       // of private scalars that one statement assigns
	stale     map[*ir.Var]bool          // see isStale
	bodyFlows map[*ir.For]*effects.Flow // of the body of each loop, or for nil of the region
	claimed   map[*access]bool          // by a piece further out
	sites     map[siteKey]*site
}

func (r *Region) planPieces() {
	p := &piecePlanner{Region: r, parent: map[ir.Stmt]*ir.For{}, values: map[*ir.Var]ir.Expr{}, claimed: map[*access]bool{}, sites: map[siteKey]*site{},
		stale: map[*ir.Var]bool{}, bodyFlows: map[*ir.For]*effects.Flow{}}
	p.indexStatements(r.body(), nil)
	for _, d := range r.directives() {
		for _, item := range itemsOf(d, directive.TileMask) {
			if directive.LoopName(item) != "" {
				r.loopsNamed(r.Directive, item)
			}
		}
		for _, req := range p.requests(d) {
			if reason := p.plan(req); reason != "" {
				p.drop(req, reason)
				p.checkDropped(req)
			}
		}
	}
	for _, v := range r.Variables {
		if v.Clause == directive.Local && len(v.Var.Dims) > 0 {
			p.sliceLocal(v)
		}
	}
	if !r.opts.Faithful && r.hostFacts != nil {
		p.planShortcuts()
	}
}

func (p *piecePlanner) indexStatements(body []ir.Stmt, parent *ir.For) {
	for _, s := range body {
		p.parent[s] = parent
		for _, a := range p.accessesOf(s) {
			if v := a.ref.Var; a.mayWrite() && v != nil && (v.Role == ir.Temporary || p.classOf(v) == Private && p.hostFacts != nil) {
				_, again := p.values[v]
				p.values[v] = nil
				if assign, ok := s.(*ir.Assign); ok && !again && a.ref.WholeScalar() != nil {
					p.values[v] = assign.Value
				}
			}
		}
		inner := parent
		if f, ok := s.(*ir.For); ok {
			inner = f
		}
		for _, block := range ir.Blocks(s) {
			p.indexStatements(*block, inner)
		}
	}
}

// requests gathers d's copy clauses. An array in both copyin and copyout is in copy.
func (p *piecePlanner) requests(d *ir.Directive) []*request {
	var list []*request
	twice := map[*request]bool{}
	for clause, item := range itemsOf(d, copyClauses...) {
		req := &request{d, clause.Kind, item, transfers[clause.Kind]}
		i := slices.IndexFunc(list, func(other *request) bool { return other.item.Var == item.Var })
		switch {
		case isPart(item):
			p.drop(req, "it is not a whole variable")
		case item.Var == nil:
		case i < 0:
			req.entire = req.entire || p.hinted(directive.Entire, item.Var) != nil
			list = append(list, req)
		case item.Section == nil && list[i].item.Section == nil && (item.Order == nil) != (list[i].item.Order == nil):
			// A swap says how the array that another clause copies is laid out.
			if item.Order != nil {
				list[i].item = item
			}
			if list[i].transfer != req.transfer {
				list[i].clause, list[i].fetches, list[i].stores = directive.Copy, true, true
			}
		case !strings.EqualFold(list[i].item.Text, item.Text):
			twice[list[i]] = true
		case list[i].transfer != req.transfer:
			list[i].clause, list[i].fetches, list[i].stores = directive.Copy, true, true
		}
	}
	return slices.DeleteFunc(list, func(req *request) bool {
		if twice[req] {
			p.drop(req, "the directive names several sections of it")
		}
		return twice[req]
	})
}

// hinted returns the item of a hint that names v, or nil.
func (p *piecePlanner) hinted(hint ir.ClauseKind, v *ir.Var) *ir.Item {
	for _, d := range p.directives() {
		for _, item := range itemsOf(d, hint) {
			if item.Var == v {
				return &item
			}
		}
	}
	return nil
}

const (
	unknownShape = "its shape is not known"
	handedOn     = "its address is handed on in a way that cannot be followed into LDM"
)

func (p *piecePlanner) drop(req *request, reason string) {
	dropped := Dropped{req.clause, req.item, reason}
	p.Dropped = append(p.Dropped, dropped)
	name := dropped.Name()
	f := p.note(req.item.Pos, name, "%s(%s) is dropped, because %s: the CPEs use %s in main memory, which is correct but slow", req.clause, name, reason, name)
	switch {
	case reason == unknownShape:
		f.Fix = "give the shape with annotate(dimension(" + name + "(n)))"
	case reason == handedOn && !req.stores:
		f.Fix = "a compiler that does follow it loses what is assigned: write copy(" + name + ") if those values are needed"
	}
}

// usesOf returns the accesses in body to the elements of v, and whether the
// code also reaches them in other ways.
func (p *piecePlanner) usesOf(v *ir.Var, body []ir.Stmt) (uses []*access, leaks bool) {
	var base *ir.Ref
	isPointer := len(v.Dims) == 0 && v.Type.Kind == ir.Pointer
	if load, ok := v.Addr.(*ir.Load); ok && load.Ref.Var != nil {
		base = load.Ref
	}
	if isPointer {
		base = ir.VarRef(v, v.Pos)
	}
	baseUses := 0
	for _, a := range p.accessesIn(body) {
		if rootOf(a.ref) == v && isPointer == (a.ref.Var == nil) {
			uses = append(uses, a)
		} else if base != nil && a.ref.Var == base.Var && a.covers(base.Offset) {
			baseUses++
		}
	}
	return uses, baseUses > len(uses)
}

func firstStore(uses []*access) ir.Stmt {
	if i := slices.IndexFunc(uses, func(a *access) bool { return a.writes }); i >= 0 {
		return uses[i].stmt
	}
	if i := slices.IndexFunc(uses, (*access).mayWrite); i >= 0 {
		return uses[i].stmt
	}
	return nil
}

// plan adds the pieces for a request, or returns why there can be none.
func (p *piecePlanner) plan(req *request) (reason string) {
	v := req.item.Var
	uses, leaks := p.usesOf(v, req.directive.Body)
	dims, elem := shapeOf(v)
	isPointer := len(v.Dims) == 0 && len(dims) > 0
	if !isPointer && len(dims) == 0 && !p.scalarNeedsPiece(req) || !isPointer && p.classOf(v) > ReadOnly ||
		len(uses) == 0 && !leaks || slices.ContainsFunc(uses, func(a *access) bool { return p.claimed[a] }) {
		return ""
	}
	switch {
	case p.atomic[v]:
		return "atomic updates need the one copy that all CPEs share"
	case p.OneCPE != "" && len(p.spreadLoops) == 0 && req.directive == p.Directive:
		return "the region has no spread loop to cut it by"
	case v.Length != nil || elem.Size == 0 || len(req.item.Section) > len(dims) && elem.Kind != ir.Character,
		isPointer && len(dims) == 1 && (elem.Kind == ir.Pointer || req.item.Section == nil && p.hinted(directive.Dimension, v) == nil):
		return unknownShape
	case leaks:
		return handedOn
	}
	groups := p.group(uses)
	if firstStore(uses) != nil && (len(groups) > 1 || p.repeats(groups, req)) {
		return "it is assigned, and used by more than one loop of the region"
	}
	var pieces []*Piece
	for _, group := range groups {
		piece, reason := p.place(req, group)
		if piece == nil {
			return reason
		}
		if _, whole := piece.Site.(*ir.Directive); whole && len(groups) > 1 {
			piece, reason = p.cutAt(req, p.siteOf(req.directive, false), uses)
			if piece == nil {
				return reason
			}
			pieces = []*Piece{piece}
			break
		}
		pieces = append(pieces, piece)
	}
	for _, piece := range pieces {
		p.add(piece, uses)
	}
	if !isPointer {
		p.checkOriginal(req.directive, req.clause, req.item, uses)
	}
	return ""
}

func (p *piecePlanner) add(piece *Piece, uses []*access) {
	if piece.Stores && (!piece.Fetches || p.isTentative) {
		piece.IsFilled = p.isFilled(piece)
	}
	p.Pieces = append(p.Pieces, piece)
	p.piecesAt[piece.Site] = append(p.piecesAt[piece.Site], piece)
	for _, a := range uses {
		p.claimed[a] = true
	}
}

// scalarNeedsPiece reports whether a copied scalar is more than a value that
// each CPE holds anyway.
func (p *piecePlanner) scalarNeedsPiece(req *request) bool {
	v := p.variables[req.item.Var]
	if v == nil || v.is(setsIndex) {
		return false
	}
	return v.Class == Shared && v.is((*access).mayWrite) || v.Class <= ReadOnly && (!req.fetches || v.Var.Type.Size > 64)
}

// group sorts accesses by the spread loop that they are in.
func (p *piecePlanner) group(uses []*access) [][]*access {
	groups := [][]*access{nil}
	number := map[*Loop]int{}
	for _, a := range uses {
		loop := p.spreadAround(a.stmt)
		if _, seen := number[loop]; !seen {
			number[loop] = len(number)
			if len(number) > len(groups) {
				groups = append(groups, nil)
			}
		}
		groups[number[loop]] = append(groups[number[loop]], a)
	}
	return groups
}

func (p *piecePlanner) spreadAround(s ir.Stmt) *Loop {
	for f := p.parent[s]; f != nil; f = p.parent[f] {
		if loop := p.loopAt[f]; loop != nil && loop.Dealing == Spread && f == loop.innermost() {
			return loop
		}
	}
	return nil
}

// repeats reports whether the spread loop of the one group runs more than once
// under the request's directive, with nothing that brings the array back in.
func (p *piecePlanner) repeats(groups [][]*access, req *request) bool {
	if req.fetches && req.stores {
		return false
	}
	loop := p.spreadAround(groups[0][0].stmt)
	return loop != nil && p.spreadAround(req.directive) == nil && p.parent[loop.Nest[0]] != p.parent[req.directive]
}

// loopsAround returns the loops under d that enclose all of uses, innermost first.
func (p *piecePlanner) loopsAround(uses []*access, d *ir.Directive) []*ir.For {
	count := map[*ir.For]int{}
	var loops []*ir.For
	for _, a := range uses {
		for f := p.parent[a.stmt]; f != nil && f != p.parent[d]; f = p.parent[f] {
			count[f]++
			if count[f] == len(uses) {
				loops = append(loops, f)
			}
		}
	}
	return loops
}

// place finds the innermost loop whose tile cuts the array, and cuts it there.
func (p *piecePlanner) place(req *request, uses []*access) (piece *Piece, reason string) {
	around := p.loopsAround(uses, req.directive)
	for _, f := range around {
		if req.item.Mentions(f.Var) && req.directive == p.Directive {
			if loop := p.loopAt[f]; loop != nil && slices.Contains(around, loop.innermost()) {
				f = loop.innermost()
			}
			if loops.Leaves(f.Body) {
				return nil, "a jump leaves the loop that its section depends on"
			}
			return p.cutAt(req, p.siteOf(f, true), uses)
		}
	}
	for _, f := range around {
		loop := p.loopAt[f]
		if loop == nil || loop.Dealing == FirstCPE || f != loop.innermost() || req.entire {
			continue
		}
		piece, reason = p.cutAt(req, p.siteOf(loop.Nest[0], false), uses)
		if piece != nil && piece.isCut() || piece == nil && loop.Dealing == Spread {
			return piece, reason
		}
	}
	assumption := ""
	if piece != nil {
		assumption = piece.Assumption
	}
	piece, reason = p.cutAt(req, p.siteOf(req.directive, false), uses)
	if piece == nil {
		return nil, reason
	}
	piece.Assumption = cmp.Or(piece.Assumption, assumption)
	if v := req.item.Var; len(v.Dims) == 0 && len(piece.Dims) > 0 && req.directive == p.Directive && !req.entire && p.hinted(directive.Dimension, v) == nil {
		if piece.Assigned != nil && piece.Stores {
			return nil, "it is a pointer, and no spread loop cuts it"
		}
		piece.Assumption = "the compiler copies a pointer's section, rather than dropping the clause"
	}
	return piece, ""
}

func (piece *Piece) isCut() bool {
	return slices.ContainsFunc(piece.Dims, func(d PieceDim) bool { return d.Cut != nil })
}

// masks reports whether a tilemask keeps the tile of f from cutting v.
func (p *piecePlanner) masks(f *ir.For, v *ir.Var) bool {
	for _, d := range p.directives() {
		for _, item := range itemsOf(d, directive.TileMask) {
			name := directive.LoopName(item)
			if item.Var == v && (strings.EqualFold(name, f.Var.Name) || name == "" && p.loopAt[f].Directive == d) {
				return true
			}
		}
	}
	return false
}

// sliceLocal keeps only a tile's part of a local array that the spread loop subscripts.
func (p *piecePlanner) sliceLocal(v *Variable) {
	req := &request{directive: p.Directive, clause: directive.Local, item: v.Item}
	uses, leaks := p.usesOf(v.Var, p.body())
	if len(uses) == 0 || leaks || len(p.group(uses)) > 1 || p.repeats(p.group(uses), req) || slices.ContainsFunc(uses, func(a *access) bool { return a.roams }) {
		return
	}
	if loop := p.spreadAround(uses[0].stmt); loop != nil {
		if piece, _ := p.cutAt(req, p.siteOf(loop.Nest[0], false), uses); piece != nil && piece.isCut() {
			v.Class, v.Renewed, v.Reason = Shared, nil, "in local, a tile at a time"
			p.add(piece, uses)
		}
	}
}

// Name returns that of the array.
func (d Dropped) Name() string {
	if d.Item.Var != nil {
		return d.Item.Var.Name
	}
	return d.Item.Text
}

// LosesOld reports whether the clause would write the array back without fetching it.
func (d Dropped) LosesOld() bool { return !transfers[d.Clause].fetches && transfers[d.Clause].stores }

// LosesNew reports whether the clause would not write the array back.
func (d Dropped) LosesNew() bool { return !transfers[d.Clause].stores }
