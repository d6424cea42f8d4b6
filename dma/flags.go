package dma

import (
	"bytes"

	"swsim/internal/machine"
)

// Flagging buffers would be a third of the time of a DMA-bound kernel. Most have
// no other flag, and then block copies do what ChangeFlags would do word by word.

var (
	allIncoming = bytes.Repeat([]byte{byte(machine.Incoming)}, 4096)
	allOutgoing = bytes.Repeat([]byte{byte(machine.Outgoing)}, 4096)
)

func (e *End) flag() machine.Flags {
	if e.Incoming {
		return machine.Incoming
	}
	return machine.Outgoing
}

// flagOnly makes e's flag the only one on its buffer.
func (e *End) flagOnly(owner *machine.Core) {
	pattern := allOutgoing
	if e.Incoming {
		pattern = allIncoming
	}
	for shadow := owner.Shadow(e.Buffer, e.Size); len(shadow) > 0; {
		shadow = shadow[copy(shadow, pattern):]
	}
}

// unflag takes e's flag off its buffer.
func (e *End) unflag(owner *machine.Core) {
	if shadow := owner.Shadow(e.Buffer, e.Size); bytes.Count(shadow, []byte{byte(e.flag())}) == len(shadow) {
		clear(shadow)
	} else {
		owner.ChangeFlags(e.Buffer, e.Size, e.flag(), 0)
	}
}
