package libc

import (
	"fmt"
	"os"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// abortStatus is how a shell shows the signal that abort raises.
const abortStatus = 134

// user is the number of the user and of the group.
const user = 1000

// refused lists the functions that end a run as unsupported, under the reason.
// They link, so a program may hold calls that it never makes.
var refused = map[string]string{
	"a simulated program cannot start processes":            "system popen pclose fork vfork execl execlp execv execvp execve wait waitpid",
	"a simulated program cannot use the network":            "socket connect bind listen accept gethostbyname",
	"swsim does not deliver signals":                        "raise kill alarm",
	"swsim cannot jump between functions":                   "setjmp longjmp",
	"swsim does not run handlers at exit":                   "atexit",
	"swsim does not map memory or load libraries":           "mmap munmap dlopen",
	"swsim does not make links or change permissions":       "link symlink readlink chmod",
	"swsim does not share an open file between descriptors": "dup dup2 pipe",
	"the program's stack is not open to it":                 "backtrace backtrace_symbols",
	"swsim has no floating-point environment":               "fesetround feclearexcept fetestexcept feenableexcept",
}

func refuse(c *cpe.Core, message string) {
	c.Trap(diag.Finding{Code: diag.Unsupported, Message: message}, cpe.Fault{})
}

func processFunctions() functions {
	exit := func(c *cpe.Core) { c.Exit(int(uint8(c.Int(0)))) }
	all := functions{
		"exit": exit, "_exit": exit, "_Exit": exit,
		"abort": func(c *cpe.Core) { abort(c, "the program calls abort") },
		"__assert_fail": func(c *cpe.Core) {
			abort(c, fmt.Sprintf("the assertion %s fails on %s", stringArg(c, 0), c))
		},
		"getenv": returningPtr(getenv),
		"setenv": setenv,
		"putenv": func(c *cpe.Core) {
			name, value, _ := strings.Cut(stringArg(c, 0), "=")
			stateOf(c).environment[name] = &value
		},
		"unsetenv": func(c *cpe.Core) { stateOf(c).environment[stringArg(c, 0)] = nil },

		"getpid": func(c *cpe.Core) { c.ReturnInt(1000 + int64(c.Process.Rank)) },
		"gethostname": func(c *cpe.Core) {
			name := HostName(c.Process.Rank)
			storeText(c, c.Ptr(0), []byte(name[:min(int64(len(name)), max(sizeArg(c, 1)-1, 0))]))
		},
		"fegetround":  constant(0), // to nearest
		"getpagesize": constant(pageSize),
		"sysconf":     returning(sysconf),
		"setlocale":   func(c *cpe.Core) { c.ReturnPtr(staticText(c, "C")) },
		// No signal is ever delivered: a fault ends the run with a finding.
		"signal": constant(0), "sigaction": constant(0), "sigprocmask": constant(0),
		"sigemptyset": constant(0), "sigfillset": constant(0), "sigaddset": constant(0), "sigdelset": constant(0),
		"getuid": constant(user), "geteuid": constant(user), "getgid": constant(user), "getppid": constant(1), "umask": constant(0o022),
	}
	for reason, names := range refused {
		for name := range strings.FieldsSeq(names) {
			all[name] = func(c *cpe.Core) { refuse(c, name+" is not supported: "+reason) }
		}
	}
	return all
}

func abort(c *cpe.Core, message string) {
	c.Report(diag.Finding{Code: diag.Runtime, Message: message})
	c.Abort(abortStatus)
}

// LookupEnv returns a variable of the environment, as the program has changed it.
func LookupEnv(c *cpe.Core, name string) (value string, ok bool) {
	changed, isChanged := stateOf(c).environment[name]
	if !isChanged {
		return os.LookupEnv(name)
	}
	if changed == nil {
		return "", false
	}
	return *changed, true
}

func getenv(c *cpe.Core) memory.Pointer {
	if value, ok := LookupEnv(c, stringArg(c, 0)); ok {
		return staticText(c, value)
	}
	return 0
}

func setenv(c *cpe.Core) {
	name, value, overwrite := stringArg(c, 0), stringArg(c, 1), c.Int(2) != 0
	if _, exists := LookupEnv(c, name); overwrite || !exists {
		stateOf(c).environment[name] = &value
	}
}

func sysconf(c *cpe.Core) int64 {
	const clockTicks, page, processorsConfigured, processorsOnline = 2, 30, 83, 84
	switch c.Int(0) {
	case clockTicks:
		return ticksPerSecond
	case page:
		return pageSize
	case processorsConfigured, processorsOnline:
		return 1
	}
	return status(c, errInvalid)
}

// Node returns the number of the node that a rank runs on. A chip has four core groups.
func Node(rank int) int { return rank / 4 }

// HostName returns the name of that node.
func HostName(rank int) string { return fmt.Sprintf("vn%06d", Node(rank)) }
