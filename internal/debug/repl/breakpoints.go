package repl

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"swsim/cpe"
	"swsim/internal/debug"
	"swsim/internal/diag/report"
	"swsim/internal/host/lazy"
)

var (
	conditionStart = lazy.Regexp(`(?:^|\s)if(?:\s+|$|(\())`)
	coresClause    = lazy.Regexp(`(?:^|\s+)(?:(mpe)|cpe\s+(\S[^a-z]*|\S+)|rank\s+(\S+))$`)
)

// parseFilter takes the clauses cpe, mpe, rank and if off the end of a command.
func (r *REPL) parseFilter(args string) (subject string, filter debug.Filter, err error) {
	filter.Cores = debug.AllCores
	if at := conditionStart().FindStringSubmatchIndex(args); at != nil {
		if at[2] >= 0 {
			at[1] = at[2]
		}
		if args, filter.Condition = args[:at[0]], args[at[1]:]; filter.Condition == "" {
			return "", filter, fmt.Errorf("a condition must follow `if`")
		}
	}
	for args = strings.TrimSpace(args); err == nil; {
		clause := coresClause().FindStringSubmatch(args)
		if clause == nil {
			break
		}
		switch args = strings.TrimSuffix(args, clause[0]); {
		case clause[1] != "":
			filter.Cores.CPEs = 0
		case clause[2] != "":
			filter.Cores.MPE = false
			filter.Cores.CPEs, err = parseCPEs(clause[2])
		default:
			var c *cpe.Core
			if c, err = r.rankNamed(clause[3]); err == nil {
				filter.Cores.Rank = c.Process.Rank
			}
		}
	}
	return args, filter, err
}

// parseCPEs reads a list such as 0,8-15.
func parseCPEs(list string) (cpes uint64, err error) {
	for _, item := range strings.FieldsFunc(list, func(c rune) bool { return c == ',' || c == ' ' }) {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, err1 := strconv.Atoi(from)
		last, err2 := strconv.Atoi(to)
		if err1 != nil || err2 != nil || first > last || last >= cpe.CPEs {
			cpes = 0
			break
		}
		cpes |= (1<<(last-first+1) - 1) << first
	}
	if cpes == 0 {
		return 0, fmt.Errorf("%q is not a list of CPEs: they run from 0 to %d, as in 0,8-15", list, cpe.CPEs-1)
	}
	return cpes, nil
}

func (r *REPL) setBreakpoint(args string) error { return r.announce(r.newBreakpoint(args)) }

func (r *REPL) setTemporary(args string) error {
	b, err := r.newBreakpoint(args)
	if err == nil {
		b.Temporary = true
	}
	return r.announce(b, err)
}

func (r *REPL) newBreakpoint(args string) (*debug.Breakpoint, error) {
	location, filter, err := r.parseFilter(args)
	if err != nil {
		return nil, err
	}
	if location == "" {
		location = r.frame().Pos.FileLine()
	}
	return r.Session.Break(r.qualified(location), filter)
}

// qualified gives a bare line number the file of the selected frame.
func (r *REPL) qualified(location string) string {
	if _, err := strconv.Atoi(location); err != nil {
		return location
	} else if r.listed.IsValid() {
		return r.listed.Filename() + ":" + location
	}
	return r.frame().Pos.Filename() + ":" + location
}

func (r *REPL) catch(args string) error {
	event, filter, err := r.parseFilter(args)
	if err != nil {
		return err
	}
	return r.announce(r.Session.Catch(event, filter))
}

func watching(kind debug.Kind) func(*REPL, string) error {
	return func(r *REPL, args string) error {
		text, filter, err := r.parseFilter(args)
		if err != nil {
			return err
		}
		return r.announce(r.Session.Watch(r.frame(), text, kind, filter))
	}
}

func (r *REPL) announce(b *debug.Breakpoint, err error) error {
	if err == nil {
		r.say("%s %d %s", capital(string(b.Kind)), b.ID, r.describeBreakpoint(b))
	}
	return err
}

func (r *REPL) describeBreakpoint(b *debug.Breakpoint) string {
	text := "on " + b.What
	if b.Kind == debug.Break {
		text = fmt.Sprintf("in %s at %s", b.What, b.Pos.FileLine())
	}
	if owner := b.Owner(); owner != nil {
		text += " of " + r.Session.Name(owner)
	}
	switch cores := b.Cores; {
	case cores.CPEs == 0:
		text += ", for the MPE"
	case !cores.MPE:
		text += ", for " + cpe.CPEList(cores.CPEs)
	}
	if b.Cores.Rank != debug.AnyRank {
		text += fmt.Sprint(", in rank ", b.Cores.Rank)
	}
	if b.Condition != "" {
		text += ", if " + b.Condition
	}
	if b.Temporary {
		text += ", once"
	}
	if b.Ignore > 0 {
		text += ", after " + report.Count(b.Ignore, "more hit")
	}
	if b.Disabled {
		text += ", disabled"
	}
	return text
}

// numbers reads a list of positive numbers.
func numbers(args string) (list []int, err error) {
	for _, word := range strings.FieldsFunc(args, func(c rune) bool { return c == ',' || c == ' ' }) {
		n, err := strconv.Atoi(word)
		if err != nil {
			return nil, fmt.Errorf("expected a number, not %q", word)
		}
		list = append(list, n)
	}
	return list, nil
}

// chosen returns the breakpoints in a list of numbers, or all for none.
func (r *REPL) chosen(args string) (list []*debug.Breakpoint, err error) {
	if args == "" {
		return r.Session.Breakpoints(), nil
	}
	ids, err := numbers(args)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		b, err := r.Session.Breakpoint(id)
		if err != nil {
			return nil, err
		}
		list = append(list, b)
	}
	return list, nil
}

func (r *REPL) delete(args string) error {
	list, err := r.chosen(args)
	var ids []int
	for _, b := range list {
		ids = append(ids, b.ID)
	}
	return cmp.Or(err, r.Session.Delete(ids...))
}

func switching(on bool) func(*REPL, string) error {
	return func(r *REPL, args string) error {
		list, err := r.chosen(args)
		for _, b := range list {
			b.Disabled = !on
		}
		return err
	}
}

func (r *REPL) ignore(args string) error {
	given, err := numbers(args)
	if err != nil || len(given) != 2 || given[1] < 0 {
		return errors.New("the form is `ignore N COUNT`, as in `ignore 1 63`")
	}
	b, err := r.Session.Breakpoint(given[0])
	if err == nil {
		b.Ignore = given[1]
	}
	return r.announce(b, err)
}

func (r *REPL) setCommands(args string) error {
	number, rest := splitCommand(args)
	if _, err := strconv.Atoi(number); err != nil {
		number, rest = "", args
	}
	list, err := r.chosen(number)
	if len(list) == 0 {
		return cmp.Or(err, errors.New("there is no breakpoint yet"))
	}
	lines := strings.Split(rest, ";")
	if rest == "" {
		lines, err = r.readBlock()
	}
	b := list[len(list)-1]
	b.Commands = nil
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			b.Commands = append(b.Commands, line)
		}
	}
	return err
}

// readBlock reads lines up to one that says end.
func (r *REPL) readBlock() (lines []string, err error) {
	if r.readLine == nil {
		return nil, errors.New("give the commands on this line, with semicolons between them")
	}
	for {
		line, err := r.readLine("> ")
		if errors.Is(err, io.EOF) || strings.TrimSpace(line) == "end" {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
}

func (r *REPL) infoBreakpoints(string) error {
	for _, b := range r.Session.Breakpoints() {
		r.say("%d: %s %s (hits: %d)", b.ID, b.Kind, r.describeBreakpoint(b), b.Hits)
		if len(b.Commands) > 0 {
			r.say("  then %s", strings.Join(b.Commands, "; "))
		}
	}
	if len(r.Session.Breakpoints()) == 0 {
		r.say("There are no breakpoints.")
	}
	return nil
}
