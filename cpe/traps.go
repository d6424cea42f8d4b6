package cpe

import (
	"fmt"
	"math"
	"strings"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/ldm"
)

func (c *Core) reportFloat(site *exe.Site) {
	if c.checks.lastOverrun != nil {
		return // the zero that stands in for a bad load is the likely cause
	}
	c.once(repeat{site: site.ID}, c.blame(), func() {
		c.Report(diag.Finding{Code: diag.FPException, Severity: diag.Warning, Pos: site.Pos, Routine: site.Func.Display,
			Message: fmt.Sprintf("%s in %s", site.What, c.who(c.checks.iteration)),
			Details: []string{c.describeOperands(site), "every operand is finite, and the result is not; this stops the job if that exception is enabled, which is not known"},
			Fix:     "guard the operation, or check the values that reach it"})
	})
}

// describeOperands words the values that generated code has kept of an exception.
func (c *Core) describeOperands(site *exe.Site) string {
	values := &c.control.faultValues
	x, y := math.Float64frombits(uint64(values[0])), math.Float64frombits(uint64(values[1]))
	text := fmt.Sprintf("the largest operand has the magnitude %g", x)
	switch site.Operands {
	case 1:
		text = fmt.Sprintf("the operand is %g", x)
	case 2:
		text = fmt.Sprintf("the operands are %g and %g", x, y)
	}
	var indices []string
	for i, name := range site.Indices {
		indices = append(indices, fmt.Sprintf("%s=%d", name, values[FaultOperands+i]))
	}
	if len(indices) > 0 {
		text += ", at " + strings.Join(indices, ", ")
	}
	return text
}

func (c *Core) reportSubnormal(x float64) {
	c.once(repeat{site: c.Site.ID}, 0, func() {
		c.Report(diag.Finding{Code: diag.FPException, Severity: diag.Warning,
			Message: fmt.Sprintf("the MPE computes with the subnormal number %.3g", x),
			Details: []string{"on the SW26010 this ends the job with signal 8, unless the code is compiled with -OPT:IEEE_arith=1 or 2"},
			Fix:     "use that flag, or set numbers this small to zero where they arise"})
	})
}

func (c *Core) overflowStack(wanted int64, private bool) {
	name := c.Site.Func.Display
	if c.IsMPE() || private || c.Job.Config.StackInMain || wanted <= c.StackPointer()-c.Pad.HeapEnd() {
		code, limit := diag.Limit, c.Job.privateEnd()-memory.PrivateStart
		if c.IsMPE() {
			bottom, top := c.Process.stackOf(c)
			limit = top - bottom
			if c.Job.Config.HostStack == limit { // it is the user's own limit
				code = diag.Runtime
			}
		}
		c.Trap(diag.Finding{Code: code,
			Message: fmt.Sprintf("the stack of %s is full when %s needs %d bytes more: the limit is %.3g MB", c, name, wanted, float64(limit)/(1<<20)),
			Fix:     "end the recursion, or allocate large arrays on the heap"}, Fault{Kind: Segfault})
	}
	stack := c.Pad.Size - c.StackPointer() + wanted
	total := c.Pad.HeapEnd() + stack
	f := diag.Finding{Code: diag.LDMOverflow,
		Message: fmt.Sprintf("the stack of %s runs into its other data in %s: %d bytes are needed, and LDM has %d", c, name, total, c.Pad.Size),
		Details: []string{fmt.Sprintf("statics %d bytes, heap %d, stack %d", c.Pad.StaticEnd, c.Pad.HeapEnd()-ldm.RoundUp(c.Pad.StaticEnd, ldm.Granule), stack)},
		Fix:     fmt.Sprintf("use %d bytes less; the hardware does not notice this overflow, and overwrites the data", total-c.Pad.Size)}
	share := func(name string, size int64) {
		if size >= total/50 {
			f.Details = append(f.Details, fmt.Sprintf("%s: %d bytes", name, size))
		}
	}
	for _, v := range c.Site.Func.Vars {
		if size, ok := v.ConstSize(); ok && c.Site.Size != 0 && v.Addr == nil && v.Global == nil && v.Space == 0 {
			share(v.Name, size)
		}
	}
	for o := range c.Objects() {
		if o.Start.IsLDM() {
			share(o.String(), o.Size)
		}
	}
	c.Trap(f, Fault{Kind: Halted})
}

func (c *Core) callIndirect(p memory.Pointer) {
	f := diag.Finding{Code: diag.Runtime, Message: fmt.Sprintf("%s calls %#x, which is not a function", c, p.Addr())}
	if i, ok := c.Job.Image.FuncAt(p); ok {
		if name := c.Job.Image.Funcs[i].Name; c.Job.Image.Runtime[name] {
			c.beginCall(Lookup(c.Job.Libraries, name))
			return
		}
		f.Message = fmt.Sprintf("%s calls %s, which is compiled for the other kind of core", c, c.Job.Image.Funcs[i].Display)
		f.Fix = "neither side can run the other's code: compile the function for this side too"
	}
	c.Trap(f, Fault{Kind: IllegalInstruction, Address: p.Addr()})
}

// RecursionTooDeep ends the job because the host's stack for c has run out.
func (c *Core) RecursionTooDeep() {
	c.Guarded(func() {
		c.Trap(diag.Finding{Code: diag.Limit, Message: fmt.Sprintf("the calls of %s nest more than a million deep", c),
			Fix: "look for recursion that does not end"}, Fault{Kind: Segfault})
	})
}
