package cpe

import (
	"hash/crc32"

	"swsim/internal/diag/source"
	"swsim/internal/memory"
)

// A Choice sums up what a statement has received from whoever came first. Runs under two schedules can be compared by it.
type Choice struct {
	// Digest stands for what was stored at which address, in any order.
	Digest uint64
	// FillsSeveral says that a rank has received at more than one address, so that the order may matter.
	FillsSeveral bool
	places       map[int]int64 // the last address, by rank
}

// NoteChoice records that the statement at pos stores, at an address, data that the schedule has chosen.
func (c *Core) NoteChoice(pos source.Pos, to memory.Pointer, data []byte) {
	if c.Job.Choices == nil {
		c.Job.Choices = map[source.Pos]*Choice{}
	}
	choice := c.Job.Choices[pos]
	if choice == nil {
		choice = &Choice{places: map[int]int64{}}
		c.Job.Choices[pos] = choice
	}
	last, hasLast := choice.places[c.Process.Rank]
	choice.FillsSeveral = choice.FillsSeveral || hasLast && last != to.Addr()
	choice.places[c.Process.Rank] = to.Addr()
	choice.Digest += uint64(crc32.ChecksumIEEE(data)) * uint64(to.Addr())
}
