package directive

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A target construct becomes one of three compute constructs, marked by the clause OpenMP.
//
//	Parallel, ParallelLoop   it is all one teams or parallel construct; each CPE is a team or a thread
//	Kernels                  the MPE runs its sequential code, and each parallel construct in it is a region
//	Serial                   it has no parallelism, or something that swsim can obey only on one thread
//
// Only one level is parallel. A parallel construct inside a region has one thread, as OpenMP allows.

// cpes is the most threads that the teams of a region have in all.
const cpes = 64

// An offloader translates one target construct.
type offloader struct {
	fn    *ir.Func
	diags *diag.List
	pos   source.Pos
	end   int32 // its last line
}

// Offload returns the statements that stand for a target construct of fn.
func Offload(d *ir.Directive, fn *ir.Func, diags *diag.List) []ir.Stmt {
	o := &offloader{fn: fn, diags: diags, pos: d.Pos, end: d.LastLine()}
	if slices.ContainsFunc(ir.Directives(d.Body), func(inner *ir.Directive) bool { return IsTarget(inner.Kind) }) {
		diags.Errorf(diag.Unsupported, d.Pos, "a target construct inside another is not supported")
	}
	o.noteNoWait(d)
	written := d.Kind
	for _, c := range clausesOf(d, defaultMap) {
		o.checkDefaultMap(c)
	}
	before, own := o.isolateFromHost(d)
	own = append(own, clausesOf(d, If)...)
	if len(leavesOf(d.Kind)) == 1 {
		d.Clauses = slices.DeleteFunc(d.Clauses, func(c ir.Clause) bool { return c.Kind == Private || c.Kind == FirstPrivate })
	}
	isSerial := o.noteOneThread(d)
	combine(d)
	var result *ir.Directive
	switch {
	case !isSerial && hasLeaf(d.Kind, teams, parallel):
		result = o.region(d)
	case !isSerial && len(leavesOf(d.Kind)) == 1 && holds(d.Body, teams, parallel):
		result = &ir.Directive{At: d.At, Kind: Kernels, Body: o.regions(d.Body)}
	default:
		result = &ir.Directive{At: d.At, Kind: Serial, Body: o.sequential(d)}
	}
	result.Clauses = slices.DeleteFunc(result.Clauses, func(c ir.Clause) bool { return c.Kind == OpenMP })
	result.Clauses = slices.Concat(result.Clauses, own, []ir.Clause{o.mark(written)})
	return append(before, result)
}

func (o *offloader) mark(written ir.DirectiveKind) ir.Clause {
	return ir.Clause{Kind: OpenMP, Pos: o.pos, Items: []ir.Item{{Text: string(written)}}}
}

// Written returns the OpenMP directive that d was made of, or else its own kind.
func Written(d *ir.Directive) ir.DirectiveKind {
	for _, c := range clausesOf(d, OpenMP) {
		return ir.DirectiveKind(c.Items[0].Text)
	}
	return d.Kind
}

// IsOpenMP reports whether d was made of an OpenMP directive.
func IsOpenMP(d *ir.Directive) bool { return hasClause(d, OpenMP) }

// TakesSharing reports whether private and reduction, if added to d as it is written, apply to each CPE.
func TakesSharing(d *ir.Directive) bool { return !IsOpenMP(d) || hasLeaf(Written(d), teams, parallel) }

func (o *offloader) note(pos source.Pos, format string, args ...any) {
	o.diags.Reportf(diag.Note, diag.Directive, pos, format, args...).Routine = o.fn.Display
}

func (o *offloader) noteNoWait(d *ir.Directive) {
	for _, c := range clausesOf(d, NoWait) {
		o.note(c.Pos, "nowait has no effect: the MPE waits for the region, so a missing taskwait or depend goes unnoticed")
	}
}

// noteOneThread reports whether d holds something that needs one thread, and says so.
func (o *offloader) noteOneThread(d *ir.Directive) bool {
	for _, inner := range within(d) {
		obstacle := o.obstacle(inner)
		if obstacle != "" {
			o.note(inner.Pos, "because of %s, this target construct runs on one CPE, and its races are not looked for", obstacle)
			return true
		}
	}
	return false
}

// obstacle names what swsim cannot do with several threads in a directive, or is "".
func (o *offloader) obstacle(d *ir.Directive) string {
	for _, c := range clausesOf(d, oneThread) {
		return c.Items[0].Text
	}
	for _, item := range itemsOf(d, lastPrivate) {
		if !isPlain(item.Var) || isNamed(d, FirstPrivate, item.Var) {
			return "lastprivate(" + item.Text + ")"
		}
	}
	isLong := ir.Contains[*ir.For](d.Body) || ir.Contains[*ir.Loop](d.Body) || ir.Contains[*ir.Call](d.Body)
	switch {
	case hasLeaf(d.Kind, critical) && isLong:
		return "a loop or a call in critical"
	case hasLeaf(d.Kind, ordered, scan, compare, sections, workshare, task, taskloop), hasLeaf(d.Kind, parallel) && hasLeaf(d.Kind, master, masked):
		return Spelled(d.Kind, o.fn.Language)
	case hasLeaf(d.Kind, parallel) && slices.ContainsFunc(ir.Directives(d.Body), isParallelBlock):
		return "a parallel construct inside another"
	}
	return ""
}

func isParallelBlock(d *ir.Directive) bool {
	return hasLeaf(d.Kind, parallel) && Governs(d.Kind) == Block
}

// combine merges into d the directives that are all of its body, where OpenMP has a name for the whole.
func combine(d *ir.Directive) {
	for Governs(d.Kind) == Block && len(d.Body) == 1 {
		inner, isDirective := d.Body[0].(*ir.Directive)
		if !isDirective || leavesOf(inner.Kind) == nil {
			return
		}
		name := Spelled(d.Kind, ir.C) + " " + Spelled(inner.Kind, ir.C)
		if _, isKnown := ompDirectives[name]; !isKnown {
			return
		}
		d.Kind = ir.DirectiveKind(ompPrefix + name)
		d.Clauses = append(d.Clauses, inner.Clauses...)
		d.Body = inner.Body
	}
}

// regions makes a region of each teams or parallel construct in the sequential code of a target.
func (o *offloader) regions(body []ir.Stmt) (result []ir.Stmt) {
	for _, s := range body {
		d, isDirective := s.(*ir.Directive)
		switch {
		case isDirective && hasLeaf(d.Kind, teams, parallel):
			combine(d)
			result = append(result, o.region(d))
		case isDirective:
			result = append(result, o.regions(d.Body)...)
		default:
			for _, block := range ir.Blocks(s) {
				*block = o.regions(*block)
			}
			result = append(result, s)
		}
	}
	return result
}

// region translates a teams or parallel construct, which may be combined with a loop.
func (o *offloader) region(d *ir.Directive) *ir.Directive {
	o.applyDefault(d)
	if isOne(valueOf(d, numTeams)) && Governs(d.Kind) == Block && !hasClause(d, Private, FirstPrivate, Reduction) && holds(d.Body, parallel) {
		return &ir.Directive{At: d.At, Kind: Kernels, Clauses: []ir.Clause{o.mark(d.Kind)}, Body: o.regions(d.Body)}
	}
	r := &ir.Directive{At: d.At, Kind: Parallel}
	if hasClause(d, boundToThread) {
		o.diags.Errorf(diag.Unsupported, d.Pos, "bind(thread) on a combined construct is not supported")
	}
	if Governs(d.Kind) == NextLoop {
		r = o.spread(d)
		r.Kind = ParallelLoop
	} else {
		r.Clauses = o.sharing(d)
		r.Body = (&team{o, d}).block(d.Body)
	}
	r.Clauses = append(r.Clauses, sizeOf(d)...)
	r.Clauses = append(r.Clauses, o.mark(d.Kind))
	dealInBlocks(d, r, valueOf(r, NumGangs))
	return r
}

// dealInBlocks gives the loop that was made of d one tile for each of some threads, if its schedule says so.
func dealInBlocks(d, loop *ir.Directive, threads ir.Expr) {
	nest := nestOf(d)
	if !hasClause(d, inBlocks) || hasClause(loop, Tile, Collapse) || len(nest) == 0 || len(loops.Preamble(d.Body, nest[0])) > 0 {
		return
	}
	trips := ir.Trips(nest[0].Lo, nest[0].Hi, nest[0].Step)
	size := ir.Bin(ir.Add, ir.Bin(ir.Div, ir.Bin(ir.Sub, trips, ir.Int64(1)), threads), ir.Int64(1))
	size = ir.Bin(ir.Max, new(ir.Cloner).Expr(size), ir.Int64(1))
	loop.Clauses = append(loop.Clauses, ir.Clause{Kind: Tile, Pos: d.Pos, Items: []ir.Item{{Pos: d.Pos, Value: size}}})
}

// sizeOf returns the clauses that say how many CPEs run a region, and in how many teams.
func sizeOf(d *ir.Directive) []ir.Clause {
	limited := func(most ir.Expr, kinds ...ir.ClauseKind) ir.Expr {
		for _, item := range itemsOf(d, kinds...) {
			most = ir.Bin(ir.Min, most, ir.Bin(ir.Max, item.Value, ir.Int64(1)))
		}
		return most
	}
	var teamCount, threads ir.Expr = ir.Int64(1), ir.Int64(1)
	switch hasTeams, hasThreads := hasLeaf(d.Kind, teams), hasLeaf(d.Kind, parallel); {
	case hasTeams && hasThreads && !hasClause(d, numTeams):
		teamCount = ir.Int64(8)
	case hasTeams:
		teamCount = limited(ir.Int64(cpes), numTeams)
	}
	if hasLeaf(d.Kind, parallel, anyLoop) {
		threads = limited(ir.Bin(ir.Div, ir.Int64(cpes), teamCount), numThreads, threadLimit)
	}
	for _, item := range itemsOf(d, ifParallel) {
		threads = &ir.Cond{If: ir.Bin(ir.Ne, item.Value, ir.Int64(0)), Then: threads, Else: ir.Int64(1)}
	}
	number := func(kind ir.ClauseKind, value ir.Expr) ir.Clause {
		return ir.Clause{Kind: kind, Pos: d.Pos, Items: []ir.Item{{Pos: d.Pos, Value: new(ir.Cloner).Expr(value)}}}
	}
	return []ir.Clause{number(NumGangs, ir.Bin(ir.Mul, teamCount, threads)), number(Teams, teamCount)}
}

// A team is the CPEs that all run the body of a teams or parallel construct.
type team struct {
	*offloader
	construct *ir.Directive
}

func (t *team) block(body []ir.Stmt) (result []ir.Stmt) {
	for _, s := range body {
		d, isDirective := s.(*ir.Directive)
		if isDirective {
			result = append(result, t.directive(d)...)
			continue
		}
		for _, block := range ir.Blocks(s) {
			*block = t.block(*block)
		}
		result = append(result, s)
	}
	return result
}

func (t *team) directive(d *ir.Directive) []ir.Stmt {
	ofThreads := hasLeaf(t.construct.Kind, parallel)
	var join []ir.Stmt
	if !hasClause(d, NoWait) {
		join = []ir.Stmt{&ir.Directive{At: d.At, Kind: Barrier}}
	}
	switch first := append(leavesOf(d.Kind), "")[0]; {
	case hasClause(d, boundToThread):
	case ofThreads && (first == forLoop || first == anyLoop):
		return t.shareLoop(d)
	case !ofThreads && (first == distribute || first == anyLoop):
		d.Clauses = append(d.Clauses, ir.Clause{Kind: NoWait, Pos: d.Pos})
		return []ir.Stmt{t.spread(d)}
	case first == barrier:
		return join
	case first == single:
		return append([]ir.Stmt{onFirst(d.At, t.sequential(d))}, join...)
	case first == master, first == masked:
		return []ir.Stmt{onFirst(d.At, t.sequential(d))}
	}
	return t.nested([]ir.Stmt{d})
}

func onFirst(at ir.At, body []ir.Stmt) ir.Stmt {
	return &ir.Directive{At: at, Kind: Single, Body: body}
}

// shareLoop translates a loop whose threads go on together. Where they use a reduced
// scalar elsewhere, the loop reduces a copy, and one thread stores the result.
func (t *team) shareLoop(d *ir.Directive) []ir.Stmt {
	var before, after []ir.Stmt
	inside, total := loops.Mentions(d.Body), loops.Mentions(t.construct.Body)
	for _, item := range itemsOf(d, Reduction) {
		x := item.Var
		if isScalar(x) && item.Section == nil && inside[x] < total[x] && !isNamed(t.construct, Reduction, x) {
			partial := t.rename(d, x, item.Pos)
			before = append(before, assign(partial, x, item.Pos))
			after = append(after, assign(x, partial, item.Pos))
		}
	}
	if after == nil {
		return []ir.Stmt{t.spread(d)}
	}
	d.Clauses = slices.DeleteFunc(d.Clauses, func(c ir.Clause) bool { return c.Kind == NoWait })
	return append(before, t.spread(d), onFirst(d.At, after), &ir.Directive{At: d.At, Kind: Barrier})
}

// spread translates a loop whose iterations the CPEs share.
func (o *offloader) spread(d *ir.Directive) *ir.Directive {
	o.absorbInnerLoop(d)
	o.keepLastValues(d)
	loop := &ir.Directive{At: d.At, Kind: Loop, Clauses: slices.Concat(o.sharing(d), clausesOf(d, NoWait))}
	nest, depth := nestOf(d), rectangularDepth(nestOf(d))
	loop.Clauses = append(loop.Clauses, indicesOf(nest[depth:])...)
	chunks := slices.Concat(itemsOf(d, distributed), itemsOf(d, schedule))
	if depth > 1 {
		loop.Clauses = append(loop.Clauses, collapsing(d.Pos, depth))
	} else if len(chunks) > 0 {
		loop.Clauses = append(loop.Clauses, ir.Clause{Kind: Tile, Pos: d.Pos, Items: []ir.Item{{Pos: chunks[0].Pos, Value: chunks[0].Value}}})
	}
	if depth < len(nest) {
		o.note(d.Pos, "only %d of these %d loops form a rectangle and are spread, so races between the iterations of the others are not looked for", depth, len(nest))
	}
	loop.Body = o.nested(d.Body)
	return loop
}

func collapsing(pos source.Pos, depth int) ir.Clause {
	return ir.Clause{Kind: Collapse, Pos: pos, Items: []ir.Item{{Pos: pos, Value: ir.Int64(int64(depth))}}}
}

// absorbInnerLoop spreads a parallel loop together with the distribute loop whose whole body it is.
func (o *offloader) absorbInnerLoop(d *ir.Directive) {
	outer := nestOf(d)
	if len(outer) == 0 || hasLeaf(d.Kind, parallel, forLoop) || hasClause(d, Reduction, lastPrivate, Private, FirstPrivate, distributed) {
		return
	}
	last := outer[len(outer)-1]
	if len(last.Body) != 1 {
		return
	}
	inner, isDirective := last.Body[0].(*ir.Directive)
	if !isDirective || !hasLeaf(inner.Kind, forLoop, anyLoop) || hasClause(inner, Reduction, lastPrivate, FirstPrivate, byDefault, ifParallel, numThreads) {
		return
	}
	last.Body = inner.Body
	whole := slices.Concat(outer, nestOf(inner))
	if rectangularDepth(whole) < len(whole) {
		last.Body = []ir.Stmt{inner}
		return
	}
	d.Clauses = slices.DeleteFunc(d.Clauses, func(c ir.Clause) bool { return c.Kind == Collapse })
	d.Clauses = slices.Concat(d.Clauses, clausesOf(inner, Private), []ir.Clause{collapsing(d.Pos, len(whole))})
}

// nested translates code that one CPE runs while others run theirs.
func (o *offloader) nested(body []ir.Stmt) []ir.Stmt {
	for _, d := range ir.Directives(body) {
		if hasLeaf(d.Kind, parallel) && !isZero(valueOf(d, ifParallel)) {
			o.note(d.Pos, "this inner %s runs on one thread of its CPE, so races between its own threads are not looked for", Spelled(d.Kind, o.fn.Language))
		}
	}
	return o.flatten(body)
}

// flatten translates the directives in code that one thread runs.
func (o *offloader) flatten(body []ir.Stmt) []ir.Stmt {
	return ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		d, isDirective := s.(*ir.Directive)
		if !isDirective || leavesOf(d.Kind) == nil {
			return []ir.Stmt{s}
		}
		return o.sequential(d)
	})
}

// sequential translates a construct for one thread. Of its clauses, only private copies are left.
func (o *offloader) sequential(d *ir.Directive) []ir.Stmt {
	if hasLeaf(d.Kind, critical) { // which is so short that no other CPE can come between
		return []ir.Stmt{&ir.Directive{At: d.At, Kind: AtomicWrite, Body: o.flatten(d.Body)}}
	}
	o.applyDefault(d)
	var before []ir.Stmt
	for _, item := range itemsOf(d, FirstPrivate) {
		if isPlain(item.Var) && isChanged(d.Body, item.Var) && !isNamed(d, lastPrivate, item.Var) {
			before = append(before, assign(o.rename(d, item.Var, item.Pos), item.Var, item.Pos))
		}
	}
	private := clausesOf(d, Private)
	for _, item := range itemsOf(d, FirstPrivate) {
		if item.Var != nil && !isPlain(item.Var) && isChanged(d.Body, item.Var) {
			private = append(private, ir.Clause{Kind: FirstPrivate, Pos: item.Pos, Items: []ir.Item{item}})
		}
	}
	keepsIndices := hasLeaf(d.Kind, anyLoop, simd)
	for _, f := range nestOf(d) {
		if !keepsIndices && !isNamed(d, lastPrivate, f.Var) {
			private = append(private, indicesOf([]*ir.For{f})...)
		}
	}
	body := o.flatten(d.Body)
	if len(private) > 0 {
		body = []ir.Stmt{&ir.Directive{At: d.At, Kind: Data, Clauses: private, Body: body}}
	}
	return append(before, body...)
}
