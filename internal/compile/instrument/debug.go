package instrument

import (
	"slices"
	"strings"

	"swsim/internal/acc/abi"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A debug build has an ir.Point before each statement, and counts them as it
// passes. The fast version of a nest has none: it adds their number afterwards,
// and runs only if neither a stop nor the end of the turn can fall inside it. So
// which version runs changes neither the count nor the schedule.

// directiveCalls stand at a directive or a clause, whose line has no code of the user's.
var directiveCalls = []string{abi.CPE, abi.Fetch, abi.Store, abi.Local, abi.Release, abi.Barrier, abi.Identity, abi.Contribute, abi.AllReduce}

// isQuick reports whether f is a kernel that runs only while nothing can stop in it.
func isQuick(f *ir.Func) bool { return strings.Contains(f.Name, abi.QuickTag) }

func lineOf(pos source.Pos) source.Pos { return source.Pos{File: pos.File, Line: pos.Line} }

// A pointAdder adds the points of one function.
type pointAdder struct {
	*function
	quiet    map[source.Pos]bool // by line
	prologue bool                // nothing has been met but Fortran's set-up, which stands at the header
	index    int
	pos      source.Pos
}

func (f *function) addPoints() {
	f.Debugging = &lir.Debugging{Code: f.Clone()}
	p := &pointAdder{function: f, quiet: map[source.Pos]bool{}, prologue: f.Language == ir.Fortran, pos: f.Pos}
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		if call, ok := s.(*ir.Call); ok && slices.Contains(directiveCalls, call.Func) {
			p.quiet[lineOf(call.Pos)] = true
		}
		return true
	})
	isKernel := p.quiet[lineOf(f.Pos)]
	f.Debugging.Entry = p.point(f.Pos, exe.Point{Index: -1, Quiet: true})
	f.Body = p.block(f.Body, source.Pos{})
	f.Debugging.Exit = p.point(f.End, exe.Point{Index: -1, Quiet: isKernel})
}

func (p *pointAdder) point(pos source.Pos, info exe.Point) *ir.Point {
	if pos.IsValid() {
		p.pos = pos
	}
	p.prologue = p.prologue && lineOf(p.pos) == lineOf(p.Pos)
	info.Site = &exe.Site{Pos: p.pos}
	info.Quiet = info.Quiet || p.Library || !pos.IsValid() || p.quiet[lineOf(pos)] || p.prologue
	p.Debugging.Points = append(p.Debugging.Points, &info)
	return &ir.Point{At: ir.At{Pos: p.pos}, Number: len(p.Debugging.Points) - 1}
}

// block adds points to a list. oneLine is the position of the loop around it, if
// that is all on one line.
func (p *pointAdder) block(body []ir.Stmt, oneLine source.Pos) (result []ir.Stmt) {
	for _, s := range body {
		info, pos := exe.Point{Index: p.index, Inner: oneLine.IsValid()}, s.Position()
		p.index++
		call, isCall := s.(*ir.Call)
		if isCall {
			info.Callee = call.Func
		}
		switch s.(type) {
		case *ir.Label, *ir.Iteration:
		default:
			if isCall || !p.Library {
				result = append(result, p.point(pos, info))
			}
		}
		switch s := s.(type) {
		case *ir.If:
			s.Then, s.Else = p.block(s.Then, oneLine), p.block(s.Else, oneLine)
		case *ir.For:
			s.Body = p.loopBody(pos, s.Body, oneLine, true)
		case *ir.Loop:
			s.Body = p.loopBody(pos, s.Body, oneLine, false)
		}
		result = append(result, s)
	}
	return result
}

// loopBody adds points to a loop. A counted one comes back to its header's line.
func (p *pointAdder) loopBody(pos source.Pos, body []ir.Stmt, oneLine source.Pos, counted bool) []ir.Stmt {
	onLine := true
	ir.Walk(body, func(s ir.Stmt) bool {
		onLine = onLine && lineOf(s.Position()) == lineOf(pos)
		return onLine
	})
	if onLine {
		oneLine = pos
	}
	first := len(p.Debugging.Points)
	body = p.block(body, oneLine)
	added := p.Debugging.Points[first:]
	if onLine && counted && len(added) > 0 && added[0].Site.Pos != pos {
		added[0].Repeats = true
	}
	if counted || len(added) == 0 {
		body = append(body, p.point(pos, exe.Point{Index: -1, Again: true, Inner: onLine}))
	}
	return body
}
