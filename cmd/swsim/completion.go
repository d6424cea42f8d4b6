package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// The scripts ask `swsim __complete WORD...` what the last word may become, and
// fall back on file names.
var completionScripts = map[string]string{
	"bash": `_swsim() { COMPREPLY=($(swsim __complete "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _swsim swsim
`,
	"zsh": `_swsim() { compadd -- $(swsim __complete "${(@)words[2,CURRENT]}") || _files; }
compdef _swsim swsim
`,
	"fish": `complete -c swsim -a '(swsim __complete (commandline -opc)[2..] (commandline -ct | string collect -a))'
`,
}

const shells = "bash|zsh|fish"

func init() {
	register(command{
		name: "completion", operands: shells, summary: "print a script that completes commands and flags",
		examples: []string{`eval "$(swsim completion bash)"`, "swsim completion fish | source"},
		setup: func(*pflag.FlagSet) action {
			return func(e *env, operands []string) (int, error) {
				script, ok := completionScripts[strings.Join(operands, " ")]
				if !ok {
					return 0, errors.New("name one shell: swsim completion " + shells)
				}
				_, err := fmt.Fprint(e.stdout, script)
				return 0, err
			}
		},
	})
	register(command{
		name: "__complete", operands: "WORD...", summary: "list what the last word may become", verbatim: true,
		setup: func(*pflag.FlagSet) action {
			return func(e *env, words []string) (int, error) {
				for _, candidate := range candidates(words) {
					if len(words) == 0 || strings.HasPrefix(candidate, words[len(words)-1]) {
						fmt.Fprintln(e.stdout, candidate)
					}
				}
				return 0, nil
			}
		},
	})
}

func candidates(words []string) []string {
	if len(words) <= 1 || words[0] == "help" {
		return commandNames()
	}
	c, err := findCommand(words[0])
	if err != nil {
		return nil
	}
	flags, _ := c.flags()
	previous, dashed := strings.CutPrefix(words[len(words)-2], "--")
	switch flag := flags.Lookup(previous); {
	case strings.HasPrefix(words[len(words)-1], "-"):
		return flagNames(flags)
	case dashed && flag != nil && strings.Contains(flag.Value.Type(), "|"):
		return strings.Split(flag.Value.Type(), "|")
	case c.name == "explain":
		return codeNames()
	case c.name == "completion":
		return strings.Split(shells, "|")
	}
	return nil
}
