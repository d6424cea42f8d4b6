package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"swsim/internal/debug"
	"swsim/internal/debug/dap"
	"swsim/internal/diag"
	"swsim/internal/driver/build"
)

func init() {
	register(command{
		name: "dap", summary: "serve the debugger to an editor", simulates: true,
		help: `
Speaks the Debug Adapter Protocol on standard input and output. A launch request gives "program" or
"files", and may give "flags" (those of "swsim debug"), "args", "cwd" and "stopOnEntry".`,
		examples: []string{"swsim dap"},
		setup:    func(*pflag.FlagSet) action { return serveDAP },
	})
}

func serveDAP(e *env, operands []string) (int, error) {
	if len(operands) > 0 {
		return 0, errors.New("dap takes no files: the editor names them in its launch request")
	}
	return 0, dap.Serve(e.stdin, e.stdout, func(args []string, stdout, stderr io.Writer, findings *diag.List) (*debug.Session, error) {
		var t target
		flags := pflag.NewFlagSet("launch", pflag.ContinueOnError)
		flags.Usage = func() {}
		t.addFlags(flags)
		if err := flags.Parse(build.RespellFlags(args)); err != nil {
			return nil, fmt.Errorf("%w%s", err, suggestFlag(err, flags))
		}
		t.Stdout, t.Stderr = stdout, stderr
		return t.open(flags, findings)
	})
}
