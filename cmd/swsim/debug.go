package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"sync"

	"github.com/spf13/pflag"

	"swsim/internal/check"
	"swsim/internal/debug"
	"swsim/internal/debug/repl"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/driver/launch"
)

func init() {
	register(command{
		name: "debug", operands: "FILE... [--slave FILE]... [-- ARGS]", summary: "step the MPE and any CPE, forwards and backwards", simulates: true,
		help: `
The files are those of "swsim run", or a program linked by the toolchain. Type help at the prompt.
Commands come from standard input if that is no terminal; the program then reads only --input.`,
		examples: []string{
			"swsim debug stencil.f90",
			"swsim debug --routine upwind --set n=100 src/",
			"swsim debug -x commands.txt master.c slave.c -- 512",
		},
		setup: setupDebug,
	})
}

// A target is the flags that say what to debug.
type target struct {
	launch.Options
	choice check.Choice
	input  string
}

func (t *target) addFlags(flags *pflag.FlagSet) {
	t.Options.AddFlags(flags)
	t.choice.AddFlags(flags)
	flags.Lookup("timeout").Usage = "stop each command after `TIME` (30, 90s, 5m), as Ctrl-C does"
	flags.StringVar(&t.input, "input", "", "give the program `FILE` as its standard input")
}

// open builds the program. It returns nil if there is an error among the findings.
func (t *target) open(flags *pflag.FlagSet, findings *diag.List) (*debug.Session, error) {
	var paths []string
	paths, t.Args = splitAtDash(flags)
	if t.input != "" {
		if info, err := os.Stat(t.input); err != nil {
			return nil, err
		} else if info.IsDir() {
			return nil, fmt.Errorf("--input %s: this is a folder", t.input)
		}
		t.Stdin = lateFile(sync.OnceValues(func() (*os.File, error) { return os.Open(t.input) }))
	}
	return debug.Open(paths, &t.Options, &t.choice, findings)
}

// A lateFile is opened by its first read, so that Ctrl-C can end a wait for a named pipe.
type lateFile func() (*os.File, error)

func (open lateFile) Read(p []byte) (int, error) {
	file, err := open()
	if err != nil {
		return 0, err
	}
	return file.Read(p)
}

func setupDebug(flags *pflag.FlagSet) action {
	scriptPath := flags.StringP("command", "x", "", "run the commands in `FILE` first")
	var t target
	t.addFlags(flags)
	failOn := addFailOnFlag(flags)
	return func(e *env, _ []string) (status int, err error) {
		var script io.ReadCloser
		if *scriptPath != "" {
			if script, err = os.Open(*scriptPath); err != nil {
				return 0, err
			}
			defer script.Close()
		}
		typed := isTerminal(e.stdin)
		if t.Stdout, t.Stderr = e.stdout, e.stderr; typed || script != nil {
			t.Stdin = e.stdin
		}
		var findings diag.List
		session, err := t.open(flags, &findings)
		if err != nil {
			return 0, err
		}
		built := report.New(&findings, nil)
		if err := built.Write(e.stderr, report.Text, e.stderr.wantsColor()); session == nil || err != nil {
			return max(built.Status(), report.StatusFindings), err
		}
		defer func() { err = errors.Join(err, session.Close()) }()

		// Between commands an interrupt is dropped, rather than ending the session.
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
		r := &repl.REPL{Session: session, Out: e.stdout, Err: e.stderr, Color: e.stdout.wantsColor(), Width: e.stdout.width,
			Interruptible: func() (context.Context, context.CancelFunc) { return t.commandContext(e.ctx) }}
		switch {
		case script != nil:
			err = r.RunScript(script)
		case !typed:
			err = r.RunScript(e.stdin)
		}
		if typed && err == nil && !r.Done() {
			fmt.Fprintln(e.stdout, "Type help for the commands, or run to start.")
			err = r.RunTerminal(historyPath())
		}
		found := report.New(session.AllFindings(), nil)
		found.FailOn = *failOn
		return found.Status(), err
	}
}

func (t *target) commandContext(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt)
	if t.Timeout == 0 {
		return ctx, stop
	}
	ctx, cancel := context.WithTimeout(ctx, t.Timeout)
	return ctx, func() { cancel(); stop() }
}

// historyPath returns "" where there is no folder for such things.
func historyPath() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "swsim", "debug-history")
}
