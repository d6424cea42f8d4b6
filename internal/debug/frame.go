package debug

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"swsim/internal/debug/expr"
	"swsim/internal/ir"
	"swsim/internal/machine"
	"swsim/internal/source"
)

// A Frame is one call of a function. It is valid until the program next moves.
type Frame struct {
	Core *machine.Core
	Func *ir.Func // nil for a core that is in no function, which sees only globals
	Pos  source.Pos

	session *Session
	layout  *machine.FrameLayout
	point   *machine.Point
	place   uint32
	// original makes a copied array stand for the one in main memory.
	original  bool
	usedPiece bool
}

// pseudoVariables say which core evaluates an expression.
var pseudoVariables = []string{"$cpe", "$row", "$col", "$rank"}

func word(c *machine.Core, place uint32) uint32 { return binary.LittleEndian.Uint32(c.Memory[place:]) }

// pointIn returns the last point of a frame that was not quiet, or else its entry.
func (s *Session) pointIn(c *machine.Core, frame uint32) *machine.Point {
	return s.Job.Image.Sites[word(c, frame+machine.FrameSite)].Point
}

// frameAt describes the frame at a place, which may be 0. at is the point that
// its core has come to, if it is the innermost.
func (s *Session) frameAt(f *Frame, c *machine.Core, place uint32, at *machine.Point) {
	if *f = (Frame{Core: c, session: s, place: place}); place == 0 {
		return
	}
	if f.point = s.pointIn(c, place); at != nil && at.Frame == f.point.Frame {
		f.point = at
	}
	f.layout, f.Func, f.Pos = f.point.Frame, f.point.Frame.Func, f.point.Site.Pos
}

// ownStack returns the frames of a core, innermost first.
func (s *Session) ownStack(c *machine.Core) (stack []*Frame) {
	// A core that has ended the program keeps its frames, and one that is about to
	// start again has none.
	at := s.stateOf(c).at
	for place := c.Debug().Frame; place != 0; place, at = word(c, place+machine.FrameParent), nil {
		f := new(Frame)
		s.frameAt(f, c, place, at)
		stack = append(stack, f)
	}
	return stack
}

// Stack returns the frames of a core, innermost first. Those of a running CPE are
// followed by its MPE's.
func (s *Session) Stack(c *machine.Core) []*Frame {
	stack := s.ownStack(c)
	if len(stack) > 0 && !c.IsMPE() {
		stack = append(stack, s.ownStack(c.Cores[machine.MPE])...)
	}
	return stack
}

// Top returns the innermost frame of a core. If it has none, the frame has no
// Func, and stands at the start of the main program.
func (s *Session) Top(c *machine.Core) *Frame {
	f := new(Frame)
	if s.frameAt(f, c, c.Debug().Frame, s.stateOf(c).at); f.Func == nil {
		f.Pos = s.main().Pos
	}
	return f
}

func (s *Session) main() *ir.Func { return s.Job.Image.Funcs[s.Job.Image.Main] }

// Language returns the language of the frame's expressions.
func (f *Frame) Language() ir.Language { return cmp.Or(f.Func, f.session.main()).Language }

// IsRegion reports whether the frame is that of an OpenACC region on a CPE.
func (f *Frame) IsRegion() bool { return isKernel(f.layout) }

// Is reports whether two frames are at the same depth of the same core and function.
func (f *Frame) Is(other *Frame) bool {
	return other != nil && f.Core == other.Core && f.place == other.place && f.Func == other.Func
}

// Code returns the IR of the frame's function, and the statement that it is at,
// which is nil at the end of a loop's turn or of the function.
func (f *Frame) Code() (*ir.Func, ir.Stmt) {
	if f.point.Index < 0 {
		return f.layout.Code, nil
	}
	return f.layout.Code, statementsOf(f.layout)[f.point.Index]
}

// Names returns the names that expressions can use in the frame.
func (f *Frame) Names() []string { return f.session.symbols.namesIn(f.layout) }

// Locals returns the names of the arguments of the frame, and of its other
// variables that are in scope. Globals count in Fortran, where a routine names them.
func (f *Frame) Locals() (arguments, others []string) {
	if f.layout == nil {
		return nil, nil
	}
	for _, v := range f.layout.Vars {
		switch {
		case !isShown(v) || v.Role == ir.Constant || !f.inScope(v) || slices.Contains(arguments, v.Name) || slices.Contains(others, v.Name):
		case v.Role == ir.Argument && !f.IsRegion():
			arguments = append(arguments, v.Name)
		case v.Role != ir.Shared || f.IsRegion() || f.Language() == ir.Fortran || v.Pos.File == f.Pos.File && v.Pos.Line >= f.Func.Pos.Line:
			others = append(others, v.Name)
		}
	}
	return arguments, others
}

func (f *Frame) inScope(v *ir.Var) bool {
	return v.EndLine == 0 || v.Pos.File != f.Pos.File || v.Pos.Line <= f.Pos.Line && f.Pos.Line <= v.EndLine
}

// A Result is the value of an expression.
type Result struct {
	Value expr.Value
	// Copied says that the expression uses an array of which a clause has put a
	// piece in LDM. Value is then from the piece, and Original from main memory.
	Copied   bool
	Original expr.Value
	// Outside says that it lies outside the piece, so that Value is Original.
	Outside bool
}

// Evaluate returns the value of an expression in the frame's language.
func (f *Frame) Evaluate(text string) (Result, error) {
	e, err := expr.Parse(text, f.Language())
	if err != nil {
		return Result{}, err
	}
	scope := *f
	value, err := e.Evaluate(&scope)
	if !scope.usedPiece {
		return Result{Value: value}, err
	}
	scope.original = true
	original, originalErr := e.Evaluate(&scope)
	switch {
	case originalErr != nil:
		return Result{Value: value}, err
	case err != nil:
		return Result{original, true, original, true}, nil
	case e.IsName():
		if part, err := original.Within(value.Dims); err == nil {
			original = part
		}
	}
	return Result{value, true, original, false}, nil
}

// Store puts the value of an expression in a place. The run goes on from here as
// a new one.
func (f *Frame) Store(place expr.Value, text string) error {
	s := f.session
	if s.state.over {
		return ErrOver
	} else if !s.Started() {
		return ErrNotStarted
	}
	from, err := f.Evaluate(text)
	if err != nil {
		return err
	}
	store, err := place.Assignment(from.Value)
	if err != nil {
		return fmt.Errorf("cannot assign that: %w", err)
	}
	s.record(intervention{apply: store, assigned: slices.Clone(s.state.ranks)})
	s.world.forgetAfter(s.state.ranks)
	s.last.conflict, s.last.fault = nil, nil
	return nil
}

// Machine implements expr.Scope.
func (f *Frame) Machine() *machine.Core { return f.Core }

// Type implements expr.Scope.
func (f *Frame) Type(name string) *ir.Type {
	seen := map[*ir.Type]bool{nil: true}
	var find func(t *ir.Type) *ir.Type
	find = func(t *ir.Type) *ir.Type {
		if seen[t] {
			return nil
		}
		if seen[t] = true; t.Name == name {
			return t
		}
		found := find(t.Elem)
		for _, field := range t.Fields {
			found = cmp.Or(found, find(field.Type))
		}
		return found
	}
	vars := slices.Clone(f.session.symbols.globals)
	for _, layout := range f.session.symbols.layouts {
		vars = append(vars, layout.Vars...)
	}
	for _, v := range vars {
		if t := find(v.Type); t != nil {
			return t
		}
	}
	return nil
}

// Lookup implements expr.Scope. A region also sees the variables of the routine
// around it.
func (f *Frame) Lookup(name string) (expr.Value, error) {
	c, t := f.Core, f.session.symbols
	if i := slices.Index(pseudoVariables, name); i >= 0 {
		if c.IsMPE() && name != "$rank" {
			return expr.Integer(-1), nil
		}
		return expr.Integer(int64([]int{c.ID, c.ID / machine.Side, c.ID % machine.Side, c.Rank}[i])), nil
	}
	if f.layout != nil {
		if v := f.choose(t.named(f.layout, f.Language(), name)); v != nil {
			f.usedPiece = f.usedPiece || isPiece(v)
			return f.valueOf(v)
		}
	}
	if f.IsRegion() {
		if host := f.session.Top(c.Cores[machine.MPE]); host.choose(t.named(host.layout, f.Language(), name)) != nil {
			return host.Lookup(name)
		}
	}
	if v := f.choose(t.named(nil, f.Language(), name)); v != nil {
		return f.valueOf(v)
	}
	switch {
	case f.Func == nil && !f.session.Started():
		return expr.Value{}, fmt.Errorf("there is no global variable %s, and the program has not started", name)
	case f.Func == nil:
		return expr.Value{}, fmt.Errorf("there is no global variable %s, and %s is in no function", name, f.session.Name(c))
	case len(t.named(f.layout, f.Language(), name)) > 0:
		return expr.Value{}, fmt.Errorf("%s is not in scope at line %d", name, f.Pos.Line)
	}
	return expr.Value{}, unknownName(name, f.Func.Display, f.Language(), f.Names())
}

// choose returns the one of several variables of a name that the code at hand uses.
func (f *Frame) choose(vars []*ir.Var) (best *ir.Var) {
	bestRank := 0
	for _, v := range vars {
		rank := 2
		switch {
		case !f.inScope(v), isPiece(v) && (f.original || !f.isHeld(v)):
			continue
		case isPiece(v):
			rank = 6
		case v.Type.Kind == ir.Descriptor:
			rank = 1
		case v.Storage == ir.Auto:
			rank = 5
		case v.Storage == ir.Based:
			rank = 4
		case v.Pos.File == f.Pos.File:
			rank = 3
		}
		if rank > bestRank || rank == bestRank && (isPiece(v) || v.EndLine != 0 && v.Pos.Line > best.Pos.Line) {
			best, bestRank = v, rank
		}
	}
	return best
}

// isHeld reports whether a piece has its buffer now.
func (f *Frame) isHeld(piece *ir.Var) bool {
	address, err := f.compute(piece.Addr)
	return err == nil && f.Core.Room(machine.Pointer(address)) > 0
}

var errUnused = errors.New("the program does not use it, so it has no storage")

// placeOf returns a variable as one element at its start.
func (f *Frame) placeOf(v *ir.Var) (expr.Value, error) {
	c := f.Core
	switch v.Storage {
	case ir.Static:
		static, placed := f.session.symbols.statics[v.Global]
		switch {
		case !placed:
			return expr.Value{}, errUnused
		case !c.IsMPE():
			return expr.InMemory(c, static.Start.Add(v.Offset), v.Type), nil
		case static.ForMPE.IsLocal():
			return expr.Value{}, errors.New("each CPE has its own, in LDM: choose one with `cpe N`, or use `print all`")
		}
		return expr.InMemory(c, static.ForMPE.Add(v.Offset), v.Type), nil
	case ir.Based:
		address, err := f.compute(v.Addr)
		return expr.InMemory(c, machine.Pointer(address), v.Type), err
	}
	if f.layout != nil {
		if offset, isHomed := f.layout.Homes[v]; isHomed {
			return expr.InFrame(c, f.place+offset, v.Type), nil
		}
		if offset, hasSlot := f.layout.Slots[v]; hasSlot {
			return expr.InMemory(c, machine.Pointer(binary.LittleEndian.Uint64(c.Memory[f.place+offset:])), v.Type), nil
		}
	}
	return expr.Value{}, errUnused
}

func (f *Frame) valueOf(v *ir.Var) (expr.Value, error) {
	value, err := f.placeOf(v)
	number := func(e ir.Expr) (n int64) {
		if err == nil {
			n, err = f.compute(e)
		}
		return n
	}
	if v.Length != nil {
		sized := *v.Type
		sized.Size, value.Type = max(number(v.Length), 0), &sized
	}
	for _, d := range v.Dims {
		bound := ir.Bound{Lower: number(d.Lower), Extent: expr.Unknown, Stride: number(d.Stride)}
		if d.Extent != nil {
			bound.Extent = max(number(d.Extent), 0)
		}
		value.Dims = append(value.Dims, bound)
	}
	if err != nil {
		return value, fmt.Errorf("cannot show %s: %w", v.Name, err)
	}
	if v.Optional {
		value.IfNull = expr.Absent
	}
	return value.Opened()
}

// compute evaluates an integer or pointer expression of the IR: an address or a bound.
func (f *Frame) compute(e ir.Expr) (n int64, err error) {
	operand := func(e ir.Expr) (n int64) {
		if err == nil {
			n, err = f.compute(e)
		}
		return n
	}
	switch e := e.(type) {
	case *ir.Const:
		return int64(e.Bits), nil
	case *ir.Convert:
		n = operand(e.X)
	case *ir.Bitcast:
		n = operand(e.X)
	case *ir.Cond:
		if operand(e.If) != 0 {
			return operand(e.Then), err
		}
		n = operand(e.Else)
	case *ir.Binary:
		folded, isConst := ir.IntValue(ir.Bin(e.Op, ir.Int64(operand(e.X)), ir.Int64(operand(e.Y))))
		if n = folded; !isConst && err == nil {
			err = errors.New("its bounds cannot be worked out yet")
		}
	case *ir.Addr:
		place, err := f.placeOfRef(e.Ref, ir.Void)
		start, _, _, _ := place.Span()
		return int64(start), err
	case *ir.Load:
		place, err := f.placeOfRef(e.Ref, e.Ref.Scalar)
		if err != nil {
			return 0, err
		}
		return place.Int()
	default:
		err = errors.New("its address or bounds are too involved to work out")
	}
	return n, err
}

func (f *Frame) placeOfRef(r *ir.Ref, scalar ir.Scalar) (place expr.Value, err error) {
	if r.Var != nil {
		place, err = f.placeOf(r.Var)
	} else {
		var address int64
		address, err = f.compute(r.Ptr)
		place = expr.InMemory(f.Core, machine.Pointer(address), nil)
	}
	offset := r.Offset
	for _, x := range r.Index {
		if err == nil {
			var bytes int64
			bytes, err = f.compute(&ir.Binary{Op: ir.Mul, X: &ir.Binary{Op: ir.Sub, X: x.Sub, Y: x.Lower}, Y: x.Stride})
			offset += bytes
		}
	}
	return place.Part(offset, ir.TypeOf(scalar)), err
}
