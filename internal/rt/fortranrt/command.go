package fortranrt

import (
	"strings"

	"swsim/cpe"
	"swsim/internal/rt/fortranrt/fio"
	"swsim/internal/rt/libc"
)

// The statuses of GET_COMMAND_ARGUMENT and its kin.
const (
	truncated      = -1
	noSuchVariable = 1
	noSuchArgument = 42
)

func commandFunctions() functions {
	return functions{
		"_f_argument_count": func(c *cpe.Core) { c.ReturnInt(int64(max(len(c.Job.Config.Args)-1, 0))) },
		"_f_argument":       argument,
		"_f_command":        func(c *cpe.Core) { answer(c, 0, strings.Join(c.Job.Config.Args, " "), 0) },
		"_f_environment":    environment,
	}
}

// answer stores value in the string at argument i, and returns its length and a status.
func answer(c *cpe.Core, i int, value string, status int64) {
	dst := buffer(c, i)
	if fio.Assign(dst, value); !c.Ptr(i).IsNull() && len(dst) < len(value) {
		status = truncated
	}
	c.ReturnInt(int64(len(value)), status)
}

func argument(c *cpe.Core) {
	if n := c.Int(0); n >= 0 && n < int64(len(c.Job.Config.Args)) {
		answer(c, 1, c.Job.Config.Args[n], 0)
	} else {
		answer(c, 1, "", noSuchArgument)
	}
}

func environment(c *cpe.Core) {
	if value, isSet := libc.LookupEnv(c, strings.TrimRight(string(text(c, 0)), " ")); isSet {
		answer(c, 2, value, 0)
	} else {
		answer(c, 2, "", noSuchVariable)
	}
}
