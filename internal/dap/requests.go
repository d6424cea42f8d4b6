package dap

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"swsim/internal/debug"
	"swsim/internal/diag"
	"swsim/internal/machine"
	"swsim/internal/repl"
	"swsim/internal/report"
)

var errUnsupported = errors.New("swsim does not support this request")

// launchArguments are the attributes of a launch configuration.
type launchArguments struct {
	Program     string   `json:"program"`
	Files       []string `json:"files"`
	Flags       []string `json:"flags"`
	Args        []string `json:"args"`
	Cwd         string   `json:"cwd"`
	StopOnEntry bool     `json:"stopOnEntry"`
}

func capabilities() dap.Capabilities {
	c := dap.Capabilities{
		SupportsConfigurationDoneRequest: true, SupportsFunctionBreakpoints: true, SupportsConditionalBreakpoints: true,
		SupportsStepBack: true, SupportsSetVariable: true, SupportsSetExpression: true, SupportsDataBreakpoints: true,
		SupportsEvaluateForHovers: true, SupportsRestartRequest: true, SupportsTerminateRequest: true, SupportsSteppingGranularity: true,
	}
	for _, event := range slices.Sorted(maps.Keys(debug.Events)) {
		c.ExceptionBreakpointFilters = append(c.ExceptionBreakpointFilters, dap.ExceptionBreakpointsFilter{Filter: event, Label: "Each " + event})
	}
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
		session.Restart()
		s.respond(r, &dap.RestartResponse{})
		s.start()
	case *dap.ContinueRequest:
		s.respond(r, &dap.ContinueResponse{Body: dap.ContinueResponseBody{AllThreadsContinued: true}})
		s.resume()
	case *dap.PauseRequest:
		if s.respond(r, &dap.PauseResponse{}); s.resuming || s.pausing {
			s.resuming, s.pausing = false, false
			s.emit("stopped", &dap.StoppedEvent{Body: dap.StoppedEventBody{Reason: "pause", ThreadId: threadOf(session.Focus()), AllThreadsStopped: true}})
		}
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
			return session.Break(b.Name, everywhere(b.Condition))
		})
		s.respond(r, response)
	case *dap.SetExceptionBreakpointsRequest:
		response := &dap.SetExceptionBreakpointsResponse{}
		response.Body.Breakpoints = replace(s, r.Command, r.Arguments.Filters, func(event string) (*debug.Breakpoint, error) {
			return session.Catch(event, everywhere(""))
		})
		s.respond(r, response)
	default:
		return s.handleData(request)
	}
	return nil
}

func (s *server) launch(r *dap.LaunchRequest) error {
	var args launchArguments
	if s.session != nil {
		return errors.New("a program has been launched already")
	} else if err := json.Unmarshal(r.Arguments, &args); err != nil {
		return fmt.Errorf("the launch configuration: %w", err)
	}
	if args.Program != "" {
		args.Files = slices.Insert(args.Files, 0, args.Program)
	}
	if len(args.Files) == 0 {
		return errors.New(`the launch configuration must name a "program", or a list of "files"`)
	}
	if args.Cwd != "" {
		if err := os.Chdir(args.Cwd); err != nil {
			return err
		}
	}
	var findings diag.List
	session, err := s.open(slices.Concat(args.Flags, args.Files, []string{"--"}, args.Args), output{s, "stdout"}, output{s, "stderr"}, &findings)
	if err != nil {
		return err
	}
	if s.showFindings(findings.Findings); session == nil {
		return errors.New("the program could not be built: see the debug console")
	}
	s.session, s.stopOnEntry = session, args.StopOnEntry
	s.console = &repl.REPL{Session: session, Interruptible: func() (context.Context, context.CancelFunc) { return s.runContext(false) }}
	s.respond(r, &dap.LaunchResponse{})
	s.emit("initialized", &dap.InitializedEvent{})
	return nil
}

func (s *server) showFindings(findings []*diag.Finding) {
	_ = report.New(&diag.List{Findings: findings}, nil).WriteFindings(output{s, "console"}, false) // s.failure has it
}

func (s *server) start() {
	if !s.stopOnEntry {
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
	s.stopped(stop, err)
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
	case debug.Faulted:
		body.Reason, body.Description = "exception", "The program cannot go on"
	case debug.Found:
		s.showFindings([]*diag.Finding{stop.Finding})
		body.Reason, body.Description, body.Text = "exception", string(stop.Finding.Code), stop.Finding.Message
	case debug.Hit:
		body.Reason, body.HitBreakpointIds = "breakpoint", []int{stop.Breakpoint.ID}
		if e := stop.Event; e != nil {
			body.Reason, body.Text = "data breakpoint", strings.TrimSuffix(fmt.Sprintf("%s: %s -> %s", e.Element, e.Old, e.New), " -> ")
			fmt.Fprintln(output{s, "console"}, body.Text)
		}
	}
	s.emit("stopped", &dap.StoppedEvent{Body: body})
}

// threadsPerRank numbers the threads: the MPE of rank 0 is 1, and its CPE n is 2+n.
const threadsPerRank = 100

func threadOf(c *machine.Core) int { return c.Rank*threadsPerRank + (c.ID+1)%(machine.CPEs+1) + 1 }

func (s *server) coreOf(thread int) (*machine.Core, error) {
	rank, n := (thread-1)/threadsPerRank, (thread-1)%threadsPerRank
	if ranks := s.session.Job.Ranks; thread >= 1 && rank < len(ranks) && n <= machine.CPEs {
		return ranks[rank].Cores[(n+machine.CPEs)%(machine.CPEs+1)], nil
	}
	return nil, fmt.Errorf("there is no thread %d", thread)
}

func everywhere(condition string) debug.Filter {
	return debug.Filter{Cores: debug.AllCores, Condition: condition}
}

// replace sets breakpoints in place of those that the last request with a key set.
func replace[T any](s *server, key string, wanted []T, set func(T) (*debug.Breakpoint, error)) []dap.Breakpoint {
	for _, id := range s.owned[key] {
		_ = s.session.Delete(id) // the console may have deleted it already
	}
	s.owned[key] = nil
	results := []dap.Breakpoint{}
	for _, one := range wanted {
		if b, err := set(one); err != nil {
			results = append(results, dap.Breakpoint{Message: err.Error()})
		} else {
			s.owned[key] = append(s.owned[key], b.ID)
			results = append(results, dap.Breakpoint{Id: b.ID, Verified: true, Line: int(b.Pos.Line)})
		}
	}
	return results
}

func (s *server) setBreakpoints(r *dap.SetBreakpointsRequest) {
	path, response := cmp.Or(r.Arguments.Source.Path, r.Arguments.Source.Name), &dap.SetBreakpointsResponse{}
	response.Body.Breakpoints = replace(s, r.Command+" "+path, r.Arguments.Breakpoints, func(b dap.SourceBreakpoint) (*debug.Breakpoint, error) {
		return s.session.Break(fmt.Sprintf("%s:%d", path, b.Line), everywhere(b.Condition))
	})
	s.respond(r, response)
}
