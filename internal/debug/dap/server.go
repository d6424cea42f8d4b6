// Package dap serves the debugger to editors, by the Debug Adapter Protocol.
//
// Each core is a thread, and all threads stop together. Requests are handled one
// at a time, in order. While one runs the program, the reader goes on, so that
// pause, disconnect and new breakpoints can interrupt it.
package dap

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/google/go-dap"

	"swsim/internal/debug"
	"swsim/internal/debug/repl"
	"swsim/internal/diag"
	"swsim/internal/driver/launch"
)

// An Opener builds the program that the arguments of `swsim debug` name. It
// returns nil if there is an error among the findings.
type Opener func(args []string, stdout, stderr io.Writer, findings *diag.List) (*debug.Session, error)

// maxQueued is how many requests may wait while the program runs.
const maxQueued = 1024

// errRetune interrupts the program only to let a request in, after which it goes on.
var errRetune = errors.New("a request is waiting")

type server struct {
	out     io.Writer
	open    Opener
	seq     int
	failure error // of writing, or of swsim itself
	done    bool

	session        *debug.Session
	console        *repl.REPL
	home           string // the folder that a launch configuration starts from
	launched       launchArguments
	lastBreakpoint int
	breakpoints    map[string][]*editorBreakpoint // by the request and source that set them
	handles        []handle
	watchables     []watchable
	resuming       bool // continue was interrupted by errRetune
	pausing        bool // a run was interrupted for good

	mutex     sync.Mutex
	interrupt context.CancelCauseFunc // of the run in progress, or nil
	waiting   []error                 // what each queued request wants of a run: nil for nothing
}

// Serve holds one conversation, until the client disconnects or in ends.
func Serve(in io.Reader, out io.Writer, open Opener) (err error) {
	home, err := os.Getwd()
	if err != nil {
		return err
	}
	s := &server{out: out, open: open, home: home, breakpoints: map[string][]*editorBreakpoint{}}
	defer func() {
		if s.session != nil {
			err = errors.Join(err, s.session.Close())
		}
	}()
	requests := make(chan incoming, maxQueued)
	go s.read(bufio.NewReader(in), requests)
	for !s.done && s.failure == nil {
		if s.resuming && !s.isAwaited() {
			s.resume()
			continue
		}
		next := <-requests
		s.mutex.Lock()
		s.waiting = s.waiting[1:]
		s.mutex.Unlock()
		if unknown, ok := errors.AsType[*dap.DecodeProtocolMessageFieldError](next.err); ok {
			s.refuse(&dap.Request{ProtocolMessage: dap.ProtocolMessage{Seq: unknown.Seq}, Command: unknown.FieldValue}, errUnsupported)
		} else if errors.Is(next.err, io.EOF) {
			return nil
		} else if next.err != nil {
			return fmt.Errorf("the editor's message is not of the Debug Adapter Protocol: %w", next.err)
		} else if request, ok := next.message.(dap.RequestMessage); ok {
			if err := s.handle(request); errors.Is(err, launch.ErrSimulator) {
				s.failure = err
			} else if err != nil {
				s.refuse(request.GetRequest(), err)
			}
		}
	}
	return s.failure
}

type incoming struct {
	message dap.Message
	err     error
}

func (s *server) read(in *bufio.Reader, requests chan<- incoming) {
	for {
		message, err := dap.ReadProtocolMessage(in)
		_, goesOn := errors.AsType[*dap.DecodeProtocolMessageFieldError](err)
		var wish error
		switch message.(type) {
		case *dap.PauseRequest, *dap.DisconnectRequest, *dap.TerminateRequest, *dap.RestartRequest:
			wish = context.Canceled
		case *dap.SetBreakpointsRequest, *dap.SetFunctionBreakpointsRequest, *dap.SetExceptionBreakpointsRequest, *dap.ThreadsRequest:
			wish = errRetune
		}
		if err != nil && !goesOn {
			wish = context.Canceled
		}
		s.mutex.Lock()
		s.waiting = append(s.waiting, wish)
		if s.interrupt != nil {
			s.interrupt(wish)
		}
		s.mutex.Unlock()
		requests <- incoming{message, err}
		if err != nil && !goesOn {
			return
		}
	}
}

func (s *server) isAwaited() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.waiting) > 0
}

// runContext returns the context of one run. Only continue gives way to errRetune.
func (s *server) runContext(retunes bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(context.Background())
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.interrupt = func(wish error) {
		if wish != nil && (retunes || wish != errRetune) {
			cancel(wish)
		}
	}
	for _, wish := range s.waiting {
		s.interrupt(wish)
	}
	return ctx, func() { cancel(nil) }
}

func (s *server) send(message dap.Message, header *dap.ProtocolMessage, kind string) {
	s.seq++
	header.Seq, header.Type = s.seq, kind
	if s.failure == nil {
		s.failure = dap.WriteProtocolMessage(s.out, message)
	}
}

func (s *server) respond(to dap.RequestMessage, response dap.ResponseMessage) {
	r := response.GetResponse()
	r.RequestSeq, r.Command, r.Success = to.GetRequest().Seq, to.GetRequest().Command, r.Message == ""
	s.send(response, &r.ProtocolMessage, "response")
}

func (s *server) refuse(request *dap.Request, err error) {
	response := &dap.ErrorResponse{Response: dap.Response{Message: err.Error()}}
	response.Body.Error = &dap.ErrorMessage{Id: 1, Format: "{reason}", Variables: map[string]string{"reason": err.Error()}, ShowUser: request.Command != "evaluate"}
	s.respond(request, response)
}

func (s *server) emit(name string, event dap.EventMessage) {
	event.GetEvent().Event = name
	s.send(event, &event.GetEvent().ProtocolMessage, "event")
}

// An output sends what is written to it as events of one category.
type output struct {
	*server
	category string
}

func (o output) Write(text []byte) (int, error) {
	if len(text) > 0 {
		o.emit("output", &dap.OutputEvent{Body: dap.OutputEventBody{Category: o.category, Output: string(text)}})
	}
	return len(text), o.failure
}
