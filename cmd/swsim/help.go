package main

import (
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
)

const helpWidth = 100

// release is set by the linker in a release build.
var release string

func init() {
	register(command{
		name: "help", operands: "[COMMAND]", summary: "show how to use a command",
		examples: []string{"swsim help run"},
		setup:    func(*pflag.FlagSet) action { return help },
	})
	register(command{
		name: "version", summary: "print the version",
		examples: []string{"swsim --version"},
		setup: func(*pflag.FlagSet) action {
			return func(e *env, _ []string) (int, error) {
				_, err := fmt.Fprintln(e.stdout, "swsim", version())
				return 0, err
			}
		},
	})
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func help(e *env, operands []string) (int, error) {
	if len(operands) == 0 {
		writeOverview(e.stdout)
		return 0, nil
	}
	c, err := findCommand(operands[0])
	if err == nil && c.verbatim {
		err = fmt.Errorf("%s is only for the scripts that swsim writes", c.name)
	} else if err == nil {
		c.writeHelp(e.stdout)
	}
	return 0, err
}

func writeOverview(w io.Writer) {
	fmt.Fprint(w, `swsim runs Fortran and C programs for Sunway processors (OpenACC and athread), and
names races, bad addresses, DMA faults and wrong copy clauses at the source line.

Usage: swsim COMMAND [FLAGS] [OPERANDS]

`)
	for _, c := range visibleCommands() {
		fmt.Fprintf(w, "  %-11s %s\n", c.name, c.summary)
	}
	fmt.Fprint(w, `
Exit status: 0, no error found; 1, errors found; 2, input that cannot be used; 3, a bug in swsim.
Run "swsim COMMAND --help" for flags and examples. NO_COLOR=1 turns colour off.
`)
}

func (c command) writeHelp(w io.Writer) {
	fmt.Fprintf(w, "Usage: swsim %s %s\n\n%s%s.\n", c.name, c.operands, strings.ToUpper(c.summary[:1]), c.summary[1:])
	if c.help != "" {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(c.help))
	}
	if flags, _ := c.flags(); flags.HasFlags() {
		fmt.Fprintf(w, "\nFlags:\n%s", flags.FlagUsagesWrapped(helpWidth))
	}
	fmt.Fprintf(w, "\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
}
