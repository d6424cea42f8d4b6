package repl

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/debug"
	"swsim/internal/debug/expr"
	"swsim/internal/diag/report"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

func (r *REPL) info(args string) error {
	if args == "" {
		return r.help("info")
	}
	word, rest := splitCommand(args)
	topic, err := findCommand(infoCommands, word, "info")
	if err != nil {
		return err
	}
	return topic.call(r, rest)
}

// A group is the CPEs that do the same thing at the same line.
type group struct {
	cpes            uint64
	place, activity string
}

func (r *REPL) groupCPEs() (groups []group) {
	s := r.Session
	for _, c := range s.Focus().Group.Cores[:cpe.CPEs] {
		g := group{activity: s.Activity(c)}
		if f := s.Top(c); f.Func != nil {
			g.place = " in " + describe(f)
		}
		i := slices.IndexFunc(groups, func(other group) bool { return other.place == g.place && other.activity == g.activity })
		if i < 0 {
			i, groups = len(groups), append(groups, g)
		}
		groups[i].cpes |= c.Mask()
	}
	return groups
}

// groupLetters has one for each CPE, since each may be a group of its own.
const groupLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789#@"

var plurals = map[string]string{"is": "are", "has": "have", "waits": "wait"}

func (r *REPL) showGroups(groups []group, lettered bool) {
	for i, g := range groups {
		verb, rest, _ := strings.Cut(g.activity, " ")
		if bits.OnesCount64(g.cpes) > 1 {
			verb = plurals[verb]
		}
		label := ""
		if lettered {
			label = groupLetters[i:i+1] + ": "
		}
		r.say("%s%s %s %s%s", label, cpe.CPEList(g.cpes), verb, rest, g.place)
	}
}

func (r *REPL) infoCPEs(string) error {
	groups := r.groupCPEs()
	var cells [cpe.CPEs]string
	for id := range cells {
		i := slices.IndexFunc(groups, func(g group) bool { return g.cpes>>id&1 != 0 })
		if cells[id] = groupLetters[i : i+1]; id == r.Session.Focus().ID {
			cells[id] = "*" + cells[id]
		}
	}
	r.printGrid(cells)
	r.showGroups(groups, true)
	return nil
}

func (r *REPL) infoRanks(string) error {
	s := r.Session
	for _, m := range s.Job.Ranks {
		r.say("%-2s rank %d %s", marker(m == s.Focus().Process), m.Rank, r.whereabouts(m.Main()))
	}
	return nil
}

// whereabouts says what a core is doing, and where.
func (r *REPL) whereabouts(c *cpe.Core) string {
	if f := r.Session.Top(c); f.Func != nil {
		return r.Session.Activity(c) + " in " + describe(f)
	}
	return r.Session.Activity(c)
}

func (r *REPL) infoLDM(string) error {
	c := r.Session.Focus()
	areas, err := r.Session.LDMMap(c)
	if err != nil {
		return err
	}
	totals := map[debug.AreaUse]int64{}
	r.printf("address    bytes  use\n")
	for _, a := range areas {
		totals[a.Use] += a.Size
		r.printf("%s\n", strings.TrimRight(fmt.Sprintf("0x%05x %8d  %-8s %s", a.Start, a.Size, a.Use, report.Printable(a.Name)), " "))
	}
	var parts []string
	for _, use := range []debug.AreaUse{debug.Static, debug.Buffer, debug.Heap, debug.Stack} {
		parts = append(parts, fmt.Sprintf("%s %d", use, totals[use]))
	}
	r.say("%d of %d bytes are free: %s", totals[debug.Free], c.Pad.Size, strings.Join(parts, ", "))
	return nil
}

// infoDMA lists the transfers of the CPE in focus, or from the MPE those of all.
func (r *REPL) infoDMA(string) error {
	focus, shown := r.Session.Focus(), false
	for _, c := range focus.Group.Cores[:cpe.CPEs] {
		if c != focus && !focus.IsMPE() {
			continue
		}
		for _, end := range dma.InFlight(c) {
			shown = true
			r.showTransfer(c, end)
		}
	}
	if !shown && focus.IsMPE() {
		r.say("No CPE has a transfer in flight.")
	} else if !shown {
		r.say("%s has no transfer in flight.", focus)
	}
	return nil
}

func (r *REPL) showTransfer(c *cpe.Core, end *dma.End) {
	t, language := end.Transfer, r.frame().Language()
	at := func(c *cpe.Core, p memory.Pointer) string {
		if name := expr.Describe(c, p, language); name != "" {
			return fmt.Sprintf("%#x <%s>", p.Addr(), name)
		}
		return fmt.Sprintf("%#x", p.Addr())
	}
	kind, verb, there := "DMA", "put", "main memory "+at(c, t.Memory)
	if t.Op == dma.Get {
		verb = "get"
	}
	if t.Remote {
		other := t.Ends[slices.IndexFunc(t.Ends, func(e dma.End) bool { return e.Incoming != end.Incoming || len(t.Ends) == 1 })]
		kind, there = "RMA", fmt.Sprintf("LDM of CPE %d %s", other.CPE, at(c.Group.Cores[other.CPE], other.Buffer))
	}
	shape := fmt.Sprintf("%d bytes", t.Size)
	if t.Stride != 0 && t.Block > 0 {
		shape += fmt.Sprintf(" in blocks of %d, %d apart", t.Block, t.Stride)
	}
	if t.Issuer != c.ID {
		shape += ", by " + cpe.CoreName(t.Issuer)
	}
	r.say("%s: %s %s of %s, started at %s", c, kind, verb, shape, t.Site.Pos.FileLine())
	from, to := there, "LDM "+at(c, end.Buffer)
	if !end.Incoming {
		from, to = to, from
	}
	r.say("  from  %s", from)
	r.say("  to    %s", to)
	if !end.Reply.IsNull() {
		r.say("  reply %s = %s", at(c, end.Reply), expr.InMemory(c, end.Reply, expr.Builtin("int")).Format(ir.C, 0))
	}
}

func (r *REPL) infoLocals(string) error {
	arguments, others := r.frame().Locals()
	return r.showVariables(append(arguments, others...), "variables")
}

func (r *REPL) infoRegisters(string) error {
	_, names := r.frame().Locals()
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, "$") })
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return r.showVariables(names, "registers in use here")
}

func (r *REPL) infoArgs(string) error {
	arguments, _ := r.frame().Locals()
	return r.showVariables(arguments, "arguments")
}

// showVariables gives each variable at most one line.
func (r *REPL) showVariables(names []string, what string) error {
	if _, err := r.stack(); err != nil {
		return err
	}
	f := r.frame()
	for _, name := range names {
		result, err := f.Evaluate(name)
		if err != nil {
			continue
		}
		if len(result.Value.Dims) > 0 && result.Value.Count() > 0 {
			name += result.Value.Bounds(f.Language())
		}
		if result.Copied && !result.Outside {
			name += " in LDM"
		}
		line := []rune(report.Printable(name + " = " + result.Value.Format(f.Language(), 0)))
		if len(line) > screenWidth {
			line = append(line[:screenWidth-3], []rune("...")...)
		}
		r.printf("%s\n", string(line))
	}
	if len(names) == 0 {
		r.say("There are no %s.", what)
	}
	return nil
}

func (r *REPL) infoFindings(string) error {
	findings := report.New(r.Session.AllFindings(), nil)
	if len(findings.Findings) == 0 {
		r.say("Nothing has been found.")
		return nil
	}
	return findings.Write(r.Out, report.Text, r.Color)
}
