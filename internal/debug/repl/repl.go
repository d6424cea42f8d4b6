// Package repl is the debugger's command line. Each command is defined once, in
// the table of commands.go, which also gives the help and the manual's reference.
package repl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"swsim/internal/debug"
	"swsim/internal/debug/expr"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/driver/launch"
)

// screenWidth is the width that text is wrapped to, unless the terminal has one.
const screenWidth = 80

// A REPL reads commands for one session.
type REPL struct {
	Session  *debug.Session
	Out, Err io.Writer
	Color    bool
	// Width, if set, returns the columns of the terminal, or 0. Findings are wrapped only then.
	Width func() int
	// Interruptible returns the context of one command, which Ctrl-C ends.
	Interruptible func() (context.Context, context.CancelFunc)

	ctx      context.Context
	readLine func(prompt string) (string, error)
	level    int          // of the selected frame
	shown    *debug.Frame // whose function was named last
	listed   source.Pos   // the next line that list shows
	repeat   string       // what Enter does
	displays []display
	displayN int
	due      []string // the commands of the breakpoint that has just been hit
	quit     bool
}

// Prompt returns the prompt, which shows the focus.
func (r *REPL) Prompt() string {
	c, rank := r.Session.Focus(), ""
	if len(c.Job.Ranks) > 1 {
		rank = fmt.Sprintf("rank %d ", c.Process.Rank)
	}
	if c.IsMPE() && c != c.Process.Main() {
		return "(" + rank + c.String() + ") "
	}
	if !c.IsMPE() && len(c.Process.Groups) > 1 {
		rank += fmt.Sprintf("group %d ", c.Group.Number)
	}
	if c.IsMPE() {
		return "(" + rank + "mpe) "
	}
	return fmt.Sprintf("(%scpe %d) ", rank, c.ID)
}

// Done reports whether the user has quit.
func (r *REPL) Done() bool { return r.quit }

// RunScript runs commands up to the end or to quit. It writes each after its
// prompt, so that the output reads as a session does.
func (r *REPL) RunScript(script io.Reader) error {
	lines := bufio.NewScanner(transform.NewReader(script, unicode.BOMOverride(transform.Nop)))
	r.readLine = func(string) (string, error) {
		if lines.Scan() {
			return lines.Text(), nil
		} else if err := lines.Err(); err != nil {
			return "", fmt.Errorf("reading commands: %w", err)
		}
		return "", io.EOF
	}
	for !r.quit {
		line, err := r.readLine("")
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		r.printf("%s%s\n", r.Prompt(), report.Printable(line))
		if err := r.Execute(line); err != nil {
			return err
		}
	}
	return nil
}

// Execute runs one command. A mistake in it is told to the user: an error means
// that the session cannot go on.
func (r *REPL) Execute(line string) error {
	r.ctx = context.Background()
	if r.Interruptible != nil {
		var stop context.CancelFunc
		r.ctx, stop = r.Interruptible()
		defer stop()
	}
	r.due = nil
	err := r.executeOne(line)
	repeat := r.repeat
	for len(r.due) > 0 && err == nil && r.ctx.Err() == nil && !r.quit {
		next := r.due[0]
		r.due = r.due[1:] // a command that moves the program replaces the rest
		err = r.executeOne(next)
	}
	r.repeat = repeat
	return err
}

func (r *REPL) executeOne(line string) error {
	word, args := splitCommand(line)
	c, err := findCommand(commands, word, "")
	if r.repeat = ""; err == nil {
		if c.repeats {
			r.repeat = line
		}
		err = c.call(r, args)
	}
	if errors.Is(err, launch.ErrSimulator) {
		return err
	} else if err != nil {
		r.repeat, r.due = "", nil
		r.complain(err)
	}
	return nil
}

func (r *REPL) complain(err error) {
	if syntax, ok := errors.AsType[*expr.SyntaxError](err); ok && len(syntax.Text) < screenWidth {
		fmt.Fprintf(r.Err, "  %s\n  %*s^\n", report.Printable(syntax.Text), runewidth.StringWidth(syntax.Text[:syntax.Offset]), "")
	}
	fmt.Fprintln(r.Err, r.wrap("error: "+report.Printable(err.Error())))
}

// splitCommand returns the first word of a line and the rest. "print/x" is two.
func splitCommand(line string) (word, args string) {
	line = strings.TrimSpace(line)
	if end := strings.IndexAny(line, " \t/"); end > 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

func (r *REPL) printf(format string, args ...any) { fmt.Fprintf(r.Out, format, args...) }

// say writes a line that may hold the user's text, wrapped.
func (r *REPL) say(format string, args ...any) {
	r.printf("%s\n", r.wrap(report.Printable(fmt.Sprintf(format, args...))))
}

// wrap breaks text at spaces, and indents each further line.
func (r *REPL) wrap(text string) string {
	return report.Wrap(text, "  ", cmp.Or(r.width(), screenWidth))
}

func (r *REPL) width() int {
	if r.Width == nil {
		return 0
	}
	return r.Width()
}

// frame returns the selected frame.
func (r *REPL) frame() *debug.Frame {
	if stack := r.Session.Stack(r.Session.Focus()); r.level < len(stack) {
		return stack[r.level]
	}
	return r.Session.Top(r.Session.Focus())
}
