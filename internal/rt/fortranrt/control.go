package fortranrt

import (
	"fmt"
	"strconv"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/rt/catalog"
)

func controlFunctions() functions {
	return functions{
		"_f_stop":              func(c *cpe.Core) { stop(c, "", c.Int(0)) },
		"_f_stop_int":          func(c *cpe.Core) { stop(c, strconv.FormatInt(c.Int(1), 10), c.Int(1)) },
		"_f_stop_string":       func(c *cpe.Core) { stop(c, string(text(c, 1)), c.Int(0)) },
		"_f_stop_quietly":      func(c *cpe.Core) { terminate(c, c.Int(1)) },
		"_f_unsupported":       unsupported,
		"_f_pause":             func(c *cpe.Core) { fmt.Fprintf(c.Job.Config.Stderr, "PAUSE %s\n", text(c, 0)) },
		"_f_exit":              func(c *cpe.Core) { c.Exit(int(uint8(c.Int(0)))) },
		"_f_abort":             func(c *cpe.Core) { fatal(c, "the program calls ABORT") },
		"_f_backtrace":         backtrace,
		"_f_error":             func(c *cpe.Core) { fatal(c, errorMessage(c)) },
		catalog.ShapeCheck:     checkShape,
		catalog.SubscriptCheck: func(*cpe.Core) {}, // generated code makes the check
		"_f_error_continue":    func(c *cpe.Core) { c.Report(diag.Finding{Code: diag.Runtime, Message: errorMessage(c)}) },
	}
}

// backtrace says where the program stands, as every finding does.
func backtrace(c *cpe.Core) {
	c.Report(diag.Finding{Code: diag.Runtime, Severity: diag.Note, Message: "the program calls BACKTRACE"})
}

func checkShape(c *cpe.Core) {
	if c.Int(4) != 0 {
		c.Report(diag.Finding{Code: diag.Runtime, Message: errorMessage(c)})
	}
}

// fatal ends the job with a finding. It does not return.
func fatal(c *cpe.Core, message string) {
	c.Trap(diag.Finding{Code: diag.Runtime, Message: message}, cpe.Fault{})
}

func unsupported(c *cpe.Core) {
	c.Trap(diag.Finding{Code: diag.Unsupported, Message: string(text(c, 0)) + " is not supported"}, cpe.Fault{})
}

func errorMessage(c *cpe.Core) string {
	message := string(text(c, 0))
	for i := 2; i < c.NumArgs(); i++ {
		message = strings.Replace(message, "%d", strconv.FormatInt(c.Int(i), 10), 1)
	}
	return message
}

func stop(c *cpe.Core, code string, status int64) {
	if isError := c.Int(0) != 0; isError {
		fmt.Fprintf(c.Job.Config.Stderr, "ERROR STOP %s\n", code)
	} else if code != "" {
		fmt.Fprintf(c.Job.Config.Stderr, "STOP %s\n", code)
	}
	terminate(c, status)
}

// terminate ends the rank for STOP, and the whole job for ERROR STOP.
func terminate(c *cpe.Core, status int64) {
	if isError := c.Int(0) != 0; isError {
		c.Abort(int(uint8(status)))
	}
	c.Exit(int(uint8(status)))
}
