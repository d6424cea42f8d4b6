package fortranrt

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/machine"
)

func controlFunctions() functions {
	return functions{
		"_f_allocate":       allocate,
		"_f_deallocate":     deallocate,
		"_f_stop":           func(c *machine.Core) { stop(c, "", c.Int(0)) },
		"_f_stop_int":       func(c *machine.Core) { stop(c, strconv.FormatInt(c.Int(1), 10), c.Int(1)) },
		"_f_stop_string":    func(c *machine.Core) { stop(c, string(text(c, 1)), c.Int(0)) },
		"_f_pause":          func(c *machine.Core) { fmt.Fprintf(c.Stderr, "PAUSE %s\n", text(c, 0)) },
		"_f_exit":           func(c *machine.Core) { c.Exit(int(uint8(c.Int(0)))) },
		"_f_abort":          func(c *machine.Core) { fatal(c, "the program calls ABORT") },
		"_f_error":          func(c *machine.Core) { fatal(c, errorMessage(c)) },
		"_f_error_continue": func(c *machine.Core) { c.Report(diag.Finding{Code: diag.Runtime, Message: errorMessage(c)}) },
	}
}

// fatal ends the job with a finding. It does not return.
func fatal(c *machine.Core, message string) {
	c.Trap(diag.Finding{Code: diag.Runtime, Message: message}, machine.Fault{})
}

func errorMessage(c *machine.Core) string {
	message := string(text(c, 0))
	for i := 2; i < c.NumArgs(); i++ {
		message = strings.Replace(message, "%d", strconv.FormatInt(c.Int(i), 10), 1)
	}
	return message
}

func stop(c *machine.Core, code string, status int64) {
	if isError := c.Int(0) != 0; isError {
		fmt.Fprintf(c.Stderr, "ERROR STOP %s\n", code)
		c.Abort(int(uint8(status)))
	} else if code != "" {
		fmt.Fprintf(c.Stderr, "STOP %s\n", code)
	}
	c.Exit(int(uint8(status)))
}

func allocate(c *machine.Core) {
	name := string(text(c, 1))
	if o := c.Malloc(max(c.Int(0), 0), name); o != nil {
		c.ReturnPtr(o.Start)
	} else if hasStat := c.Int(3) != 0; hasStat {
		c.ReturnPtr(0)
	} else {
		c.Trap(diag.Finding{Code: diag.Limit, Variable: name,
			Message: fmt.Sprintf("there is no room for the %d bytes of %s", c.Int(0), cmp.Or(name, "a temporary array")),
			Fix:     fmt.Sprintf("use a smaller problem: swsim holds at most %d MB of data", machine.MaxData>>20)}, machine.Fault{})
	}
}

func deallocate(c *machine.Core) {
	p := c.Ptr(0)
	if p.IsNull() {
		return
	}
	o := c.ObjectOf(p)
	isBlock := o != nil && o.Kind == machine.HeapObject && o.Offset(p) == 0
	if isBlock && !o.Freed {
		c.Free(o)
		return
	}
	name := string(text(c, 1))
	f := diag.Finding{Code: diag.Runtime, Variable: name,
		Message: fmt.Sprintf("%s is deallocated, but does not point to the whole of something that was allocated", name),
		Fix:     "use NULLIFY to end a pointer's association"}
	if isBlock {
		f.Code, f.Message = diag.UseAfterFree, fmt.Sprintf("%s is deallocated, but its memory has been freed already", name)
		f.Related = []diag.Related{{Pos: o.FreedAt, Message: "it is freed here"}}
	}
	c.Report(f)
}
