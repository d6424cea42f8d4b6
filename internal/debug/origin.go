package debug

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/debug/expr"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// A Link is one step on a value's way, from the statement that stored it in a place.
type Link struct {
	Place, Value string
	Core         *cpe.Core
	Pos          source.Pos
}

// A Source says why the search for an origin has ended.
type Source uint8

const (
	Computed    Source = iota // by the statement at hand, from its Operands
	Called                    // by a function that the statement at hand calls
	NeverStored               // the place has held the value from its start
	TooFar                    // there are more than maxLinks steps
)

// A Trace is the way of a value, from the present back to its origin.
type Trace struct {
	Links    []Link
	Source   Source
	Place    string   // that the search ended at
	Operands []string // of a value that is Computed, as "x = 1"
}

const maxLinks = 100

// A holder is a place, with the frame whose language names it.
type holder struct {
	text  string
	value expr.Value
	frame *Frame
}

// Origin goes back to the statement that made the value of an expression. It follows copies and
// transfers of any value, and the arithmetic that passes on a NaN, an infinity or an unset value.
// Of an array it follows the first element that is one of those.
func (s *Session) Origin(ctx context.Context, f *Frame, text string) (trace Trace, stop Stop, err error) {
	if !s.Started() {
		return trace, stop, ErrNotStarted
	}
	h, err := f.holderOf(text)
	if err != nil {
		return trace, stop, err
	}
	trace.Source = TooFar
	for stop = (Stop{Core: s.focus}); len(trace.Links) < maxLinks; {
		trace.Place = h.text
		bits, shown := h.value.Bits(), h.value.Format(h.frame.Language(), 0)
		isAbnormal := h.value.IsAbnormal()
		store, found, err := s.lastStore(ctx, h, shown)
		if err != nil {
			return trace, stop, err
		}
		if ctx.Err() != nil {
			stop.Reason = Interrupted
			break
		}
		at := s.callerOf(h)
		if found {
			stop.Core, at = store.Core, s.Top(store.Core)
			trace.Links = append(trace.Links, Link{h.text, shown, store.Core, at.Pos})
		}
		next, isFollowed := at.sourceOf(h, bits, isAbnormal, found)
		if isFollowed {
			h = next
			continue
		}
		trace.Source = NeverStored
		if found {
			trace.Source, trace.Operands = at.describeStatement()
		}
		break
	}
	if len(trace.Links) > 0 {
		s.undoAssignments()
		s.trail = nil
	}
	stop, err = s.settle(stop)
	return trace, stop, err
}

// holderOf returns the scalar that an expression names, or the first abnormal part of an array or a structure.
func (f *Frame) holderOf(text string) (holder, error) {
	result, err := f.Evaluate(text)
	if err != nil {
		return holder{}, err
	}
	value := result.Value
	if _, _, _, isPlace := value.Span(); !isPlace {
		return holder{}, fmt.Errorf("%s is not a place in memory: name a variable or an element", text)
	}
	if len(value.Dims) > 0 {
		name, part, found := value.FirstElement(text, f.Language(), expr.Value.IsAbnormal)
		if !found {
			return holder{}, fmt.Errorf("every element of %s is a finite number: name the one that is wrong", text)
		}
		return f.holderOrPart(name, part), nil
	}
	if value.Type.Scalar() == ir.Void && value.Type.Kind != ir.Complex {
		return holder{}, fmt.Errorf("%s is not a number: name one of its parts", text)
	}
	if result.Copied && bytes.Equal(value.Bits(), result.Original.Bits()) {
		value = result.Original
	}
	return holder{text, value, f}, nil
}

// holderOrPart is holderOf for an element, which its name leads to unless it is in a section.
func (f *Frame) holderOrPart(name string, part expr.Value) holder {
	if h, err := f.holderOf(name); err == nil {
		return h
	}
	return holder{name, part, f}
}

// lastStore goes back to just before the last change of a place, unless that has left another value.
func (s *Session) lastStore(ctx context.Context, h holder, shown string) (store Stop, found bool, err error) {
	b, err := s.newWatchpoint(h.text, h.frame.Language(), h.value, Watch, Filter{Cores: AllCores})
	if err != nil {
		return store, false, err
	}
	start := s.limit()
	store, found = s.search(ctx, pursuit{watches: []*watch{b.watch}}, start)
	found = found && store.Event.New == shown
	if found {
		start = store.moment
	}
	s.travel(start)
	return store, found, nil
}

// callerOf returns the frame that may have passed a variable its value, or nil.
func (s *Session) callerOf(h holder) *Frame {
	stack := s.Stack(h.frame.Core)
	i := slices.IndexFunc(stack, h.frame.Is)
	if i < 0 || i+1 == len(stack) || !h.value.IsInFrame() {
		return nil
	}
	return stack[i+1]
}

// statement returns the IR of the source statement that the frame is at.
func (f *Frame) statement() (code []ir.Stmt) {
	if f == nil || f.layout == nil {
		return nil
	}
	return slices.DeleteFunc(statementsOf(f.layout), func(s ir.Stmt) bool { return s.Position() != f.Pos })
}

// inputs returns the named places that the frame's statement reads or passes. Where a subscript
// is the compiler's own, as in an array statement, that is the whole array.
func (f *Frame) inputs() (texts []string) {
	for _, s := range f.statement() {
		_, isCall := s.(*ir.Call)
		for _, operand := range ir.Operands(s) {
			ir.Inspect(operand, func(e ir.Expr) bool {
				var r *ir.Ref
				if load, ok := e.(*ir.Load); ok {
					r = load.Ref
				} else if addr, ok := e.(*ir.Addr); ok && isCall {
					r = addr.Ref
				}
				if r != nil && r.Name() != "" && !slices.Contains(texts, f.spell(r)) {
					texts = append(texts, f.spell(r))
				}
				return r == nil
			})
		}
	}
	return texts
}

func (f *Frame) spell(r *ir.Ref) string {
	var subs []int64
	for _, x := range r.Unconfined().Index {
		sub, err := f.compute((&ir.Cloner{MapExpr: f.valueByName}).Expr(x.Sub))
		if err != nil {
			return r.Name()
		}
		subs = append(subs, sub)
	}
	return r.Spell(f.Language(), memory.FormatSubscripts(subs))
}

// valueByName returns the value of an integer load as a constant, or nil. The frame's
// code is a copy, so its variables are found by their names.
func (f *Frame) valueByName(e ir.Expr) ir.Expr {
	load, isLoad := e.(*ir.Load)
	if !isLoad || load.Ref.Name() == "" {
		return nil
	}
	result, err := f.Evaluate(f.spell(load.Ref))
	if err != nil {
		return nil
	}
	n, err := result.Value.Int()
	if err != nil {
		return nil
	}
	return ir.IntOf(e.Type(), n)
}

// sourceOf returns the input of the frame's statement that a value comes from: one with the same
// bits if the statement only moves it, or else an abnormal one if the value is abnormal too.
func (f *Frame) sourceOf(stored holder, bits []byte, isAbnormal, isStore bool) (source holder, found bool) {
	if f == nil {
		return source, false
	}
	isSame := func(v expr.Value) bool { return bytes.Equal(v.Bits(), bits) }
	tests := []func(expr.Value) bool{}
	if isAbnormal || !isStore || f.onlyMoves() {
		tests = append(tests, isSame)
	}
	if isAbnormal && isStore {
		tests = append(tests, expr.Value.IsAbnormal)
	}
	for _, test := range tests {
		for _, text := range f.inputs() {
			if source, found = f.find(text, stored, test); found {
				return source, true
			}
		}
	}
	return source, false
}

// find returns a part of an input that passes a test. The arguments of a library call stand for
// all that follows them, since it may be a transfer.
func (f *Frame) find(text string, stored holder, test func(expr.Value) bool) (holder, bool) {
	result, err := f.Evaluate(text)
	if err != nil {
		return holder{}, false
	}
	value := result.Value
	isOther := func(v expr.Value) bool { return test(v) && (!v.IsAt(stored.value) || !f.callsLibrary()) }
	if f.callsLibrary() {
		if name, part, found := value.Following(stored.value.Type).FirstElement("", f.Language(), isOther); found {
			address, _ := part.Address()
			return holder{cmp.Or(expr.Describe(part.Core, address, f.Language()), name), part, f}, true
		}
	}
	if len(value.Dims) > 0 {
		name, part, found := value.FirstElement(text, f.Language(), isOther)
		return f.holderOrPart(name, part), found
	}
	h, err := f.holderOf(text)
	return h, err == nil && isOther(h.value)
}

func (f *Frame) callsLibrary() bool {
	return slices.ContainsFunc(f.statement(), func(s ir.Stmt) bool {
		call, isCall := s.(*ir.Call)
		return isCall && f.session.Job.Image.Runtime[call.Func]
	})
}

// onlyMoves reports whether the frame's statement computes none of the values that it stores.
func (f *Frame) onlyMoves() bool {
	return !slices.ContainsFunc(f.statement(), func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			_, isLoad := s.Value.(*ir.Load)
			return !isLoad && (s.Dst.Name() != "" || s.Value.Type().IsFloat())
		case *ir.Call:
			return !f.session.Job.Image.Runtime[s.Func]
		}
		return false
	})
}

func (f *Frame) describeStatement() (source Source, operands []string) {
	for _, s := range f.statement() {
		if call, ok := s.(*ir.Call); ok && !f.session.Job.Image.Runtime[call.Func] {
			source = Called
		}
	}
	for _, text := range f.inputs() {
		if h, err := f.holderOf(text); err == nil && h.text == text {
			operands = append(operands, text+" = "+h.value.Format(f.Language(), 0))
		}
	}
	return source, operands
}
