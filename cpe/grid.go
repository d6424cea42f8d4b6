package cpe

import (
	"fmt"

	"swsim/internal/diag"
)

// The size of a core group. The MPE is core number CPEs.
const (
	CPEs = 64
	Side = 8 // rows and columns
	MPE  = CPEs
)

// A Chip describes one generation of the processor.
type Chip struct {
	Name     string
	LDMSize  int64
	MainSize int64   // bytes of one core group's main memory
	Hz       float64 // of a CPE
	Pro      bool
	Groups   int // core groups
}

// The chips that swsim simulates.
var (
	SW26010    = Chip{"sw26010", 64 << 10, 8 << 30, 1.45e9, false, 4}
	SW26010Pro = Chip{"sw26010-pro", 256 << 10, 16 << 30, 2.25e9, true, 6}
)

// All is the set of all CPEs.
const All = 1<<CPEs - 1

// Row returns the CPEs of a row.
func Row(row int) uint64 { return 0xff << (Side * row) }

// Column returns the CPEs of a column.
func Column(column int) uint64 { return 0x0101_0101_0101_0101 << column }

// Rows returns the CPEs of the rows in a mask.
func Rows(mask uint8) (cpes uint64) {
	for row := range Side {
		cpes |= Row(row) * uint64(mask>>row&1)
	}
	return cpes
}

// Columns returns the CPEs of the columns in a mask.
func Columns(mask uint8) uint64 { return Column(0) * uint64(mask) }

// OwnRow returns the CPEs of c's row.
func OwnRow(c *Core) uint64 { return Row(c.ID / Side) }

// OwnColumn returns the CPEs of c's column.
func OwnColumn(c *Core) uint64 { return Column(c.ID % Side) }

// Block returns the CPEs of the aligned rectangle of a size that holds c.
func Block(c *Core, rows, columns int) uint64 {
	band := func(at, width int) uint8 { return uint8((1<<width - 1) << (at / width * width)) }
	return Rows(band(c.ID/Side, rows)) & Columns(band(c.ID%Side, columns))
}

// Peer returns the set that holds CPE id. It ends the job if there is no such CPE.
func Peer(c *Core, id int64) uint64 { return 1 << InArray(c, id) }

// InRow returns the number of the CPE in a column of c's row.
func InRow(c *Core, column int64) int {
	return c.ID&^(Side-1) + index(c, column, Side, "column")
}

// InColumn returns the number of the CPE in a row of c's column.
func InColumn(c *Core, row int64) int {
	return c.ID%Side + Side*index(c, row, Side, "row")
}

// InArray checks the number of a CPE.
func InArray(c *Core, id int64) int { return index(c, id, CPEs, "CPE") }

func index(c *Core, i, count int64, what string) int {
	if i < 0 || i >= count {
		c.Trap(diag.Finding{Code: diag.Runtime,
			Message: fmt.Sprintf("%s names %s %d in %s, but they run from 0 to %d", c, what, i, c.Site.Callee, count-1),
			Fix:     "treat the CPEs at the edge of the array separately"}, Fault{Kind: DMAFault})
	}
	return int(i)
}
