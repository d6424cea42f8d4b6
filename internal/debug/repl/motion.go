package repl

import (
	"fmt"
	"strconv"
	"strings"

	"swsim/cpe"
	"swsim/internal/debug"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/host/bridge"
)

// count reads an optional positive number.
func count(text string) (int, error) {
	if text == "" {
		return 1, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("expected a count from 1 up, not %q", text)
	}
	return n, nil
}

// cutWord reports whether text starts with a word, and returns the rest.
func cutWord(text, word string) (rest string, found bool) {
	if rest, found = strings.CutPrefix(text+" ", word+" "); found {
		return strings.TrimSpace(rest), true
	}
	return text, false
}

// move runs a command of the session a number of times, while it stops for the
// usual reason, and shows where it ends.
func (r *REPL) move(times string, usual debug.Reason, command func() (debug.Stop, error)) error {
	n, err := count(times)
	if err != nil {
		return err
	}
	for i := 1; ; i++ {
		stop, err := command()
		if err != nil {
			return err
		}
		if i == n || stop.Reason != usual || stop.Problem != nil || r.ctx.Err() != nil {
			r.showStop(stop)
			return nil
		}
		r.showFindings(stop.Others)
	}
}

func (r *REPL) run(string) error {
	if err := r.Session.Restart(); err != nil {
		return err
	}
	return r.resume("")
}

func (r *REPL) start(string) error {
	if err := r.Session.Restart(); err != nil {
		return err
	}
	r.shown = nil
	return r.move("", debug.Stepped, func() (debug.Stop, error) { return r.Session.Start(r.ctx) })
}

func (r *REPL) resume(args string) error {
	return r.move(args, debug.Hit, func() (debug.Stop, error) { return r.Session.Continue(r.ctx) })
}

func stepping(motion debug.Motion) func(*REPL, string) error {
	return func(r *REPL, args string) error {
		args, all := cutWord(args, "all")
		err := r.move(args, debug.Stepped, func() (debug.Stop, error) {
			if all {
				return r.Session.StepAll(r.ctx, motion, "")
			}
			return r.Session.Step(r.ctx, motion, 0)
		})
		r.afterStep(err, motion, all)
		return err
	}
}

func (r *REPL) afterStep(err error, motion debug.Motion, all bool) {
	if err != nil || r.Session.Over() {
		return
	}
	if motion == debug.Instruction {
		r.showInstruction()
	}
	if all && r.Session.Focus().Group.Running() != 0 {
		r.showGroups(r.groupCPEs(), false)
	}
}

func steppingBack(motion debug.Motion) func(*REPL, string) error {
	return func(r *REPL, args string) error {
		err := r.move(args, debug.Stepped, func() (debug.Stop, error) { return r.Session.ReverseStep(r.ctx, motion) })
		r.afterStep(err, motion, false)
		return err
	}
}

func (r *REPL) finish(string) error {
	s, from := r.Session, r.frame()
	if !s.Started() {
		return debug.ErrNotStarted
	}
	stop, err := s.Step(r.ctx, debug.Out, r.level)
	if err != nil {
		return err
	}
	r.shown = nil
	r.showStop(stop)
	if stop.Reason == debug.Stepped && stop.Core == from.Core && from.Func != nil {
		if value, ok := s.Result(stop.Core, from.Func); ok {
			r.say("%s returned %s", from.Func.Display, value.Format(from.Language(), 0))
		}
	}
	return nil
}

func (r *REPL) until(args string) error {
	location, all := cutWord(args, "all")
	err := r.move("", debug.Stepped, func() (debug.Stop, error) {
		switch {
		case all:
			return r.Session.StepAll(r.ctx, debug.Past, r.qualified(location))
		case location == "":
			return r.Session.Step(r.ctx, debug.Past, 0)
		}
		return r.Session.Until(r.ctx, r.qualified(location))
	})
	r.afterStep(err, debug.Past, all)
	return err
}

func (r *REPL) reverseContinue(string) error {
	return r.move("", debug.Hit, func() (debug.Stop, error) { return r.Session.ReverseContinue(r.ctx) })
}

func (r *REPL) other(string) error {
	r.shown = nil
	return r.move("", debug.Stepped, func() (debug.Stop, error) { return r.Session.OtherAccess(r.ctx) })
}

func (r *REPL) showFindings(findings []*diag.Finding) {
	if len(findings) > 0 {
		shown := report.New(&diag.List{Findings: findings}, nil)
		shown.Width = r.width()
		shown.Arrange()
		_ = shown.WriteFindings(r.Out, r.Color) // the stream remembers a failure
	}
}

// showStop says why and where the program has stopped.
func (r *REPL) showStop(stop debug.Stop) {
	s := r.Session
	r.level, r.listed.File = 0, nil
	r.due = nil
	if stop.Breakpoint != nil {
		r.due = stop.Breakpoint.Commands
	}
	r.showFindings(stop.Others)
	if stop.Left != nil {
		r.say("%s has returned.", capital(s.Name(stop.Left)))
	}
	heading := ""
	switch b := stop.Breakpoint; stop.Reason {
	case debug.Exited:
		r.shown = nil
		r.say("The program has exited with status %d.", s.Status())
		return
	case debug.Faulted:
		heading = "The program cannot go on. It ended with "
	case debug.Interrupted:
		heading = "Interrupted: "
	case debug.Beginning:
		heading = "At the start: "
	case debug.Horizon:
		r.say("%s", debug.HorizonText)
		r.shown = nil
	case debug.Found:
		r.showFindings([]*diag.Finding{stop.Finding})
		heading = "Stopped before it: "
	case debug.Hit:
		if heading = fmt.Sprintf("%s %d, ", capital(string(b.Kind)), b.ID); b.Kind == debug.Catch {
			heading = fmt.Sprintf("Catchpoint %d (%s), ", b.ID, b.What)
		} else if stop.Event != nil {
			r.showEvent(b, stop.Event)
			heading, r.shown = "", nil
		}
	}
	if stop.Problem != nil {
		r.complain(fmt.Errorf("the condition of %s %d fails here: %w", stop.Breakpoint.Kind, stop.Breakpoint.ID, stop.Problem))
	}
	r.showPlace(heading)
	if stop.HasOtherAccess() {
		r.say("`other` goes to the other access.")
	}
	r.showDisplays(r.displays)
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (r *REPL) showEvent(b *debug.Breakpoint, e *debug.WatchEvent) {
	verb, how, where := "writes", "", ""
	if e.New == "" {
		verb = "reads"
	}
	if e.Transfer {
		how = " by a transfer"
	}
	if e.Pos.IsValid() {
		where = " at " + e.Pos.FileLine()
	}
	r.say("%s %d: %s %s %s%s%s", capital(string(b.Kind)), b.ID, r.Session.Name(e.Core), verb, e.Element, how, where)
	if e.Assigned.IsValid() {
		r.say("  assigned in LDM at %s", e.Assigned.FileLine())
	}
	if e.New == "" {
		r.say("  value = %s", e.Old)
	} else {
		r.say("  old = %s", e.Old)
		r.say("  new = %s", e.New)
	}
}

// showPlace shows the line of the selected frame, and its function if that is
// news or there is a heading.
func (r *REPL) showPlace(heading string) {
	s, f := r.Session, r.frame()
	if f.Func == nil {
		r.shown = nil
		r.say("%s %s.", capital(heading+s.Name(f.Core)), s.Activity(f.Core))
		return
	}
	if heading != "" || !f.Is(r.shown) {
		r.say("%s in %s", capital(heading+s.Name(f.Core)), describe(f))
	}
	r.shown = f
	r.showLine(f.Pos, false)
	if c := f.Core; r.level == 0 && (c.State == cpe.Blocked || c.State == cpe.Spinning) {
		r.say("It %s.", s.Activity(c))
	}
}

func describe(f *debug.Frame) string {
	if f.IsNative {
		return bridge.Frame{Function: f.Func.Display, Pos: f.Pos}.String() + ", in native code"
	}
	if f.IsRegion() {
		return fmt.Sprintf("the region of %s at %s", f.Func.Display, f.Pos.FileLine())
	}
	return fmt.Sprintf("%s at %s", f.Func.Display, f.Pos.FileLine())
}
