package dap

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"swsim/cpe"
	"swsim/internal/debug"
	"swsim/internal/debug/expr"
	"swsim/internal/diag/source"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
)

const (
	// defaultChildren is how many elements an editor gets if it names no number, and
	// maxChildren if it does. A last entry then stands for the rest.
	defaultChildren = 1000
	maxChildren     = 100000
	// commandPrefix starts a line of the debug console that is for the REPL.
	commandPrefix = "-exec "
)

// A handle is a frame, a scope or a value that the editor can name until the
// program next moves. Its number is its index plus one.
type handle struct {
	frame *debug.Frame
	names []string   // of a scope
	value expr.Value // otherwise, unless it is the frame itself
	first int64      // the element of value that it starts at
}

func (s *server) newHandle(h handle) int {
	s.handles = append(s.handles, h)
	return len(s.handles)
}

func (s *server) handleOf(number int) (handle, error) {
	if number < 1 || number > len(s.handles) {
		return handle{}, errors.New("the program has moved on since that was shown")
	}
	return s.handles[number-1], nil
}

// frameOf returns a frame by its handle, or for 0 the innermost one in focus.
func (s *server) frameOf(number int) (*debug.Frame, error) {
	if number == 0 {
		return s.session.Top(s.session.Focus()), nil
	}
	h, err := s.handleOf(number)
	return h.frame, err
}

func (s *server) handleData(request dap.RequestMessage) error {
	switch r := request.(type) {
	case *dap.ThreadsRequest:
		s.respond(r, &dap.ThreadsResponse{Body: dap.ThreadsResponseBody{Threads: s.threads()}})
		return nil
	case *dap.StackTraceRequest:
		return s.stackTrace(r)
	case *dap.SourceRequest:
		files, i := s.session.Files(), r.Arguments.SourceReference-1
		if i < 0 || i >= len(files) {
			return errors.New("the program has no such source")
		}
		s.respond(r, &dap.SourceResponse{Body: dap.SourceResponseBody{Content: string(files[i].Text)}})
		return nil
	case *dap.ScopesRequest:
		return s.scopes(r)
	case *dap.VariablesRequest:
		return s.variables(r)
	case *dap.EvaluateRequest:
		return s.evaluate(r)
	case *dap.SetVariableRequest:
		f, value, err := s.child(r.Arguments.VariablesReference, r.Arguments.Name)
		if err == nil {
			err = f.Store(value, r.Arguments.Value)
		}
		if err == nil {
			s.respond(r, &dap.SetVariableResponse{Body: dap.SetVariableResponseBody{Value: value.Format(f.Language(), 0)}})
		}
		return err
	case *dap.SetExpressionRequest:
		return s.setExpression(r)
	case *dap.DataBreakpointInfoRequest:
		s.dataBreakpointInfo(r)
		return nil
	case *dap.SetDataBreakpointsRequest:
		response := &dap.SetDataBreakpointsResponse{}
		response.Body.Breakpoints = replace(s, r.Command, r.Arguments.Breakpoints, s.setDataBreakpoint)
		s.respond(r, response)
		return nil
	}
	return errUnsupported
}

// threads returns each MPE, and the CPEs that are running.
func (s *server) threads() (threads []dap.Thread) {
	for _, m := range s.session.Job.Ranks {
		for _, c := range slices.Concat(m.Cores[cpe.MPE:], m.Cores[:cpe.CPEs]) {
			if c == m.Main() || debug.IsLive(c) || c == s.session.Focus() {
				threads = append(threads, dap.Thread{Id: threadOf(c), Name: strings.TrimPrefix(s.session.Name(c), "the ")})
			}
		}
	}
	return threads
}

// sourceOf names a file on disk, or else offers the text that the program carries.
func (s *server) sourceOf(file *source.File) *dap.Source {
	if file == nil {
		return nil
	}
	result := &dap.Source{Name: filepath.Base(file.Name)}
	if path, err := ospath.Portable(file.Name); err == nil {
		if _, err := os.Stat(path); err == nil {
			result.Path = s.editorPath(path)
			return result
		}
	}
	result.SourceReference = slices.Index(s.session.Files(), file) + 1
	return result
}

func (s *server) stackTrace(r *dap.StackTraceRequest) error {
	c, err := s.coreOf(r.Arguments.ThreadId)
	if err != nil {
		return err
	}
	stack := s.session.Stack(c)
	body := dap.StackTraceResponseBody{StackFrames: []dap.StackFrame{}, TotalFrames: len(stack)}
	stack = stack[min(max(r.Arguments.StartFrame, 0), len(stack)):]
	if levels := r.Arguments.Levels; levels > 0 {
		stack = stack[:min(levels, len(stack))]
	}
	for _, f := range stack {
		name := f.Func.Display
		if f.IsRegion() {
			name += " (region)"
		} else if f.Core != c {
			name += " (MPE)"
		}
		body.StackFrames = append(body.StackFrames, dap.StackFrame{
			Id: s.newHandle(handle{frame: f}), Name: name, Source: s.sourceOf(f.Pos.File), Line: int(f.Pos.Line) + s.lineShift, Column: 1 + s.columnShift})
	}
	s.respond(r, &dap.StackTraceResponse{Body: body})
	return nil
}

func (s *server) scopes(r *dap.ScopesRequest) error {
	f, err := s.frameOf(r.Arguments.FrameId)
	if err != nil {
		return err
	}
	arguments, others := f.Locals()
	locals := append(append([]string{}, arguments...), others...)
	globals := slices.DeleteFunc(f.Names(), func(name string) bool { return slices.Contains(locals, name) || strings.ContainsAny(name[:1], "_$") })
	s.respond(r, &dap.ScopesResponse{Body: dap.ScopesResponseBody{Scopes: []dap.Scope{
		{Name: "Locals", PresentationHint: "locals", VariablesReference: s.newHandle(handle{frame: f, names: locals})},
		{Name: "Globals", Expensive: true, VariablesReference: s.newHandle(handle{frame: f, names: globals})},
	}}})
	return nil
}

const originalSuffix = " (main memory)"

// children returns the variables of a scope, or the parts of a value from first on.
func (h handle) children(first, limit int64) (children []expr.Child) {
	if h.value.Type != nil {
		_, children = h.value.Children(h.frame.Language(), first, limit)
	}
	for _, name := range h.names {
		if result, err := h.frame.Evaluate(name); err == nil {
			if children = append(children, expr.Child{Name: name, Value: result.Value}); result.Copied {
				children = append(children, expr.Child{Name: name + originalSuffix, Value: result.Original})
			}
		}
	}
	return children
}

// child returns a variable by the name that it has in a handle.
func (s *server) child(number int, name string) (*debug.Frame, expr.Value, error) {
	h, err := s.handleOf(number)
	if err != nil {
		return nil, expr.Value{}, err
	}
	var first int64
	if dims := h.value.Dims; len(dims) > 0 {
		outermost := dims[0]
		if h.frame.Language() == ir.Fortran {
			outermost = dims[len(dims)-1]
		}
		sub, _ := strconv.ParseInt(strings.Trim(name, "(:,)[]"), 10, 64) // if it is none, no child has the name
		first = sub - outermost.Lower
	}
	for _, child := range h.children(first, 1) {
		if child.Name == name {
			return h.frame, child.Value, nil
		}
	}
	return nil, expr.Value{}, fmt.Errorf("there is no variable %s there", name)
}

func (s *server) describe(f *debug.Frame, name string, value expr.Value) dap.Variable {
	v := dap.Variable{Name: name, Value: value.Format(f.Language(), 0), Type: value.Type.Name}
	if count, _ := value.Children(f.Language(), 0, 0); count > 0 {
		if v.VariablesReference = s.newHandle(handle{frame: f, value: value}); len(value.Dims) > 0 {
			v.Type, v.IndexedVariables = v.Type+value.Bounds(f.Language()), int(count)
		}
	}
	return v
}

func (s *server) variables(r *dap.VariablesRequest) error {
	h, err := s.handleOf(r.Arguments.VariablesReference)
	if err != nil {
		return err
	}
	variables := []dap.Variable{}
	if r.Arguments.Filter != "named" || len(h.value.Dims) == 0 {
		h.first += int64(max(r.Arguments.Start, 0))
		wanted := max(r.Arguments.Count, 0)
		limit := min(cmp.Or(wanted, defaultChildren), maxChildren)
		for _, child := range h.children(h.first, int64(limit)) {
			variables = append(variables, s.describe(h.frame, child.Name, child.Value))
		}
		if limit != wanted && h.value.Type != nil {
			h.first += int64(len(variables))
			variables = append(variables, s.remainder(h)...)
		}
	}
	s.respond(r, &dap.VariablesResponse{Body: dap.VariablesResponseBody{Variables: variables}})
	return nil
}

// remainder returns an entry that opens to the elements from h.first on, if there are any.
func (s *server) remainder(h handle) []dap.Variable {
	count, _ := h.value.Children(h.frame.Language(), 0, 0)
	if h.first >= count {
		return nil
	}
	return []dap.Variable{{Name: "...", Value: fmt.Sprintf("%d more", count-h.first), VariablesReference: s.newHandle(h)}}
}

func (s *server) evaluate(r *dap.EvaluateRequest) error {
	f, err := s.frameOf(r.Arguments.FrameId)
	if err != nil {
		return err
	}
	if line, isCommand := strings.CutPrefix(r.Arguments.Expression, commandPrefix); isCommand {
		return s.execute(r, f, line)
	}
	result, err := f.Evaluate(r.Arguments.Expression)
	if err != nil {
		return err
	}
	v := s.describe(f, "", result.Value)
	if result.Copied && !result.Outside {
		v.Value += " in LDM, " + result.Original.Format(f.Language(), 0) + " in main memory"
	}
	s.respond(r, &dap.EvaluateResponse{Body: dap.EvaluateResponseBody{
		Result: v.Value, Type: v.Type, VariablesReference: v.VariablesReference, IndexedVariables: v.IndexedVariables}})
	return nil
}

// execute runs a command of the REPL, and tells the editor if that moves the program.
func (s *server) execute(r *dap.EvaluateRequest, f *debug.Frame, line string) error {
	var text strings.Builder
	s.session.SetFocus(f.Core)
	s.console.Out, s.console.Err = &text, &text
	before := s.session.Moment()
	if err := s.console.Execute(line); err != nil {
		return err
	}
	s.respond(r, &dap.EvaluateResponse{Body: dap.EvaluateResponseBody{Result: strings.TrimRight(text.String(), "\n")}})
	if s.session.Moment() != before || s.session.Focus() != f.Core {
		s.stopped(debug.Stop{}, nil)
	}
	return nil
}

func (s *server) setExpression(r *dap.SetExpressionRequest) error {
	f, err := s.frameOf(r.Arguments.FrameId)
	if err != nil {
		return err
	}
	place, err := f.Evaluate(r.Arguments.Expression)
	if err == nil {
		err = f.Store(place.Value, r.Arguments.Value)
	}
	if err == nil {
		s.respond(r, &dap.SetExpressionResponse{Body: dap.SetExpressionResponseBody{Value: place.Value.Format(f.Language(), 0)}})
	}
	return err
}

// A watchable is a place that the editor has been offered a data breakpoint on.
type watchable struct {
	session  *debug.Session
	name     string
	language ir.Language
	value    expr.Value
}

func (s *server) dataBreakpointInfo(r *dap.DataBreakpointInfoRequest) {
	args, response := r.Arguments, &dap.DataBreakpointInfoResponse{}
	f, value, err := s.child(args.VariablesReference, args.Name)
	if args.VariablesReference == 0 {
		if f, err = s.frameOf(args.FrameId); err == nil {
			var result debug.Result
			result, err = f.Evaluate(args.Name)
			value = result.Value
		}
	}
	if err != nil {
		response.Body.Description = err.Error()
	} else {
		s.watchables = append(s.watchables, watchable{s.session, args.Name, f.Language(), value})
		response.Body = dap.DataBreakpointInfoResponseBody{DataId: strconv.Itoa(len(s.watchables) - 1), Description: args.Name,
			AccessTypes: []dap.DataBreakpointAccessType{"write", "read"}}
	}
	s.respond(r, response)
}

func (s *server) setDataBreakpoint(b dap.DataBreakpoint) (*debug.Breakpoint, error) {
	i, err := strconv.Atoi(b.DataId)
	if err != nil || i < 0 || i >= len(s.watchables) || s.watchables[i].session != s.session {
		return nil, errors.New("this data breakpoint is from another build of the program")
	}
	kind, w := debug.Watch, s.watchables[i]
	if b.AccessType == "read" {
		kind = debug.ReadWatch
	}
	return s.session.WatchValue(w.name, w.language, w.value, kind, everywhere(b.Condition))
}
