package instrument

import (
	"slices"
	"strings"

	"swsim/internal/acc/abi"
	"swsim/internal/exe"
	"swsim/internal/ir"
	"swsim/internal/source"
)

// A debug build has an ir.Point before each statement, and counts them as it
// passes. The fast version of a nest has none: it adds their number afterwards,
// and runs only if neither a stop nor the end of the turn can fall inside it. So
// which version runs changes neither the count nor the schedule.

// Debugging is what a debug build adds to a Func.
type Debugging struct {
	Code   *ir.Func     // the function before its points were added
	Points []*exe.Point // by ir.Point.Number; each Site holds only a position
	// Entry stands for the function before its first point, and Exit follows its body.
	Entry, Exit *ir.Point
}

// Unwatched is true if a nest that passes at most Steps points and takes Cycles
// can run without stopping at any of Points.
type Unwatched struct {
	Points        []*ir.Point
	Steps, Cycles ir.Expr
	Checked       bool // its fast version still checks some access
}

// Type returns ir.I32.
func (*Unwatched) Type() ir.Scalar { return ir.I32 }

// EnterFast and LeaveFast surround Body, the fast version of a nest.
type EnterFast struct {
	ir.At
	Body []ir.Stmt
}

// LeaveFast says how many points the fast version has left out.
type LeaveFast struct {
	ir.At
	Body  []ir.Stmt
	Steps ir.Expr
}

// directiveCalls stand at a directive or a clause, whose line has no code of the user's.
var directiveCalls = []string{abi.CPE, abi.Fetch, abi.Store, abi.Local, abi.Release, abi.Barrier, abi.Identity, abi.Contribute, abi.AllReduce}

// isQuick reports whether f is a kernel that runs only while nothing can stop in it.
func isQuick(f *ir.Func) bool { return strings.Contains(f.Name, abi.QuickTag) }

func lineOf(pos source.Pos) source.Pos { return source.Pos{File: pos.File, Line: pos.Line} }

// A pointAdder adds the points of one function.
type pointAdder struct {
	*Func
	untracked    map[source.Pos]bool // by line
	prologue bool                // nothing has been met but Fortran's set-up, which stands at the header
	index    int
	pos      source.Pos
}

func (f *Func) addPoints() {
	f.Debugging = &Debugging{Code: f.Clone()}
	p := &pointAdder{Func: f, untracked: map[source.Pos]bool{}, prologue: f.Language == ir.Fortran, pos: f.Pos}
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		if call, ok := s.(*ir.Call); ok && slices.Contains(directiveCalls, call.Func) {
			p.untracked[lineOf(call.Pos)] = true
		}
		return true
	})
	isKernel := p.untracked[lineOf(f.Pos)]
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
	info.Quiet = info.Quiet || p.Library || !pos.IsValid() || p.untracked[lineOf(pos)] || p.prologue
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

// pointCounts are the points of a nest, by the loop whose body holds them.
type pointCounts struct {
	points    []*ir.Point
	sure, all map[*boxLoop]int64
	extra     *ir.Var // counts those that are not sure, as they are passed
}

// countPoint returns what stands for a point in the fast version.
func (n *nest) countPoint(s *ir.Point) []ir.Stmt {
	if n.counts.extra == nil {
		n.counts = pointCounts{sure: map[*boxLoop]int64{}, all: map[*boxLoop]int64{}, extra: n.NewTemp(ir.I64)}
	}
	loop, extra := n.box[len(n.box)-1], n.counts.extra
	n.counts.points = append(n.counts.points, s)
	if n.counts.all[loop]++; n.certain {
		n.counts.sure[loop]++
		return nil
	}
	return []ir.Stmt{ir.Set(s.Pos, extra, ir.Bin(ir.Add, ir.Get(extra), ir.Int64(1)))}
}

// total returns the sum over all iterations of what each loop's turn takes.
func (n *nest) total(ofTurn func(*boxLoop) int64) ir.Expr {
	const most = 1 << 31 // more than a turn holds, and small enough to be multiplied by trips
	inner := map[*boxLoop]ir.Expr{}
	for _, loop := range slices.Backward(n.loops) {
		turn := ir.Expr(ir.Int64(ofTurn(loop)))
		if inner[loop] != nil {
			turn = ir.Bin(ir.Min, ir.Bin(ir.Add, turn, inner[loop]), ir.Int64(most))
		}
		sum := ir.Bin(ir.Min, ir.Bin(ir.Mul, turn, loop.trips), ir.Int64(most))
		if siblings := inner[loop.parent]; siblings != nil {
			sum = ir.Bin(ir.Add, sum, siblings)
		}
		inner[loop.parent] = sum
	}
	return inner[nil]
}

// requireUnwatched adds the debugger's test to the guard.
func (n *nest) requireUnwatched(fast []ir.Stmt) {
	test := &Unwatched{Points: n.counts.points,
		Steps:  n.total(func(l *boxLoop) int64 { return n.counts.all[l] }),
		Cycles: n.total(func(l *boxLoop) int64 { return l.source.Cycles + n.stallsOf(l.source).most })}
	ir.BodyRefs(fast, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		test.Checked = test.Checked || use != ir.Address && !IsLinear(r) && !n.InRegister(r)
	})
	n.require(test)
}

// bracket returns a complete fast version with what keeps the count and the frame.
func (n *nest) bracket(fast []ir.Stmt) []ir.Stmt {
	steps := n.total(func(l *boxLoop) int64 { return n.counts.sure[l] })
	start := []ir.Stmt{ir.Set(n.at.Pos, n.counts.extra, steps), &EnterFast{n.at, fast}}
	return slices.Concat(start, fast, []ir.Stmt{&LeaveFast{n.at, fast, ir.Get(n.counts.extra)}})
}
