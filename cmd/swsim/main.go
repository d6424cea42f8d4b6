// Command swsim simulates, checks and debugs programs for Sunway processors.
//
// Each subcommand has a file of its own, which registers it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/driver/build"
	"swsim/internal/driver/launch"
	"swsim/sim"
)

// A command is a subcommand of swsim.
type command struct {
	name     string
	operands string // as the usage line shows them
	summary  string // one line, lower case
	help     string
	examples []string
	// verbatim passes all arguments on as operands, and hides the command.
	verbatim bool
	// simulates says that the command runs programs.
	simulates bool
	// setup declares the flags, and returns what to do once they are parsed.
	setup func(flags *pflag.FlagSet) action
}

// An action returns the exit status. An error is printed, and gives status 2.
type action func(e *env, operands []string) (status int, err error)

// An env is the surroundings of a command.
type env struct {
	ctx            context.Context // ends when output cannot be written
	stdin          *os.File
	stdout, stderr *stream
	args           []string // of the command, with its name first
}

var commands []command // sorted by name

func register(c command) {
	commands = append(commands, c)
	slices.SortFunc(commands, func(a, b command) int { return strings.Compare(a.name, b.name) })
}

func main() {
	ballast := postponeCollection()
	// A closed pipe then fails the write, rather than ending swsim without a word.
	signal.Ignore(syscall.SIGPIPE)
	ctx, cancel := context.WithCancel(context.Background())
	e := &env{ctx: ctx, stdin: os.Stdin, stdout: &stream{file: os.Stdout, onFailure: cancel}, stderr: &stream{file: os.Stderr, onFailure: cancel}}
	status := e.main(os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

// postponeCollection keeps the garbage collector from the heap of a small program, of whose
// time it would take a fifth. It counts the ballast, which is never touched and takes no memory.
func postponeCollection() (ballast []byte) {
	usual := debug.SetGCPercent(1000) // the first collection is then at 40 MB
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	return make([]byte, 16<<20)
}

func (e *env) main(args []string) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(e.stderr, "swsim: internal error: %v\n\n%s\nThis is a bug in swsim %s, not in your program.\n", cause, debug.Stack(), version())
			status = report.StatusBug
		}
	}()
	status, err := e.dispatch(args)
	if writeErr := e.stdout.failure(); writeErr != nil {
		status, err = report.StatusUnusable, writeErr
	} else if errors.Is(err, launch.ErrSimulator) {
		status = report.StatusBug
	}
	if errors.Is(err, syscall.EPIPE) && e.stderr.isTerminal() {
		return status // whoever typed "| head" knows; a log is told
	}
	if err != nil {
		fmt.Fprintf(e.stderr, "swsim: %s\n", report.Printable(err.Error()))
		return max(status, report.StatusUnusable)
	}
	return status
}

func (e *env) dispatch(args []string) (int, error) {
	if len(args) == 0 {
		writeOverview(e.stderr)
		return report.StatusUnusable, nil
	}
	switch args[0] {
	case "--version", "-V":
		args = []string{"version"}
	case "--help", "-h":
		args = []string{"help"}
	}
	c, err := findCommand(args[0])
	if err != nil {
		return 0, err
	}
	e.args = args
	flags, act := c.flags()
	if c.verbatim {
		return act(e, args[1:])
	}
	switch err := flags.Parse(build.RespellFlags(args[1:])); {
	case errors.Is(err, pflag.ErrHelp):
		c.writeHelp(e.stdout)
		return 0, nil
	case err != nil:
		return 0, fmt.Errorf("%w%s (see `swsim %s --help`)", err, suggestFlag(err, flags), c.name)
	}
	if c.simulates && sim.IsInterpreted() {
		fmt.Fprintln(e.stderr, "swsim: note: programs are interpreted on this processor, which is many times slower; machine code needs arm64, or amd64 with SSE4.1")
	}
	return act(e, flags.Args())
}

func (c command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	return flags, c.setup(flags)
}

// splitAtDash returns the operands before "--", and the program's arguments after it.
func splitAtDash(flags *pflag.FlagSet) (paths, args []string) {
	if dash := flags.ArgsLenAtDash(); dash >= 0 {
		return flags.Args()[:dash], flags.Args()[dash:]
	}
	return flags.Args(), nil
}

// visibleCommands returns the commands that users type.
func visibleCommands() []command {
	return slices.DeleteFunc(slices.Clone(commands), func(c command) bool { return c.verbatim })
}

func commandNames() []string {
	var names []string
	for _, c := range visibleCommands() {
		names = append(names, c.name)
	}
	return names
}

func findCommand(name string) (command, error) {
	for _, c := range commands {
		if c.name == name {
			return c, nil
		}
	}
	if kind := build.KindOf(name); kind == build.Fortran || kind == build.C {
		return command{}, fmt.Errorf("name a command first, as in `swsim run %s` or `swsim check %[1]s`", name)
	}
	return command{}, fmt.Errorf("unknown command %q%s (see `swsim --help`)", name, suggest(name, commandNames()))
}

// suggest returns a clause that offers the nearest candidate, or "".
func suggest(word string, candidates []string) string {
	if near := diag.Nearest(word, candidates); near != "" {
		return "; did you mean " + near + "?"
	}
	return ""
}

func suggestFlag(err error, flags *pflag.FlagSet) string {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return ""
	}
	return suggest("--"+unknown.GetSpecifiedName(), flagNames(flags))
}

func flagNames(flags *pflag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return names
}

// interruptible returns a context that Ctrl-C cancels. A second Ctrl-C ends swsim.
func (e *env) interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(e.ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
