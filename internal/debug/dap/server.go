// Package dap serves the debugger to editors, by the Debug Adapter Protocol.
//
// Each core is a thread, and all threads stop together. Requests are handled one
// at a time, in order. While one runs the program, the reader goes on, so that
// pause, disconnect and new breakpoints can interrupt it. Any other request
// waits a moment for the stop, and is then answered while the program runs.
package dap

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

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

	conventions
	requests  chan incoming
	mutex     sync.Mutex
	interrupt context.CancelCauseFunc // of the run in progress, or nil
	waiting   []queued
}

// A queued is what is known of a request before its turn.
type queued struct {
	wish  error // what it wants of a run: nil for nothing
	since time.Time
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
	s.requests = make(chan incoming, maxQueued)
	go s.read(bufio.NewReader(in), s.requests)
	for !s.done && s.failure == nil {
		if s.resuming && !s.isAwaited() {
			s.resume()
			continue
		}
		next := s.take()
		if unknown, ok := errors.AsType[*dap.DecodeProtocolMessageFieldError](next.err); ok {
			s.refuseUnknown(unknown)
		} else if errors.Is(next.err, io.EOF) {
			return nil
		} else if next.err != nil {
			return fmt.Errorf("the editor's message is not of the Debug Adapter Protocol: %w", next.err)
		} else if request, ok := next.message.(dap.RequestMessage); ok {
			if _, isFirst := request.(*dap.InitializeRequest); isFirst {
				s.conventions = conventionsOf(next.raw)
			}
			if err := s.handle(request); errors.Is(err, launch.ErrSimulator) {
				s.failure = err
			} else if err != nil {
				s.refuse(request.GetRequest(), err)
			}
		}
	}
	return s.failure
}

// take waits for the next request.
func (s *server) take() incoming {
	next := <-s.requests
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.waiting = s.waiting[1:]
	return next
}

// patience is how long a request waits for the program to stop.
const patience = 500 * time.Millisecond

// answerMeanwhile answers a request that has waited too long for a run to end, and reports whether there was one.
func (s *server) answerMeanwhile() bool {
	s.mutex.Lock()
	isDue := len(s.waiting) > 0 && s.waiting[0].wish != context.Canceled && time.Since(s.waiting[0].since) > patience
	s.mutex.Unlock()
	if !isDue {
		return false
	}
	next := s.take()
	request, isRequest := next.message.(dap.RequestMessage)
	err := errRunning
	switch request.(type) {
	case *dap.ThreadsRequest, *dap.SourceRequest, *dap.SetBreakpointsRequest, *dap.SetFunctionBreakpointsRequest, *dap.SetExceptionBreakpointsRequest:
		err = s.handle(request)
	}
	if unknown, ok := errors.AsType[*dap.DecodeProtocolMessageFieldError](next.err); ok {
		s.refuseUnknown(unknown)
	} else if isRequest && err != nil {
		s.refuse(request.GetRequest(), err)
	}
	return true
}

var errRunning = errors.New("the program is running: pause it first")

func (s *server) refuseUnknown(unknown *dap.DecodeProtocolMessageFieldError) {
	s.refuse(&dap.Request{ProtocolMessage: dap.ProtocolMessage{Seq: unknown.Seq}, Command: unknown.FieldValue}, errUnsupported)
}

type incoming struct {
	raw     []byte
	message dap.Message
	err     error
}

func (s *server) read(in *bufio.Reader, requests chan<- incoming) {
	for {
		var message dap.Message
		raw, err := dap.ReadBaseMessage(in)
		if err == nil {
			message, err = dap.DecodeProtocolMessage(raw)
		}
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
		s.waiting = append(s.waiting, queued{wish, time.Now()})
		if s.interrupt != nil {
			s.interrupt(wish)
		}
		s.mutex.Unlock()
		requests <- incoming{raw, message, err}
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
	for _, request := range s.waiting {
		s.interrupt(request.wish)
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
