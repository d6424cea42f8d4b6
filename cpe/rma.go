package cpe

import (
	"fmt"

	"swsim/dma"
	"swsim/internal/diag"
	"swsim/internal/machine"
)

// Peer returns the set that holds CPE id. It ends the job if there is no such CPE.
func Peer(c *machine.Core, id int64) uint64 { return 1 << InArray(c, id) }

// InRow returns the number of the CPE in a column of c's row.
func InRow(c *machine.Core, column int64) int {
	return c.ID&^(machine.Side-1) + index(c, column, machine.Side, "column")
}

// InColumn returns the number of the CPE in a row of c's column.
func InColumn(c *machine.Core, row int64) int {
	return c.ID%machine.Side + machine.Side*index(c, row, machine.Side, "row")
}

// InArray checks the number of a CPE.
func InArray(c *machine.Core, id int64) int { return index(c, id, machine.CPEs, "CPE") }

func index(c *machine.Core, i, count int64, what string) int {
	if i < 0 || i >= count {
		c.Trap(diag.Finding{Code: diag.Runtime,
			Message: fmt.Sprintf("%s names %s %d in %s, but they run from 0 to %d", c, what, i, c.Site.Callee, count-1),
			Fix:     "treat the CPEs at the edge of the array separately"}, machine.Fault{Kind: machine.DMAFault})
	}
	return int(i)
}

// RMA starts a transfer between LDMs, and with wait set also waits for the local
// end of it. It uses c.Stage.
func RMA(c *machine.Core, r *dma.Copy, wait bool) bool {
	if c.Stage > 0 {
		dma.FinishCopy(c)
		return true
	}
	dma.StartCopy(c, r)
	if wait {
		// The other CPEs get a turn while it is in flight.
		c.Stage++
		c.Block(machine.Wait{What: "for an RMA"})
	}
	return !wait
}
