package cpe

import (
	"fmt"
	"math/bits"

	"swsim/internal/diag"
	"swsim/internal/memory/race"
)

// A Bus is the direction of register communication.
type Bus int

const (
	RowBus Bus = iota
	ColumnBus
)

// A Register is the 256 bits of one message.
type Register [4]int64

const (
	// InboxDepth is the number of messages that can wait for a CPE on each bus. The
	// hardware's is not documented. This is more than it is reported to hold, with
	// the buffers of seven senders, so that no working program deadlocks here.
	InboxDepth = 64
	// Broadcast is the bit of a destination that sends to the seven other CPEs.
	Broadcast     = 8
	messageCycles = 10
)

type message struct {
	value   Register
	stamp   race.Stamp
	arrives int64
}

type inbox struct {
	head, count uint
	messages    [InboxDepth]message
}

// Send sends a register to a column of c's row, or to a row of its column.
func Send(c *Core, bus Bus, to int64, value Register) bool {
	if to < 0 || to >= 2*Broadcast {
		c.Trap(diag.Finding{Code: diag.Runtime,
			Message: fmt.Sprintf("%s sends a register to destination %d, which does not exist", c, to),
			Fix:     "give a column (putr) or a row (putc) from 0 to 7, or 8 to broadcast"},
			Fault{Kind: RegisterFault})
	}
	line, target := OwnRow(c), c.ID&^(Side-1)+int(to)
	if bus == ColumnBus {
		line = OwnColumn(c)
		target = c.ID%Side + int(to)*Side
	}
	targets := line &^ c.Mask()
	if to < Broadcast {
		targets = 1 << target
	}
	s := &c.Group.cluster
	for rest := targets; rest != 0; rest &= rest - 1 {
		if s.inboxes[bits.TrailingZeros64(rest)][bus].count == InboxDepth {
			c.Block(Wait{What: "to send a register to a full buffer", For: rest & -rest, Register: Sending})
			return false
		}
	}
	m := message{value, c.Thread.Release(), c.Cycles() + messageCycles}
	for ; targets != 0; targets &= targets - 1 {
		in := &s.inboxes[bits.TrailingZeros64(targets)][bus]
		in.messages[(in.head+in.count)%InboxDepth] = m
		in.count++
	}
	return true
}

// A RegisterWait is a register instruction that blocks.
type RegisterWait uint8

const (
	Sending RegisterWait = iota + 1
	ReceivingFromRow
	ReceivingFromColumn
)

var receiving = [...]Wait{
	RowBus:    {What: "for a register from the row (getr)", Register: ReceivingFromRow},
	ColumnBus: {What: "for a register from the column (getc)", Register: ReceivingFromColumn},
}

// Receive takes the oldest message from a bus. The result is nil if c must wait,
// and is valid until another core runs.
func Receive(c *Core, bus Bus) *Register {
	in := &c.Group.cluster.inboxes[c.ID][bus]
	if in.count == 0 {
		c.Block(receiving[bus])
		return nil
	}
	m := &in.messages[in.head%InboxDepth]
	in.head = in.head + 1
	in.count = in.count - 1
	c.Thread.Acquire(m.stamp)
	c.AdvanceTo(m.arrives)
	return &m.value
}

// Pending returns the number of messages that wait for a CPE on a bus.
func Pending(c *Core, bus Bus) int { return int(c.Group.cluster.inboxes[c.ID][bus].count) }
