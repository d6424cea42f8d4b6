package lower

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A sequence is a list of statements being lowered. In the syntax tree a
// directive is a sibling of what it governs; here it gets its body.
type sequence struct {
	rest []syntax.Stmt
	open []ir.DirectiveKind // directives of this list that wait for their end line
}

func (f *function) statements(body []syntax.Stmt) { f.untilEnd(&sequence{rest: body}) }

func (f *function) lineOf(d *syntax.Directive) directive.Line {
	return directive.Line{Text: d.Text, Language: ir.Fortran, Pos: d.PosAt, OpenMP: d.OpenMP, InTarget: f.inTarget}
}

// endLine returns the directive that the next statement ends, if it is an end line.
func (f *function) endLine(seq *sequence) (ir.DirectiveKind, bool) {
	if len(seq.rest) > 0 {
		if d, ok := seq.rest[0].(*syntax.Directive); ok {
			return directive.Classify(f.lineOf(d), f.diags)
		}
	}
	return "", false
}

// untilEnd lowers statements up to an end line for one of the open directives.
func (f *function) untilEnd(seq *sequence) {
	for len(seq.rest) > 0 {
		end, isEnd := f.endLine(seq)
		if isEnd && slices.ContainsFunc(seq.open, func(open ir.DirectiveKind) bool { return directive.Closes(end, open) }) {
			return
		}
		f.next(seq)
	}
}

// next lowers one statement, or one directive with all that it governs.
func (f *function) next(seq *sequence) {
	stmt := seq.rest[0]
	seq.rest = seq.rest[1:]
	line, ok := stmt.(*syntax.Directive)
	if !ok {
		f.statement(stmt)
		return
	}
	f.pos = line.Pos
	switch kind, isEnd := directive.Classify(f.lineOf(line), f.diags); {
	case kind == "":
		f.emit(&ir.Invalid{At: f.at(), Reason: "the directive at " + line.Pos.FileLine() + " is not known"})
	case isEnd && line.OpenMP && directive.IsAtomic(kind): // that of atomic compare
	case isEnd:
		failure := sema.NewFailure(diag.Compile, line.Pos, "end %s has no %[1]s directive to end", spelled(kind))
		if failure.WithFix("remove it, or move it into the same block as its directive"); len(seq.open) > 0 {
			failure.WithFix("the open directive here is %s: write end %[1]s", spelled(seq.open[len(seq.open)-1]))
		}
		f.guard(func() { panic(failure) })
	default:
		f.directive(line, kind, seq)
	}
}

func (f *function) directive(line *syntax.Directive, kind ir.DirectiveKind, seq *sequence) {
	names := &clauseScope{f: f, line: line}
	d := names.parse()
	switch extent := directive.Governs(kind); {
	case d == nil || kind == directive.Declare || kind == directive.Ignored:
		return
	case kind == directive.Routine:
		if !strings.HasPrefix(strings.TrimSpace(strings.TrimSpace(line.Text)[len(kind):]), "(") || names.mentionsSelf() {
			f.fn.Routine = line.Pos
		}
		return
	case f.exit == nil:
		f.diags.Errorf(diag.Compile, line.Pos, "a %s directive must be among executable statements", spelled(kind)).Fix = "move it into a procedure"
		return
	case extent == directive.Nothing:
		names.poison()
		f.emit(d)
		return
	case extent != directive.Block && len(seq.rest) > 0 && governable(extent, seq.rest[0]):
		f.placeLabel(seq.rest[0])
	}
	isTarget := directive.IsTarget(kind) && !f.inTarget
	if (isTarget || directive.IsCompute(kind)) && !f.region.IsValid() {
		f.region = line.Pos
		defer func() { f.region.File = nil }()
	}
	f.inTarget = f.inTarget || isTarget
	d.Body = f.block(func() {
		names.poison()
		f.governed(line, d, seq)
	})
	if !isTarget {
		f.emit(d)
		return
	}
	f.inTarget = false
	for _, s := range directive.Offload(d, f.fn, f.diags) {
		f.emit(s)
	}
}

func spelled(kind ir.DirectiveKind) string { return directive.Spelled(kind, ir.Fortran) }

// governed lowers the body of a directive, and passes its end line.
func (f *function) governed(line *syntax.Directive, d *ir.Directive, seq *sequence) {
	kind := d.Kind
	misplaced := func(fix, message string) {
		f.pos = line.Pos
		f.guard(func() {
			panic(sema.NewFailure(diag.Compile, line.Pos, message, spelled(kind)).WithFix(fix, spelled(kind)))
		})
	}
	var first syntax.Stmt
	if len(seq.rest) > 0 {
		first = seq.rest[0]
	}
	extent := directive.Governs(kind)
	switch _, isBad := first.(*syntax.Bad); {
	case isBad && extent != directive.Block:
		f.next(seq)
		f.skipEnd(seq, kind)
		return
	case extent == directive.Block:
		seq.open = append(seq.open, kind)
		f.untilEnd(seq)
		seq.open = seq.open[:len(seq.open)-1]
	case governable(extent, first):
		seq.rest = seq.rest[1:]
		f.unlabelled(first)
	case extent == directive.NextLoop:
		misplaced("move the %s directive to the line before a do loop with an index", "a %s directive must be followed by a counted do loop")
		f.skipEnd(seq, kind)
		return
	default:
		misplaced("move the %s directive to the line before the assignment", "an %s directive must be followed by an assignment")
	}
	if end, isEnd := f.endLine(seq); isEnd && directive.Closes(end, kind) {
		endLine := seq.rest[0].(*syntax.Directive)
		directive.AddEndClauses(d, f.lineOf(endLine), &clauseScope{f: f, line: endLine}, f.diags)
		seq.rest = seq.rest[1:]
	} else if extent == directive.Block {
		misplaced("add end %s after its last statement, in the same block", "this %s directive is never ended")
	}
}

// skipEnd drops the end line of a misplaced directive, so that one mistake gives one error.
func (f *function) skipEnd(seq *sequence, kind ir.DirectiveKind) {
	for i := range seq.rest {
		other, isEnd := f.endLine(&sequence{rest: seq.rest[i:]})
		if directive.Closes(other, kind) {
			if isEnd {
				seq.rest = slices.Delete(slices.Clone(seq.rest), i, i+1)
			}
			return
		}
	}
}

// governable reports whether stmt is what a directive with this extent needs.
func governable(extent directive.Extent, stmt syntax.Stmt) bool {
	switch stmt := stmt.(type) {
	case *syntax.Do:
		return extent == directive.NextLoop && stmt.Var != nil
	case *syntax.Forall:
		return extent == directive.NextLoop && stmt.Concurrent
	case *syntax.Assign:
		return extent == directive.NextStatement
	}
	return false
}

// noteStrayClauseNames points out names that only clauses have. With implicit
// typing they are valid, but most likely misspelt.
func (f *function) noteStrayClauseNames() {
	for _, sym := range f.firstInClause {
		if !sym.Used {
			note := f.diags.Reportf(diag.Note, diag.Directive, sym.Pos, "%s is neither declared nor used in %s, so naming it here does nothing", sym.Name, f.fn.Display)
			if nearest := diag.Nearest(sym.Name, f.owner.Names()); nearest != "" {
				note.Fix = "did you mean " + nearest + "?"
			}
		}
	}
}

// A clauseScope resolves the names and expressions of one directive.
type clauseScope struct {
	f       *function
	line    *syntax.Directive
	failure *sema.Failure // the first reason why the directive is incomplete
}

func (s *clauseScope) parse() *ir.Directive {
	var found diag.List
	d := directive.Parse(s.f.lineOf(s.line), s, &found)
	if s.f.diags.Merge(&found); s.failure == nil && found.HasErrors() {
		s.failure = &sema.Failure{Reason: directive.FaultAt(s.line.Pos)}
	}
	return d
}

// mentionsSelf reports whether a routine directive names the procedure that it is in.
func (s *clauseScope) mentionsSelf() bool {
	text := strings.ToLower(strings.Join(strings.Fields(s.line.Text), ""))
	return strings.Contains(text, "("+s.f.owner.Name+")")
}

// poison emits an ir.Invalid if a clause could not be resolved.
func (s *clauseScope) poison() {
	if s.failure != nil {
		s.f.guard(func() { panic(s.failure) })
	}
}

func (s *clauseScope) try(work func()) {
	if failure := sema.Try(work); failure != nil {
		if failure.Report(s.f.diags); s.failure == nil {
			s.failure = failure
		}
	}
}

func (s *clauseScope) Variable(spelling string, offset int) (v *ir.Var, declared bool) {
	name := &syntax.Name{At: syntax.At{Pos: s.line.PosAt(offset)}, Name: strings.ToLower(spelling), Spelling: spelling}
	if !s.f.scope.MayKnow(name.Name) {
		return nil, false
	}
	s.try(func() {
		isNew := s.f.scope.Lookup(name.Name) == nil
		sym := s.f.scope.Symbol(name)
		if isNew {
			s.f.firstInClause = append(s.f.firstInClause, sym)
		}
		if sym.Class == sema.VariableName || sym.Class == sema.ConstantName && sym.Rank() > 0 {
			if whole := s.f.variable(sym); whole.whole {
				v = whole.ref.Var
			}
		}
	})
	return v, true
}

func (s *clauseScope) Integer(text string, offset int) (x ir.Expr) {
	s.try(func() {
		x = s.f.index(s.f.scope.Integer(s.line.ParseExpr(offset, offset+len(text), s.f.diags)))
	})
	return x
}

func (s *clauseScope) Condition(text string, offset int) (x ir.Expr) {
	s.try(func() { x = s.f.condition(s.line.ParseExpr(offset, offset+len(text), s.f.diags)) })
	return x
}
