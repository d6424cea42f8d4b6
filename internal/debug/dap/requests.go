package dap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"swsim/cpe"
	"swsim/internal/debug"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
)

var errUnsupported = errors.New("swsim does not support this request")

func capabilities() dap.Capabilities {
	c := dap.Capabilities{
		SupportsConfigurationDoneRequest: true, SupportsFunctionBreakpoints: true, SupportsConditionalBreakpoints: true,
		SupportsStepBack: true, SupportsSetVariable: true, SupportsSetExpression: true, SupportsDataBreakpoints: true,
		SupportsEvaluateForHovers: true, SupportsRestartRequest: true, SupportsTerminateRequest: true, SupportsSteppingGranularity: true,
	}
	for _, event := range slices.Sorted(maps.Keys(debug.Events)) {
		c.ExceptionBreakpointFilters = append(c.ExceptionBreakpointFilters, dap.ExceptionBreakpointsFilter{Filter: event, Label: "Each " + event})
	}
	c.ExceptionBreakpointFilters = append(c.ExceptionBreakpointFilters, dap.ExceptionBreakpointsFilter{Filter: debug.AnyWarning, Label: "Each new warning"})
	return c
}

// handle answers a request, unless it returns an error.
func (s *server) handle(request dap.RequestMessage) error {
	switch r := request.(type) {
	case *dap.InitializeRequest:
		s.respond(r, &dap.InitializeResponse{Body: capabilities()})
	case *dap.LaunchRequest:
		return s.launch(r)
	case *dap.DisconnectRequest:
		s.done = true
		s.respond(r, &dap.DisconnectResponse{})
	case *dap.TerminateRequest:
		s.resuming = false
		s.respond(r, &dap.TerminateResponse{})
		s.emit("terminated", &dap.TerminatedEvent{})
	default:
		if s.session == nil {
			return errors.New("no program has been launched")
		}
		return s.handleSession(request)
	}
	return nil
}

func (s *server) handleSession(request dap.RequestMessage) error {
	session := s.session
	step := func(thread int, motion debug.Motion, granularity dap.SteppingGranularity, response dap.ResponseMessage) error {
		if granularity == "instruction" {
			motion = debug.Instruction
		}
		return s.move(request, thread, response, func(ctx context.Context) (debug.Stop, error) {
			if _, back := request.(*dap.StepBackRequest); back {
				return session.ReverseStep(ctx, motion)
			}
			return session.Step(ctx, motion, 0)
		})
	}
	switch r := request.(type) {
	case *dap.ConfigurationDoneRequest:
		s.respond(r, &dap.ConfigurationDoneResponse{})
		s.start()
	case *dap.RestartRequest:
		return s.restart(r)
	case *dap.ContinueRequest:
		s.respond(r, &dap.ContinueResponse{Body: dap.ContinueResponseBody{AllThreadsContinued: true}})
		s.resume()
	case *dap.PauseRequest:
		s.respond(r, &dap.PauseResponse{})
		s.announcePause()
	case *dap.NextRequest:
		return step(r.Arguments.ThreadId, debug.Over, r.Arguments.Granularity, &dap.NextResponse{})
	case *dap.StepInRequest:
		return step(r.Arguments.ThreadId, debug.Line, r.Arguments.Granularity, &dap.StepInResponse{})
	case *dap.StepOutRequest:
		return step(r.Arguments.ThreadId, debug.Out, "", &dap.StepOutResponse{})
	case *dap.StepBackRequest:
		return step(r.Arguments.ThreadId, debug.Over, r.Arguments.Granularity, &dap.StepBackResponse{})
	case *dap.ReverseContinueRequest:
		return s.move(r, r.Arguments.ThreadId, &dap.ReverseContinueResponse{}, session.ReverseContinue)
	case *dap.SetBreakpointsRequest:
		s.setBreakpoints(r)
	case *dap.SetFunctionBreakpointsRequest:
		response := &dap.SetFunctionBreakpointsResponse{}
		response.Body.Breakpoints = replace(s, r.Command, r.Arguments.Breakpoints, func(b dap.FunctionBreakpoint) (*debug.Breakpoint, error) {
			return s.session.Break(b.Name, everywhere(b.Condition))
		})
		s.respond(r, response)
	case *dap.SetExceptionBreakpointsRequest:
		response := &dap.SetExceptionBreakpointsResponse{}
		response.Body.Breakpoints = replace(s, r.Command, r.Arguments.Filters, func(event string) (*debug.Breakpoint, error) {
			return s.session.Catch(event, everywhere(""))
		})
		s.respond(r, response)
	default:
		return s.handleData(request)
	}
	return nil
}

// announcePause tells the editor if the request that was just answered has stopped a run.
func (s *server) announcePause() {
	if s.resuming || s.pausing {
		s.resuming = false
		s.pausing = false
		s.emit("stopped", &dap.StoppedEvent{Body: dap.StoppedEventBody{Reason: "pause", ThreadId: threadOf(s.session.Focus()), AllThreadsStopped: true}})
	}
}

func (s *server) showFindings(findings []*diag.Finding) {
	_ = report.New(&diag.List{Findings: findings}, nil).WriteFindings(output{s, "console"}, false) // s.failure has it
}

func (s *server) start() {
	if !s.launched.StopOnEntry || s.launched.NoDebug {
		s.resume()
		return
	}
	ctx, cancel := s.runContext(false)
	defer cancel()
	stop, err := s.session.Start(ctx)
	if stop.Reason == debug.Stepped {
		stop.Reason = debug.Beginning
	}
	s.stopped(stop, err)
}

func (s *server) resume() {
	if s.resuming = false; s.session.Over() {
		s.exited(s.session.Status())
		return
	}
	ctx, cancel := s.runContext(true)
	defer cancel()
	stop, err := s.session.Continue(ctx)
	if s.resuming = err == nil && stop.Reason == debug.Interrupted && context.Cause(ctx) == errRetune; s.resuming {
		s.showFindings(stop.Others)
		return
	}
	if s.launched.NoDebug && err == nil && stop.Reason != debug.Interrupted {
		s.pass(stop)
		return
	}
	s.stopped(stop, err)
}

// pass shows the findings of a stop in a run without debugging, which then goes on or ends as `swsim run` does.
func (s *server) pass(stop debug.Stop) {
	s.showFindings(stop.Others)
	if stop.Finding != nil {
		s.showFindings([]*diag.Finding{stop.Finding})
	}
	s.resuming = !s.session.Over()
	if !s.resuming {
		s.exited(cmp.Or(report.New(s.session.AllFindings(), nil).Status(), s.session.Status()))
	}
}

// move answers a request, and then runs the program with the focus on a thread.
func (s *server) move(request dap.RequestMessage, thread int, response dap.ResponseMessage, run func(context.Context) (debug.Stop, error)) error {
	c, err := s.coreOf(thread)
	if err != nil {
		return err
	}
	s.session.SetFocus(c)
	s.respond(request, response)
	ctx, cancel := s.runContext(false)
	defer cancel()
	s.resuming = false
	s.stopped(run(ctx))
	return nil
}

func (s *server) exited(status int) {
	s.emit("exited", &dap.ExitedEvent{Body: dap.ExitedEventBody{ExitCode: status}})
	s.emit("terminated", &dap.TerminatedEvent{})
}

// stopped tells of the end of a run. After an error the program is where it was.
func (s *server) stopped(stop debug.Stop, err error) {
	s.handles, s.pausing = nil, false
	s.showFindings(stop.Others)
	if err = cmp.Or(err, stop.Problem); err != nil {
		fmt.Fprintln(output{s, "console"}, err)
	}
	body := dap.StoppedEventBody{Reason: "step", ThreadId: threadOf(cmp.Or(stop.Core, s.session.Focus())), AllThreadsStopped: true}
	switch stop.Reason {
	case debug.Exited:
		s.exited(s.session.Status())
		return
	case debug.Interrupted:
		s.pausing = true // the event follows the answer to the request that interrupted
		return
	case debug.Beginning:
		body.Reason = "entry"
	case debug.Horizon:
		body.Reason, body.Description = "entry", debug.HorizonText
		fmt.Fprintln(output{s, "console"}, debug.HorizonText)
	case debug.Faulted:
		body.Reason, body.Description = "exception", "The program cannot go on"
	case debug.Found:
		s.showFindings([]*diag.Finding{stop.Finding})
		body.Reason, body.Description, body.Text = "exception", string(stop.Finding.Code), stop.Finding.Message
	case debug.Hit:
		body.Reason, body.HitBreakpointIds = "breakpoint", s.editorIDs(stop.Breakpoint)
		if e := stop.Event; e != nil {
			body.Reason, body.Text = "data breakpoint", strings.TrimSuffix(fmt.Sprintf("%s: %s -> %s", e.Element, e.Old, e.New), " -> ")
			fmt.Fprintln(output{s, "console"}, body.Text)
		}
	}
	s.emit("stopped", &dap.StoppedEvent{Body: body})
}

// threadOf numbers the threads: the MPE of rank 0 is 1, and its CPE n is 2+n. Any further cores
// of the rank follow, and the next rank starts at the next hundred.
func threadOf(c *cpe.Core) int {
	perRank := (len(c.Process.Cores)/100 + 1) * 100
	number := c.Number
	if number <= cpe.MPE {
		number = (number + 1) % (cpe.CPEs + 1)
	}
	return c.Process.Rank*perRank + number + 1
}

func (s *server) coreOf(thread int) (*cpe.Core, error) {
	for _, p := range s.session.Job.Ranks {
		if i := slices.IndexFunc(p.Cores, func(c *cpe.Core) bool { return threadOf(c) == thread }); i >= 0 {
			return p.Cores[i], nil
		}
	}
	return nil, fmt.Errorf("there is no thread %d", thread)
}
