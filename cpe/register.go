package cpe

import (
	"fmt"
	"math/bits"

	"swsim/internal/compile/exe"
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
	sent    sending
	// rival is the message before it, if nothing keeps this one from overtaking that.
	rival sending
}

// A sending is who sent a message, from where, and at which of its ticks.
type sending struct {
	site        *exe.Site
	cpe         int
	time        uint64
	isBroadcast bool
}

type inbox struct {
	lastSent    sending
	lastReceive *exe.Site
	lastValue   Register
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
	sent := sending{c.UserSite(), c.ID, c.Thread.Now(), to >= Broadcast}
	stamp := c.Thread.Release()
	for ; targets != 0; targets &= targets - 1 {
		in := &s.inboxes[bits.TrailingZeros64(targets)][bus]
		m := &in.messages[(in.head+in.count)%InboxDepth]
		m.value, m.stamp, m.arrives = value, stamp, c.Cycles()+messageCycles
		m.sent, m.rival = sent, in.lastSent
		if c.Group.Race.Knows(c.Thread, c.Group.Cores[m.rival.cpe].Number, m.rival.time) {
			m.rival.site = nil
		}
		in.lastSent = sent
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
	if m.rival.site != nil && m.value != in.lastValue && dependsOnOrder(in.lastReceive.Receipt, c.Site.Receipt) {
		c.reportOvertaking(m, in.lastReceive)
	}
	in.lastReceive, in.lastValue = c.Site, m.value
	c.Thread.Acquire(m.stamp)
	c.AdvanceTo(m.arrives)
	return &m.value
}

// Pending returns the number of messages that wait for a CPE on a bus.
func Pending(c *Core, bus Bus) int { return int(c.Group.cluster.inboxes[c.ID][bus].count) }

// dependsOnOrder reports whether two receives in a row would do something else if their messages changed places.
func dependsOnOrder(first, second exe.Receipt) bool {
	if first.Fate == exe.UnknownFate || second.Fate == exe.UnknownFate {
		return false
	}
	return first != second || first.Fate == exe.Listed
}

func (c *Core) reportOvertaking(m *message, firstReceive *exe.Site) {
	c.once(repeat{site: c.Site.ID, other: firstReceive.ID}, c.blame(), func() {
		c.Report(diag.Finding{Code: diag.Race, Severity: diag.Warning,
			Message: fmt.Sprintf("%s takes this message to be from %s, but those of %[2]s and %s come in no fixed order", c, CoreName(m.sent.cpe), CoreName(m.rival.cpe)),
			Related: []diag.Related{
				{Pos: m.sent.site.Pos, Message: CoreName(m.sent.cpe) + " sends here"},
				{Pos: m.rival.site.Pos, Message: CoreName(m.rival.cpe) + " sends here"},
				{Pos: firstReceive.Pos, Message: "the other message is received here"}},
			Details: []string{"a bus has one queue for all senders; this assumes that the receiver does not tell them apart by their contents"},
			Fix:     "put a barrier between the two sends, or let the receiver ask for each message in turn"})
	})
}

// ReportUnreceived reports the messages that are left when a program ends.
func ReportUnreceived(g *Group) {
	for id, c := range g.Cores[:CPEs] {
		for bus := range g.cluster.inboxes[id] {
			in := &g.cluster.inboxes[id][bus]
			sent := in.messages[in.head%InboxDepth].sent
			isBystander := sent.isBroadcast && in.lastReceive == nil && g.hasReceiverOn(Bus(bus), c)
			if in.count == 0 || c.State != Idle || isBystander {
				continue
			}
			f := diag.Finding{Code: diag.Runtime, Severity: diag.Warning, Pos: sent.site.Pos, Routine: sent.site.Func.Display,
				Message: fmt.Sprintf("%s never receives this message of %s", c, CoreName(sent.cpe)),
				Details: []string{fmt.Sprintf("its buffer still holds %d when the program ends; the next receive there would get an old message", in.count)},
				Fix:     "receive as many messages as are sent"}
			if in.lastReceive != nil {
				f.Related = []diag.Related{{Pos: in.lastReceive.Pos, Message: "its last receive is here"}}
			}
			c.Report(f)
		}
	}
}

// hasReceiverOn reports whether any CPE of c's row or column has ever received from that bus.
func (g *Group) hasReceiverOn(bus Bus, c *Core) bool {
	line := OwnRow(c)
	if bus == ColumnBus {
		line = OwnColumn(c)
	}
	for ; line != 0; line &= line - 1 {
		if g.cluster.inboxes[bits.TrailingZeros64(line)][bus].lastReceive != nil {
			return true
		}
	}
	return false
}
