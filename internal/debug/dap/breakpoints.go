package dap

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/google/go-dap"

	"swsim/internal/debug"
)

// An editorBreakpoint is one that the editor asked for. It outlives the session, and
// so has a number of its own.
type editorBreakpoint struct {
	id     int
	set    func() (*debug.Breakpoint, error)
	placed *debug.Breakpoint // nil if it could not be set
}

// place sets the breakpoint in the present session.
func (s *server) place(e *editorBreakpoint) dap.Breakpoint {
	if s.launched.NoDebug {
		e.placed = nil
		return dap.Breakpoint{Id: e.id, Message: "the program runs without debugging"}
	}
	var err error
	e.placed, err = e.set()
	if err != nil {
		return dap.Breakpoint{Id: e.id, Message: err.Error()}
	}
	placed := dap.Breakpoint{Id: e.id, Verified: true}
	if e.placed.Pos.IsValid() {
		placed.Line = int(e.placed.Pos.Line) + s.lineShift
	}
	return placed
}

func everywhere(condition string) debug.Filter {
	return debug.Filter{Cores: debug.AllCores, Condition: condition}
}

// replace sets breakpoints in place of those that the last request with a key set.
func replace[T any](s *server, key string, wanted []T, set func(T) (*debug.Breakpoint, error)) []dap.Breakpoint {
	for _, e := range s.breakpoints[key] {
		if e.placed != nil {
			_ = s.session.Delete(e.placed.ID) // the console may have deleted it already
		}
	}
	s.breakpoints[key] = nil
	results := []dap.Breakpoint{}
	for _, one := range wanted {
		s.lastBreakpoint++
		e := &editorBreakpoint{id: s.lastBreakpoint, set: func() (*debug.Breakpoint, error) { return set(one) }}
		s.breakpoints[key] = append(s.breakpoints[key], e)
		results = append(results, s.place(e))
	}
	return results
}

// editorIDs returns the number that the editor knows a breakpoint by, unless the console set it.
func (s *server) editorIDs(b *debug.Breakpoint) []int {
	for _, breakpoints := range s.breakpoints {
		for _, e := range breakpoints {
			if e.placed == b {
				return []int{e.id}
			}
		}
	}
	return nil
}

// moveBreakpoints sets the editor's breakpoints in a program that has been built again.
func (s *server) moveBreakpoints(old *debug.Session) {
	for _, b := range old.Breakpoints() {
		if s.editorIDs(b) == nil {
			fmt.Fprintf(output{s, "console"}, "The program has changed, so %s %d (%s) is deleted.\n", b.Kind, b.ID, b.What)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.breakpoints)) {
		for _, e := range s.breakpoints[key] {
			s.emit("breakpoint", &dap.BreakpointEvent{Body: dap.BreakpointEventBody{Reason: "changed", Breakpoint: s.place(e)}})
		}
	}
}

func (s *server) setBreakpoints(r *dap.SetBreakpointsRequest) {
	path, response := cmp.Or(ownPath(r.Arguments.Source.Path), r.Arguments.Source.Name), &dap.SetBreakpointsResponse{}
	response.Body.Breakpoints = replace(s, r.Command+" "+path, r.Arguments.Breakpoints, func(b dap.SourceBreakpoint) (*debug.Breakpoint, error) {
		return s.session.Break(fmt.Sprintf("%s:%d", path, b.Line-s.lineShift), everywhere(b.Condition))
	})
	s.respond(r, response)
}
