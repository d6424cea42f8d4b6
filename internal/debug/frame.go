package debug

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/debug/expr"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A Frame is one call of a function. It is valid until the program next moves.
type Frame struct {
	Core *cpe.Core
	Func *ir.Func // nil for a core that is in no function, which sees only globals
	Pos  source.Pos
	// IsNative marks a call of native code, whose variables are not known, and perhaps not its Pos either.
	IsNative bool

	session *Session
	layout  *exe.FrameLayout
	point   *exe.Point
	place   uint32
	// original makes a copied array stand for the one in main memory.
	original  bool
	usedPiece bool
}

// pseudoVariables say which core evaluates an expression.
var pseudoVariables = []string{"$cpe", "$row", "$col", "$rank", "$group"}

func word(c *cpe.Core, place uint32) uint32 {
	return binary.LittleEndian.Uint32(c.Memory.Bytes[place:])
}

// pointIn returns the last point of a frame that was not quiet, or else its entry.
func (s *Session) pointIn(c *cpe.Core, frame uint32) *exe.Point {
	return s.Job.Image.Sites[word(c, frame+exe.FrameSite)].Point
}

// frameAt describes the frame at a place, which may be 0. at is the point that
// its core has come to, if it is the innermost.
func (s *Session) frameAt(f *Frame, c *cpe.Core, place uint32, at *exe.Point) {
	if *f = (Frame{Core: c, session: s, place: place}); place == 0 {
		return
	}
	if f.point = s.pointIn(c, place); at != nil && at.Frame == f.point.Frame {
		f.point = at
	}
	f.layout, f.Func, f.Pos = f.point.Frame, f.point.Frame.Func, f.point.Site.Pos
}

// ownStack returns the frames of a core, innermost first.
func (s *Session) ownStack(c *cpe.Core) (stack []*Frame) {
	// A core that has ended the program keeps its frames, and one that is about to
	// start again has none.
	at := s.stateOf(c).at
	for place := c.Debug().Frame; place != 0; place, at = word(c, place+exe.FrameParent), nil {
		f := new(Frame)
		s.frameAt(f, c, place, at)
		stack = append(stack, f)
	}
	return stack
}

// Stack returns the frames of a core, innermost first. Those of a running CPE are
// followed by its MPE's.
func (s *Session) Stack(c *cpe.Core) []*Frame {
	if c.IsMPE() {
		return s.withNativeFrames(c, s.ownStack(c))
	}
	stack := s.ownStack(c)
	if len(stack) > 0 {
		stack = append(stack, s.Stack(c.Group.Cores[cpe.MPE])...)
	}
	return stack
}

// Top returns the innermost frame of a core. If it has none, the frame has no
// Func, and stands at the start of the main program.
func (s *Session) Top(c *cpe.Core) *Frame {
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

// Code returns the IR of the frame's function, and the number of the statement
// that it is at, in the order of ir.Walk. That is negative at the end of a loop's
// turn or of the function.
func (f *Frame) Code() (*ir.Func, int) { return f.layout.Code, f.point.Index }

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
	s.record(intervention{apply: store, assigned: slices.Clone(s.state.states)})
	s.world.forgetAfter(s.state.states)
	s.last.conflict, s.last.fault = nil, nil
	return nil
}
