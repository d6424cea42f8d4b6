package dap

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/go-dap"

	"swsim/internal/debug"
	"swsim/internal/debug/repl"
	"swsim/internal/diag"
)

// launchArguments are the attributes of a launch configuration.
type launchArguments struct {
	Program     string   `json:"program"`
	Files       []string `json:"files"`
	Flags       []string `json:"flags"`
	Args        []string `json:"args"`
	Cwd         string   `json:"cwd"`
	StopOnEntry bool     `json:"stopOnEntry"`
	NoDebug     bool     `json:"noDebug"`
}

// commandLine returns the arguments as `swsim debug` takes them.
func (args launchArguments) commandLine() []string {
	var files []string
	for _, name := range append([]string{args.Program}, args.Files...) {
		if name != "" {
			files = append(files, ownPath(name))
		}
	}
	return slices.Concat(args.Flags, files, []string{"--"}, args.Args)
}

func (s *server) launch(r *dap.LaunchRequest) error {
	if s.session != nil {
		return errors.New("a program has been launched already")
	}
	var args launchArguments
	if err := json.Unmarshal(r.Arguments, &args); err != nil {
		return fmt.Errorf("the launch configuration: %w", err)
	}
	session, err := s.build(args)
	if err != nil {
		return err
	}
	s.adopt(session)
	s.launched = args
	s.respond(r, &dap.LaunchResponse{})
	s.emit("initialized", &dap.InitializedEvent{})
	return nil
}

// build compiles the program as its files are now.
func (s *server) build(args launchArguments) (*debug.Session, error) {
	if args.Program == "" && len(args.Files) == 0 {
		return nil, errors.New(`the launch configuration must name a "program", or a list of "files"`)
	}
	folder := ownPath(args.Cwd)
	if !filepath.IsAbs(folder) {
		folder = s.home + string(filepath.Separator) + folder
	}
	if err := os.Chdir(folder); err != nil {
		return nil, err
	}
	var findings diag.List
	session, err := s.open(args.commandLine(), output{s, "stdout"}, output{s, "stderr"}, &findings)
	if err != nil {
		return nil, err
	}
	s.showFindings(findings.Findings)
	if session == nil {
		return nil, errors.New("the program could not be built: see the debug console")
	}
	return session, nil
}

func (s *server) adopt(session *debug.Session) {
	s.session = session
	session.Meanwhile = s.answerMeanwhile
	s.console = &repl.REPL{Session: session, Interruptible: func() (context.Context, context.CancelFunc) { return s.runContext(false) }}
}

// restart builds the program again, since any of its files may have been edited.
// If it comes out the same, the session stays, with its watchpoints.
func (s *server) restart(r *dap.RestartRequest) error {
	args, err := s.restartArguments(r)
	var fresh *debug.Session
	if err == nil {
		fresh, err = s.build(args)
	}
	if err != nil {
		s.refuse(&r.Request, err)
		s.announcePause()
		return nil
	}
	sameCommand := args.Cwd == s.launched.Cwd && args.NoDebug == s.launched.NoDebug && slices.Equal(args.commandLine(), s.launched.commandLine())
	s.launched = args
	s.handles = nil
	if sameCommand && bytes.Equal(fresh.Digest(), s.session.Digest()) && !fresh.HasNativeCode() {
		err = errors.Join(s.session.Restart(), fresh.Close())
	} else {
		old := s.session
		s.adopt(fresh)
		s.moveBreakpoints(old)
		err = old.Close()
	}
	if err != nil {
		fmt.Fprintln(output{s, "console"}, err)
	}
	s.respond(r, &dap.RestartResponse{})
	s.start()
	return nil
}

// restartArguments returns the launch configuration, which the editor may send again.
func (s *server) restartArguments(r *dap.RestartRequest) (launchArguments, error) {
	var sent struct {
		Arguments *launchArguments `json:"arguments"`
	}
	if len(r.Arguments) > 0 {
		if err := json.Unmarshal(r.Arguments, &sent); err != nil {
			return launchArguments{}, fmt.Errorf("the launch configuration: %w", err)
		}
	}
	if sent.Arguments == nil {
		return s.launched, nil
	}
	return *sent.Arguments, nil
}
