package repl

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"swsim/internal/debug"
	"swsim/internal/debug/expr"
	"swsim/internal/diag"
)

// A command is one entry of the table. Its run gets the text after its name.
type command struct {
	group    string // starts a new group in the help
	name     string
	aliases  []string
	args     string // "" if it takes none
	summary  string
	help     string
	examples []string
	repeats  bool // on Enter
	complete completer
	run      func(r *REPL, args string) error
}

var commands, infoCommands []command

func init() {
	const cores = "[cpe LIST|mpe] [rank N] [if EXPR]"
	infoCommands = []command{
		{name: "cpes", summary: "the 8x8 grid of CPEs, grouped by line", run: (*REPL).infoCPEs},
		{name: "ldm", summary: "a map of this CPE's LDM", run: (*REPL).infoLDM},
		{name: "dma", summary: "transfers in flight, and their replies", run: (*REPL).infoDMA},
		{name: "locals", summary: "the variables of this frame", run: (*REPL).infoLocals},
		{name: "registers", summary: "the machine registers that its assembly uses", run: (*REPL).infoRegisters},
		{name: "args", summary: "its arguments", run: (*REPL).infoArgs},
		{name: "breakpoints", aliases: []string{"watchpoints"}, summary: "breakpoints of every kind", run: (*REPL).infoBreakpoints},
		{name: "findings", summary: "all that has been found so far", run: (*REPL).infoFindings},
		{name: "ranks", summary: "where the MPE of each rank is", run: (*REPL).infoRanks},
	}
	commands = []command{
		{group: "Running", name: "run", aliases: []string{"r"}, summary: "run from the start",
			help:     "Every error finding stops the program just before the statement that causes it. Ctrl-C stops it too.",
			examples: []string{"run"}, run: (*REPL).run},
		{name: "start", summary: "run from the start to the first line", examples: []string{"start"}, run: (*REPL).start},
		{name: "continue", aliases: []string{"c"}, args: "[N]", summary: "let all cores run on", repeats: true,
			help: "With N, it passes N-1 hits of breakpoints.", examples: []string{"continue", "c 10"}, run: (*REPL).resume},
		{name: "step", aliases: []string{"s"}, args: "[all] [N]", summary: "go to the next line, into calls, spawns and regions", repeats: true,
			help: "Only the core in focus moves. The others run when it waits for them, and then pass their breakpoints, unless it is " +
				"the MPE. When a CPE returns from its kernel, the step ends at the MPE's next line. With all, every running CPE takes a step.",
			examples: []string{"step", "step 5", "step all"}, complete: completeWords("all"), run: stepping(debug.Line)},
		{name: "next", aliases: []string{"n"}, args: "[all] [N]", summary: "go to the next line, over calls", repeats: true,
			examples: []string{"next", "next all"}, complete: completeWords("all"), run: stepping(debug.Over)},
		{name: "stepi", aliases: []string{"si"}, args: "[all] [N]", summary: "run one IR instruction", repeats: true,
			examples: []string{"stepi"}, run: stepping(debug.Instruction)},
		{name: "finish", aliases: []string{"fin"}, summary: "run until this function or kernel returns", repeats: true,
			examples: []string{"finish"}, run: (*REPL).finish},
		{name: "until", aliases: []string{"u", "advance"}, args: "[all] [LOCATION]", summary: "run to a later line, or to a location", repeats: true,
			help: "Alone, it is next without going back up a loop. It also stops when the function returns. With all, every running " +
				"CPE is brought to the location, which is how to compare them with print all.",
			examples: []string{"until", "until 40", "until all slave.c:31"}, complete: completeLocation, run: (*REPL).until},

		{group: "Going back", name: "reverse-step", aliases: []string{"rs"}, args: "[N]", summary: "go back a line, into calls", repeats: true,
			help:     "The whole machine goes back, to when the core in focus was at that line. Output is not repeated afterwards, nor are files written twice.",
			examples: []string{"reverse-step", "rs 3"}, run: steppingBack(debug.Line)},
		{name: "reverse-next", aliases: []string{"rn"}, args: "[N]", summary: "go back a line, over calls", repeats: true,
			examples: []string{"reverse-next"}, run: steppingBack(debug.Over)},
		{name: "reverse-stepi", aliases: []string{"rsi"}, args: "[N]", summary: "go back one IR instruction", repeats: true,
			examples: []string{"reverse-stepi"}, run: steppingBack(debug.Instruction)},
		{name: "reverse-continue", aliases: []string{"rc"}, summary: "go back to the last hit of a breakpoint or watchpoint", repeats: true,
			help:     "At a watchpoint it stops just before the access. Without a hit it goes back to the first line.",
			examples: []string{"watch total", "reverse-continue"}, run: (*REPL).reverseContinue},
		{name: "other", summary: "go from a race to its other access, and back", examples: []string{"other"}, run: (*REPL).other},
		{name: "origin", args: "EXPR", summary: "go back to where a NaN or a wrong value was made",
			help: "It follows copies and transfers of any value, and the arithmetic that passes on a NaN, an infinity or an unset value. " +
				"Of an array it follows the first such element. It stops before the statement, and shows its operands; " +
				"use origin again on the one that is wrong.",
			examples: []string{"origin total", "origin u"}, complete: completeExpression, run: (*REPL).origin},

		{group: "Stopping", name: "break", aliases: []string{"b"}, args: "[LOCATION] " + cores, summary: "stop at FILE:LINE, LINE or FUNCTION",
			help:     "Without a location it is the present line. A condition may use $cpe, $row, $col, $group and $rank.",
			examples: []string{"break upwind", "break slave.c:31 cpe 0,8-15", "break 40 if i == 17 .and. u(i,j) < 0"},
			complete: completeLocation, run: (*REPL).setBreakpoint},
		{name: "tbreak", args: "[LOCATION] " + cores, summary: "stop there once", examples: []string{"tbreak 40"},
			complete: completeLocation, run: (*REPL).setTemporary},
		{name: "catch", args: "EVENT|CODE " + cores, summary: "stop before each spawn, transfer, barrier or finding",
			help: "The events are spawn, dma and barrier. Regions count as spawns, and RMA and the transfers of copy clauses as DMA. " +
				"The code of a finding stops before each new one with that code, also a warning or a note. The event warning stands for every code.",
			examples: []string{"catch spawn", "catch dma cpe 63", "catch fp-exception"}, complete: completeWords(debug.Catchable()...), run: (*REPL).catch},
		{name: "watch", args: "EXPR " + cores, summary: "stop when a value changes, also by DMA or RMA",
			help: "It watches the place that EXPR names now: a variable, an element, a section or an array. A place in LDM is that of the CPE " +
				"in focus. For a copied array it is the one in main memory. While a local variable does not exist, its watchpoint sleeps.",
			examples: []string{"watch total", "watch u(3,:)", "watch buf[5] if buf[5] > 1"}, complete: completeExpression, run: watching(debug.Watch)},
		{name: "rwatch", args: "EXPR " + cores, summary: "stop when a value is read, also by DMA or RMA",
			examples: []string{"rwatch a[100]"}, complete: completeExpression, run: watching(debug.ReadWatch)},
		{name: "delete", aliases: []string{"d"}, args: "[N]...", summary: "remove some breakpoints and watchpoints, or all",
			examples: []string{"delete 2", "delete"}, run: (*REPL).delete},
		{name: "disable", args: "[N]...", summary: "switch off some breakpoints and watchpoints, or all",
			examples: []string{"disable 2"}, run: switching(false)},
		{name: "enable", args: "[N]...", summary: "switch them on again", examples: []string{"enable"}, run: switching(true)},
		{name: "ignore", args: "N COUNT", summary: "let breakpoint N pass its next COUNT hits", examples: []string{"ignore 1 63"}, run: (*REPL).ignore},
		{name: "commands", args: "[N] [COMMAND; ...]", summary: "run commands at each stop of a breakpoint",
			help: "Without N it is the latest one. Without commands, type them one to a line, and then end. None at all removes them. " +
				"A command that moves the program is the last to run.",
			examples: []string{"commands 1 print i; continue", "commands"}, run: (*REPL).setCommands},

		{group: "Focus", name: "cpe", args: "[N]", summary: "look at a CPE",
			help:     "A CPE that has been spawned but has not had a turn is run to its first line.",
			examples: []string{"cpe 9"}, run: (*REPL).focusCPE},
		{name: "mpe", summary: "look at the MPE", examples: []string{"mpe"}, run: (*REPL).focusMPE},
		{name: "group", args: "[N]", summary: "look at a CPE of another core group, or list the groups", examples: []string{"group 1"}, run: (*REPL).focusGroup},
		{name: "thread", args: "[N]", summary: "look at a thread of the MPE, or list the threads", examples: []string{"thread 1"}, run: (*REPL).focusThread},
		{name: "rank", args: "[N]", summary: "look at the MPE of an MPI rank", examples: []string{"rank 1"}, run: (*REPL).focusRank},
		{name: "backtrace", aliases: []string{"bt", "where"}, args: "[N]", summary: "list the calls, and for a CPE then the MPE's",
			examples: []string{"backtrace"}, run: (*REPL).backtrace},
		{name: "up", args: "[N]", summary: "select the caller's frame", repeats: true, examples: []string{"up"}, run: moving(1)},
		{name: "down", args: "[N]", summary: "select the callee's frame", repeats: true, examples: []string{"down"}, run: moving(-1)},
		{name: "frame", aliases: []string{"f"}, args: "[N]", summary: "show or select a frame", examples: []string{"frame 1"}, run: (*REPL).selectFrame},

		{group: "Data", name: "print", aliases: []string{"p"}, args: "[/F] [all] EXPR", summary: "show a value, or with all a grid of every CPE's",
			help: "EXPR is in the language of the frame. Sections are a(1:n,j) in Fortran, and a[start:length] or *p@length in C. Operators " +
				"apply to whole arrays. A copied array shows its values in LDM and in main memory. F is x (hex), d, u, t (binary) or c. " +
				"The functions are " + strings.Join(expr.Functions(), ", ") + ".",
			examples: []string{"print u(i-1:i+1,j)", "print maxval(abs(u-v))", "print p->rows[2]", "print/x mask", "print all i"},
			complete: completeExpression, run: (*REPL).print},
		{name: "whatis", aliases: []string{"ptype"}, args: "EXPR", summary: "show a type, with bounds and components",
			examples: []string{"whatis u"}, complete: completeExpression, run: (*REPL).whatis},
		{name: "display", args: "[/F] [all] [EXPR]", summary: "print at every stop",
			examples: []string{"display total"}, complete: completeExpression, run: (*REPL).display},
		{name: "undisplay", args: "[N]...", summary: "remove some displays, or all", examples: []string{"undisplay 1"}, run: (*REPL).undisplay},
		{name: "set", args: "[var] PLACE = EXPR", summary: "assign a variable",
			help:     "For a copied array it assigns the piece in LDM. Going back past an assignment takes it back.",
			examples: []string{"set n = 10", "set u(:,1) = 0"}, complete: completeExpression, run: (*REPL).set},
		{name: "save", args: "FILE EXPR", summary: "write an array to a .npy or text file",
			help: "A name that ends in .npy gets NumPy's format, with the shape and subscript order of the source. Any other gets text " +
				"with all digits, and a line for each run of the fastest subscript.",
			examples: []string{"save u.npy u", "save edge.txt u(1,:)"}, complete: completeExpression, run: (*REPL).save},
		{name: "x", args: "[/NFU] ADDRESS", summary: "examine memory", repeats: true,
			help: "N is a count. F is x, d, u, t, c, f (floating point) or s (string). U is b, h, w or g, for 1, 2, 4 or 8 bytes. " +
				"ADDRESS is a number, a pointer, or a variable that stands for its own address.",
			examples: []string{"x/8fg buf", "x/16xw 0x60"}, complete: completeExpression, run: (*REPL).examine},
		{name: "list", aliases: []string{"l"}, args: "[LOCATION|FIRST,LAST|ir]", summary: "show source lines, or this function's IR", repeats: true,
			examples: []string{"list", "list upwind", "list 10,30", "list ir"}, complete: completeLocation, run: (*REPL).list},
		{name: "info", aliases: []string{"i"}, args: "TOPIC", summary: "show the state of the machine or of the debugger",
			examples: []string{"info cpes"}, complete: completeWords(commandNames(infoCommands, "")...), run: (*REPL).info},
		{name: "dump", args: "[FILE]", summary: "print the PC table that the real machine would",
			examples: []string{"dump", "dump crash.txt"}, complete: completePath, run: (*REPL).dump},
		{name: "decode", args: "[FILE]", summary: "explain a dump",
			help:     "Without a file, paste the dump and then a line that says end.",
			examples: []string{"decode job.log"}, complete: completePath, run: (*REPL).decode},

		{group: "Session", name: "help", aliases: []string{"h"}, args: "[COMMAND]", summary: "list the commands, or explain one",
			examples: []string{"help break"}, complete: func(*REPL, []string) []string { return commandNames(commands, "") }, run: (*REPL).help},
		{name: "quit", aliases: []string{"q", "exit"}, summary: "leave", examples: []string{"quit"},
			run: func(r *REPL, _ string) error { r.quit = true; return nil }},
	}
}

func (c *command) usage() string { return strings.TrimSpace(c.name + " " + c.args) }

func (c *command) call(r *REPL, args string) error {
	if c.args == "" && args != "" {
		return fmt.Errorf("%s takes no arguments", c.name)
	}
	if args == "" && !strings.HasPrefix(c.args, "[") && c.args != "" && c.name != "info" || args == "" && strings.HasSuffix(c.args, "EXPR") {
		return fmt.Errorf("the form is `%s`, as in `%s`", c.usage(), c.examples[0])
	}
	return c.run(r, args)
}

func commandNames(table []command, suffix string) (names []string) {
	for _, c := range table {
		names = append(names, c.name+suffix)
	}
	return names
}

// findCommand takes a name, an alias, or a prefix of only one name. parent is the
// command that the table belongs to, if any.
func findCommand(table []command, word, parent string) (*command, error) {
	var matches []string
	var found *command
	for i, c := range table {
		if c.name == word || slices.Contains(c.aliases, word) {
			return &table[i], nil
		} else if strings.HasPrefix(c.name, word) {
			found, matches = &table[i], append(matches, c.name)
		}
	}
	typed := strings.TrimSpace(parent + " " + word)
	switch near := diag.Nearest(word, commandNames(table, "")); {
	case len(matches) == 1:
		return found, nil
	case len(matches) > 1:
		return nil, fmt.Errorf("%q may be %s", typed, strings.Join(matches, " or "))
	case near != "":
		return nil, fmt.Errorf("there is no command %q; did you mean %s?", typed, strings.TrimSpace(parent+" "+near))
	}
	return nil, fmt.Errorf("there is no command %q; `%s` lists them", typed, strings.TrimSpace("help "+parent))
}

func (r *REPL) help(args string) error {
	if args == "" {
		for _, c := range commands {
			if c.group != "" {
				r.printf("%s\n", c.group)
			}
			r.printf("  %-21s %s\n", strings.Join(append([]string{c.name}, c.aliases[:min(len(c.aliases), 1)]...), ", "), c.summary)
		}
		r.printf("`help COMMAND` gives examples. Enter repeats a step, and Tab completes.\n")
		return nil
	}
	word, _ := splitCommand(args)
	c, err := findCommand(commands, word, "")
	if err != nil {
		return err
	}
	r.printf("%s\n%s\n", c.usage(), r.wrap("  "+strings.TrimSpace(sentence(c.summary)+" "+c.help)))
	if c.name == "info" {
		for _, topic := range infoCommands {
			r.printf("    %-12s %s\n", topic.name, topic.summary)
		}
	}
	if len(c.aliases) > 0 {
		r.printf("  Also: %s\n", strings.Join(c.aliases, ", "))
	}
	r.printf("Examples\n  %s\n", strings.Join(c.examples, "\n  "))
	return nil
}

func sentence(summary string) string { return capital(summary) + "." }

// WriteReference writes the commands as the manual lists them, in Markdown.
func WriteReference(w io.Writer) {
	cell := strings.NewReplacer("|", `\|`, "*", `\*`, "$", `\$`).Replace
	for _, c := range commands {
		if c.group != "" {
			fmt.Fprintf(w, "\n### %s\n\n| Command | Short | What it does |\n|---|---|---|\n", c.group)
		}
		fmt.Fprintf(w, "| `%s` | %s | %s |\n", strings.ReplaceAll(c.usage(), "|", `\|`), strings.Join(c.aliases, ", "), cell(strings.TrimSpace(sentence(c.summary)+" "+c.help)))
		if c.name == "info" {
			for _, topic := range infoCommands {
				fmt.Fprintf(w, "| `info %s` | | %s |\n", topic.name, sentence(topic.summary))
			}
		}
	}
}
