package directive

import (
	"slices"
	"strings"

	"swsim/internal/analysis/loops"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// OpenMP's rules for what is shared. Where a construct needs a copy of a variable
// that no clause of OpenACC gives, its body is rewritten to use a new variable.

// isolateFromHost gives a target construct its own copy of each variable that it changes and
// does not map. It returns the code that fills those, and an Unmapped clause for each.
func (o *offloader) isolateFromHost(d *ir.Directive) (before []ir.Stmt, clauses []ir.Clause) {
	isBare := len(leavesOf(d.Kind)) == 1
	for _, x := range o.variablesIn(d) {
		isExplicit := isNamed(d, Private, x) || isNamed(d, FirstPrivate, x)
		switch {
		case !isChanged(d.Body, x), isExplicit && !isBare:
		case isExplicit && !isPlain(x):
			d.Body = []ir.Stmt{&ir.Directive{At: d.At, Kind: ompPrefix + "taskgroup", Body: d.Body, Clauses: append(clausesOf(d, Private, FirstPrivate),
				ir.Clause{Kind: oneThread, Items: []ir.Item{{Text: "the private copy of " + x.Name}}})}}
		case isExplicit || o.isFirstPrivateByDefault(d, x):
			own := o.rename(d, x, d.Pos)
			if !isNamed(d, Private, own) {
				before = append(before, assign(own, x, d.Pos))
			}
			if !isExplicit {
				clauses = append(clauses, ir.Clause{Kind: Unmapped, Pos: d.Pos, Items: []ir.Item{{Pos: d.Pos, Var: x}, {Pos: d.Pos, Var: own}}})
			}
		}
	}
	return before, clauses
}

// isFirstPrivateByDefault reports whether x is a scalar that a target construct shares among
// its threads, and does not map. A global variable is taken to be in declare target.
func (o *offloader) isFirstPrivateByDefault(d *ir.Directive, x *ir.Var) bool {
	isGlobal := x.Storage == ir.Static && (x.Pos.File != o.fn.Pos.File || source.Compare(x.Pos, o.fn.Pos) < 0)
	if !isScalar(x) || isGlobal || isNamed(d, mapped, x) || isNamed(d, Reduction, x) || isNamed(d, lastPrivate, x) {
		return false
	}
	for _, item := range itemsOf(d, defaultMap) {
		behaviour, category, _ := strings.Cut(item.Text, ":")
		if category != "aggregate" && category != "allocatable" && category != "pointer" && behaviour != "firstprivate" && behaviour != "default" {
			return false
		}
	}
	return isShared(d, x, o.fn.Language)
}

// isShared reports whether some code of d changes x itself, and not a private copy or a loop's index.
func isShared(d *ir.Directive, x *ir.Var, language ir.Language) (found bool) {
	ir.Walk([]ir.Stmt{d}, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Directive:
			isIndex := slices.ContainsFunc(nestOf(s), func(f *ir.For) bool { return f.Var == x })
			found = found || isNamed(s, lastPrivate, x)
			return !isIndex && !isNamed(s, Private, x) && !isNamed(s, FirstPrivate, x)
		case *ir.For:
			if s.Var == x && language == ir.Fortran {
				return false
			}
		}
		ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) { found = found || r.Var == x && use != ir.Read })
		return true
	})
	return found
}

func (o *offloader) checkDefaultMap(c ir.Clause) {
	text := c.Items[0].Text
	if strings.HasPrefix(text, "firstprivate") && text != "firstprivate:scalar" && text != "firstprivate:pointer" {
		o.diags.Errorf(diag.Unsupported, c.Pos, "defaultmap(%s) is not supported", text).Fix = "name the arrays and structures in firstprivate"
	}
}

// variablesIn returns the user's variables that d uses and does not declare.
func (o *offloader) variablesIn(d *ir.Directive) (list []*ir.Var) {
	seen := map[*ir.Var]bool{nil: true}
	ir.BodyRefs(d.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		x := r.Var
		if seen[x] {
			return
		}
		seen[x] = true
		isInside := x.EndLine != 0 && x.Pos.File == d.Pos.File && source.Compare(x.Pos, d.Pos) > 0
		if !isInside && x.Role != ir.Temporary && x.Role != ir.Constant && x.Type.Kind != ir.Descriptor {
			list = append(list, x)
		}
	})
	return list
}

// applyDefault spells out default(private) and default(firstprivate).
func (o *offloader) applyDefault(d *ir.Directive) {
	for _, item := range itemsOf(d, byDefault) {
		kind := ir.ClauseKind(item.Text)
		if kind != Private && kind != FirstPrivate {
			continue
		}
		listed := itemsOf(d, shared, Private, FirstPrivate, lastPrivate, Reduction)
		for _, x := range o.variablesIn(d) {
			if !slices.ContainsFunc(listed, func(item ir.Item) bool { return item.Var == x }) {
				d.Clauses = append(d.Clauses, ir.Clause{Kind: kind, Pos: d.Pos, Items: []ir.Item{{Pos: d.Pos, Text: x.Name, Var: x}}})
			}
		}
	}
}

// sharing returns the clauses of d that give each CPE its own copy. A firstprivate
// variable that is only read needs none.
func (o *offloader) sharing(d *ir.Directive) []ir.Clause {
	list := clausesOf(d, Private, Reduction)
	reduced := itemsOf(d, Reduction)
	for _, item := range itemsOf(d, FirstPrivate) {
		isReduced := slices.ContainsFunc(reduced, func(other ir.Item) bool { return other.Var == item.Var })
		if item.Var == nil || isChanged(d.Body, item.Var) && !isReduced {
			list = append(list, ir.Clause{Kind: FirstPrivate, Pos: item.Pos, Items: []ir.Item{item}})
		}
	}
	return list
}

// keepLastValues makes the lastprivate variables of a loop private, and has its last iteration store them.
func (o *offloader) keepLastValues(d *ir.Directive) {
	for _, item := range itemsOf(d, lastPrivate) {
		own := o.rename(d, item.Var, item.Pos)
		nest := nestOf(d)
		if len(nest) == 0 {
			return
		}
		store := assign(item.Var, own, item.Pos)
		for _, f := range nest {
			if f.Var == own {
				store = ir.Set(item.Pos, item.Var, ir.Conv(own.Type.Scalar(), nextIndex(f)))
			}
		}
		for _, f := range nest {
			var clone ir.Cloner
			isLast := ir.Bin(ir.Eq, ir.Trips(nextIndex(f), clone.Expr(f.Hi), clone.Expr(f.Step)), ir.Int64(0))
			store = &ir.If{At: ir.At{Pos: item.Pos}, Cond: isLast, Then: []ir.Stmt{store}}
		}
		innermost := nest[len(nest)-1]
		innermost.Body = append(innermost.Body, store)
	}
}

func nextIndex(f *ir.For) ir.Expr {
	return ir.Bin(ir.Add, ir.Conv(ir.I64, ir.Get(f.Var)), new(ir.Cloner).Expr(f.Step))
}

// rename makes d use a new variable in place of x. If pos lies inside a region, each CPE has its own.
func (o *offloader) rename(d *ir.Directive, x *ir.Var, pos source.Pos) *ir.Var {
	own := &ir.Var{Name: x.Name, Pos: pos, EndLine: o.end, Role: ir.Local, Type: x.Type, Dims: x.Dims, Volatile: x.Volatile}
	if len(x.Dims) > 0 {
		own.Space = ir.Private
	}
	o.fn.Vars = append(o.fn.Vars, own)
	renaming := ir.Cloner{MapVar: func(v *ir.Var) *ir.Var {
		if v == x {
			return own
		}
		return v
	}}
	*d = *renaming.Body([]ir.Stmt{d})[0].(*ir.Directive)
	return own
}

// assign copies all of a plain variable, which may be unset.
func assign(to, from *ir.Var, pos source.Pos) ir.Stmt {
	if isScalar(from) && from.Type.Scalar() != ir.Void {
		return ir.Set(pos, to, ir.Peek(from, pos))
	}
	size, _ := from.ConstSize()
	return &ir.Copy{At: ir.At{Pos: pos}, Dst: &ir.Ref{Var: to, Pos: pos}, Src: &ir.Ref{Var: from, Pos: pos, Incidental: true}, Size: ir.Int64(size)}
}

// isPlain reports whether x is always there, with a constant size.
func isPlain(x *ir.Var) bool {
	if x == nil || x.Descriptor != nil || x.Optional {
		return false
	}
	_, isConst := x.ConstSize()
	return isConst
}

// isScalar is as OpenMP means it, which leaves out strings and structures.
func isScalar(x *ir.Var) bool {
	return isPlain(x) && len(x.Dims) == 0 && (x.Type.Scalar() != ir.Void || x.Type.Kind == ir.Complex) && x.Type.Kind != ir.Character
}

// isChanged reports whether body assigns x or takes its address.
func isChanged(body []ir.Stmt, x *ir.Var) (found bool) {
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		found = found || use != ir.Read && r.Var != nil && (r.Var == x || r.Var == x.Descriptor)
	})
	ir.Walk(body, func(s ir.Stmt) bool {
		call, isCall := s.(*ir.Call)
		found = found || isCall && slices.Contains(call.Results, x)
		return !found
	})
	return found
}

// nestOf returns the loops that d governs, outermost first.
func nestOf(d *ir.Directive) (nest []*ir.For) {
	if Governs(d.Kind) != NextLoop {
		return nil
	}
	depth, _ := ir.IntValue(valueOf(d, Collapse))
	for f := loops.First(d.Body); f != nil && int64(len(nest)) < max(depth, 1); f = loops.First(f.Body) {
		nest = append(nest, f)
	}
	return nest
}

// rectangularDepth returns how many loops of a nest have nothing between them, and bounds that use no outer index.
func rectangularDepth(nest []*ir.For) int {
	for i := 1; i < len(nest); i++ {
		inner, _ := loops.Only(nest[i-1].Body)
		if inner != nest[i] {
			return i
		}
		header := append(loops.Preamble(nest[i-1].Body, inner), &ir.For{Var: inner.Var, Lo: inner.Lo, Hi: inner.Hi, Step: inner.Step})
		used := loops.Mentions(header)
		if slices.ContainsFunc(nest[:i], func(f *ir.For) bool { return used[f.Var] > 0 }) {
			return i
		}
	}
	return len(nest)
}

// indicesOf returns clauses that make the indices of some loops private.
func indicesOf(nest []*ir.For) (list []ir.Clause) {
	for _, f := range nest {
		if f.Var.EndLine == 0 || f.Var.Pos.Line != f.Pos.Line {
			list = append(list, ir.Clause{Kind: Private, Pos: f.Pos, Items: []ir.Item{{Pos: f.Pos, Text: f.Var.Name, Var: f.Var}}})
		}
	}
	return list
}

func clausesOf(d *ir.Directive, kinds ...ir.ClauseKind) []ir.Clause {
	return slices.DeleteFunc(slices.Clone(d.Clauses), func(c ir.Clause) bool { return !slices.Contains(kinds, c.Kind) })
}

func hasClause(d *ir.Directive, kinds ...ir.ClauseKind) bool { return len(clausesOf(d, kinds...)) > 0 }

func itemsOf(d *ir.Directive, kinds ...ir.ClauseKind) (items []ir.Item) {
	for _, c := range clausesOf(d, kinds...) {
		items = append(items, c.Items...)
	}
	return items
}

func isNamed(d *ir.Directive, kind ir.ClauseKind, x *ir.Var) bool {
	return slices.ContainsFunc(itemsOf(d, kind), func(item ir.Item) bool { return item.Var == x })
}

func valueOf(d *ir.Directive, kind ir.ClauseKind) ir.Expr {
	for _, item := range itemsOf(d, kind) {
		return item.Value
	}
	return nil
}

func isOne(e ir.Expr) bool {
	n, _ := ir.IntValue(e)
	return n == 1
}

func isZero(e ir.Expr) bool {
	n, isConst := ir.IntValue(e)
	return isConst && n == 0
}

func within(d *ir.Directive) []*ir.Directive { return ir.Directives([]ir.Stmt{d}) }

func holds(body []ir.Stmt, wanted ...leaf) bool {
	return slices.ContainsFunc(ir.Directives(body), func(d *ir.Directive) bool { return hasLeaf(d.Kind, wanted...) })
}
