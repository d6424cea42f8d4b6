package repl

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"swsim/cpe"
	"swsim/internal/debug"
)

// maxFrames is how many frames backtrace shows unless it is told.
const maxFrames = 50

func (r *REPL) focusCPE(args string) error {
	focus := r.Session.Focus()
	if args == "" {
		return r.focus(focus)
	}
	id, err := strconv.Atoi(args)
	if err != nil || id < 0 || id >= cpe.CPEs {
		return fmt.Errorf("there is no CPE %s: they run from 0 to %d", args, cpe.CPEs-1)
	}
	return r.focus(focus.Group.Cores[id])
}

func (r *REPL) focusMPE(string) error { return r.focus(r.Session.Focus().Group.Cores[cpe.MPE]) }

func (r *REPL) focusRank(args string) error {
	if args == "" {
		return r.infoRanks("")
	}
	mpe, err := r.rankNamed(args)
	if err != nil {
		return err
	}
	return r.focus(mpe)
}

func (r *REPL) focusGroup(args string) error {
	s := r.Session
	groups := s.Focus().Process.Groups
	if args == "" {
		for _, g := range groups {
			running := "no CPE runs"
			if g.Running() != 0 {
				running = cpe.CPEList(g.Running()) + " in " + s.Job.Image.Funcs[g.LastSpawned].Display
			}
			r.say("%-2s group %d: %s", marker(g == s.Focus().Group), g.Number, running)
		}
		return nil
	}
	number, err := strconv.Atoi(args)
	if err != nil || number < 0 || number >= len(groups) {
		return fmt.Errorf("there is no core group %s: this process has %d, numbered from 0", args, len(groups))
	}
	return r.focus(groups[number].Cores[s.Focus().ID%cpe.CPEs])
}

func (r *REPL) focusThread(args string) error {
	s := r.Session
	threads := s.Focus().Process.Threads
	if args == "" {
		for number, thread := range threads {
			if number == 0 || debug.IsLive(thread) {
				r.say("%-2s thread %d %s", marker(thread == s.Focus()), number, r.whereabouts(thread))
			}
		}
		return nil
	}
	number, err := strconv.Atoi(args)
	if err != nil || number < 0 || number >= len(threads) || number > 0 && !debug.IsLive(threads[number]) {
		return fmt.Errorf("there is no thread %s: `thread` lists them", args)
	}
	return r.focus(threads[number])
}

// rankNamed returns the MPE of a rank.
func (r *REPL) rankNamed(text string) (*cpe.Core, error) {
	ranks := r.Session.Job.Ranks
	rank, err := strconv.Atoi(text)
	if err != nil || rank < 0 || rank >= len(ranks) {
		return nil, fmt.Errorf("there is no rank %s: this job has %d, numbered from 0, and -n chooses how many", text, len(ranks))
	}
	return ranks[rank].Main(), nil
}

func (r *REPL) focus(c *cpe.Core) error {
	r.Session.SetFocus(c)
	r.level, r.shown, r.listed.File = 0, nil, nil
	stop, entered, err := r.Session.Enter(r.ctx, c)
	switch {
	case err != nil:
		return err
	case entered:
		r.showStop(stop)
	default:
		r.showPlace("")
	}
	return nil
}

func (r *REPL) stack() ([]*debug.Frame, error) {
	c := r.Session.Focus()
	stack := r.Session.Stack(c)
	if len(stack) == 0 {
		return nil, fmt.Errorf("there is no stack: %s %s", r.Session.Name(c), r.Session.Activity(c))
	}
	return stack, nil
}

func (r *REPL) backtrace(args string) error {
	limit, err := count(cmp.Or(args, strconv.Itoa(maxFrames)))
	if err != nil {
		return err
	}
	stack, err := r.stack()
	for level, f := range stack[:min(limit, len(stack))] {
		r.showFrame(level, f)
	}
	if len(stack) > limit {
		r.say("... and %d more", len(stack)-limit)
	}
	return err
}

func (r *REPL) showFrame(level int, f *debug.Frame) {
	const maxArgument = 24
	names, _ := f.Locals()
	var args []string
	for _, name := range names {
		text := "..."
		if result, err := f.Evaluate(name); err == nil && len(result.Value.Dims) == 0 {
			if text = result.Value.Format(f.Language(), 0); len(text) > maxArgument {
				text, _, _ = strings.Cut(text, " ")
			}
		}
		if len(text) > maxArgument || strings.HasSuffix(text, ",") {
			text = "..."
		}
		args = append(args, name+"="+text)
	}
	text := describe(f)
	if len(args) > 0 {
		text = fmt.Sprintf("%s (%s) at %s", f.Func.Display, strings.Join(args, ", "), f.Pos.FileLine())
	}
	if f.Core != r.Session.Focus() {
		text += ", on the MPE"
	}
	r.say("#%-2d %s", level, text)
}

func moving(direction int) func(*REPL, string) error {
	return func(r *REPL, args string) error {
		n, err := count(args)
		if err != nil {
			return err
		}
		stack, err := r.stack()
		level := max(0, min(r.level+direction*min(n, len(stack)), len(stack)-1))
		switch {
		case err != nil:
			return err
		case level == r.level && direction > 0:
			return errors.New("this is the outermost frame")
		case level == r.level:
			return errors.New("this is the innermost frame")
		}
		return r.selectFrame(strconv.Itoa(level))
	}
}

func (r *REPL) selectFrame(args string) error {
	stack, err := r.stack()
	if err != nil {
		return err
	}
	level, err := strconv.Atoi(cmp.Or(args, strconv.Itoa(r.level)))
	if err != nil || level < 0 || level >= len(stack) {
		return fmt.Errorf("there is no frame %s: they run from 0 to %d", args, len(stack)-1)
	}
	r.level, r.shown, r.listed.File = level, stack[level], nil
	r.showFrame(level, stack[level])
	r.showLine(stack[level].Pos, false)
	return nil
}
