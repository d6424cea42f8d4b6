package athread

import (
	"encoding/binary"
	"fmt"
	"strings"

	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/ldm"
)

func (t table) addDMA() {
	t.add("athread_get", cpeOnly, func(c call) {
		d := dma.Descriptor{Op: dma.Get, Mode: dma.Mode(c.integer(0)), Memory: c.Ptr(1), Local: c.Ptr(2), Reply: c.Ptr(4),
			Shape: dma.Shape{Size: c.integer(3), Stride: c.integer(6), Block: c.integer(7)}}
		if d.Mode != dma.PEMode {
			d.Mask = uint8(c.integer(5))
		}
		dma.Start(c.Core, &d)
	})
	t.add("athread_put", cpeOnly, func(c call) {
		d := dma.Descriptor{Op: dma.Put, Local: c.Ptr(1), Memory: c.Ptr(2), Reply: c.Ptr(4),
			Shape: dma.Shape{Size: c.integer(3), Stride: c.integer(5), Block: c.integer(6)}}
		if !c.Job.Config.Chip.Pro {
			d.Mode = dma.Mode(c.integer(0))
		}
		dma.Start(c.Core, &d)
	})
	t.addC("__swsim_dma_command", proCPE, func(c call) {
		const allBarrier = 6
		d := dma.Descriptor{Mode: dma.Mode(c.integer(0)), Op: dma.Op(c.integer(1)), Memory: c.Ptr(2), Local: c.Ptr(3), Reply: c.Ptr(5),
			Mask: uint8(c.integer(6)), Shape: dma.Shape{Size: c.integer(4), Stride: c.integer(7), Block: c.integer(8)}}
		if d.Op == allBarrier {
			d.Op = dma.Barrier
		}
		dma.Start(c.Core, &d)
	})
	for _, name := range []string{"dma_barrier", "dma_all_barrier", "rma_barrier", "rma_all_barrier"} {
		t.addCRTS(name, cpeOnly, func(c call) { dma.Fence(c.Core) })
	}
}

// A field is some bits of a dma_desc.
type field struct {
	setter       string
	shift, width uint
}

var (
	sizeField   = field{"dma_set_size", 0, 24}
	blockField  = field{"dma_set_bsize", 32, 20}
	opField     = field{"dma_set_op", 56, 4}
	modeField   = field{"dma_set_mode", 60, 4}
	replyField  = field{"dma_set_reply", 64, 16}
	maskField   = field{"dma_set_mask", 88, 8}
	strideField = field{"dma_set_stepsize", 96, 32}
)

// descriptorSize is the part of a dma_desc that the hardware reads.
const descriptorSize = 16

// bytes returns the offset and number of the bytes that hold f.
func (f field) bytes() (offset, size int64) { return int64(f.shift / 8), int64(f.width+7) / 8 }

func (f field) get(descriptor []byte) int64 {
	return int64(binary.LittleEndian.Uint64(descriptor[f.shift/64*8:]) >> (f.shift % 64) & (1<<f.width - 1))
}

func (f field) isUnset(c call, descriptor memory.Pointer) bool {
	offset, size := f.bytes()
	return descriptor.IsLocal() && c.Pad.FlagsIn(descriptor.Add(offset), size)&ldm.Unset != 0
}

func (f field) set(c call, descriptor memory.Pointer, value int64) {
	offset, size := f.bytes()
	var word [8]byte
	unset := c.Room(descriptor) >= descriptorSize && f.isUnset(c, descriptor)
	data := c.Write(descriptor.Add(offset), size)
	if !unset {
		copy(word[:], data)
	}
	mask := uint64(1<<f.width-1) << (f.shift % 8)
	binary.LittleEndian.PutUint64(word[:], binary.LittleEndian.Uint64(word[:])&^mask|uint64(value)<<(f.shift%8)&mask)
	copy(data, word[:])
}

func (t table) addDescriptors() {
	for _, f := range []field{sizeField, blockField, opField, modeField, maskField, strideField} {
		t.addC(f.setter, oldCPE, func(c call) { f.set(c, c.Ptr(0), c.Int(1)) })
	}
	setReply := func(c call) {
		if !c.Ptr(1).IsLDM() { // the field is too narrow to show that mistake later
			dma.ExamineReply(c.Core, c.Ptr(1))
		}
		replyField.set(c, c.Ptr(0), c.Int(1))
	}
	t.addC(replyField.setter, oldCPE, setReply)
	t.addC("dma_descriptor_init", oldCPE, func(c call) {
		clear(c.Write(c.Ptr(0), descriptorSize))
		sizeField.set(c, c.Ptr(0), 256)
		opField.set(c, c.Ptr(0), int64(dma.Get))
		setReply(c)
	})
	t.addC("dma_wait", cpeOnly, func(c call) { dma.Await(c.Core, c.Ptr(0), c.integer(1), true) })
	t.addC("__swsim_dma", oldCPE, func(c call) {
		var descriptor [descriptorSize]byte
		p := c.Ptr(0)
		copy(descriptor[:], c.Read(p, descriptorSize))
		if p.IsLocal() && c.Room(p) >= descriptorSize {
			c.zeroUnsetFields(descriptor[:], p)
		}
		c.startDescriptor(descriptor[:], c.Ptr(1), c.Ptr(2))
	})
	t.addC("__asm_dma", oldCPE, func(c call) {
		var descriptor [descriptorSize]byte
		binary.LittleEndian.PutUint64(descriptor[:], c.Bits(0))
		binary.LittleEndian.PutUint64(descriptor[8:], c.Bits(1))
		c.zeroUnsetWords(descriptor[:])
		c.startDescriptor(descriptor[:], c.Ptr(4), c.Ptr(5))
	})
}

// zeroUnsetFields takes the fields that the program never set to be 0. Working
// programs leave those that they do not need, so that is only worth a note.
func (c call) zeroUnsetFields(descriptor []byte, p memory.Pointer) {
	for i, flags := range c.Pad.Shadow(p, descriptorSize) {
		if ldm.Flags(flags)&ldm.Unset != 0 {
			descriptor[i] = 0
		}
	}
	if dma.Op(opField.get(descriptor)) == dma.Barrier {
		return
	}
	for _, f := range [...]field{sizeField, opField, replyField} {
		if offset, size := f.bytes(); f.isUnset(c, p) {
			c.UseUnset(c.OriginAt(p.Add(offset), size), "a transfer, since "+f.setter+" is not called")
		}
	}
	if strideField.isUnset(c, p) {
		c.noteUnsetStride()
	}
}

// zeroUnsetWords is zeroUnsetFields for a descriptor in a register, where only the bits
// show what is unset. No block that fits LDM has those of an unset word.
func (c call) zeroUnsetWords(descriptor []byte) {
	const topByte = 0xff << 24 // of the block size's word, which holds the operation and the mode
	offset, size := blockField.bytes()
	if memory.IsUnsetWord(binary.LittleEndian.Uint32(descriptor[offset:])&^topByte | memory.UnsetPrefix&topByte) {
		clear(descriptor[offset:][:size])
	}
	offset, size = strideField.bytes()
	if memory.IsUnsetWord(binary.LittleEndian.Uint32(descriptor[offset:])) {
		clear(descriptor[offset:][:size])
		c.noteUnsetStride()
	}
}

func (c call) noteUnsetStride() {
	if s := threadsOf(c.Group); s.lastUnsetStride != c.Site {
		c.Serialize()
		s.lastUnsetStride = c.Site
		c.Report(diag.Finding{Code: diag.Uninitialized, Severity: diag.Note,
			Message: "the stride of this descriptor is never set: swsim takes it to be 0, and the hardware takes what was there",
			Fix:     fmt.Sprintf("initialise the descriptor with = 0, or call %s", strideField.setter)})
	}
}

func (c call) startDescriptor(descriptor []byte, main, local memory.Pointer) {
	dma.Start(c.Core, &dma.Descriptor{
		Op: dma.Op(opField.get(descriptor)), Mode: dma.Mode(modeField.get(descriptor)), Mask: uint8(maskField.get(descriptor)),
		Shape:  dma.Shape{Size: sizeField.get(descriptor), Block: blockField.get(descriptor), Stride: int64(int32(strideField.get(descriptor)))},
		Memory: main, Local: local, Reply: memory.Pointer(replyField.get(descriptor)),
	})
}

// A scope is the CPEs that a broadcast reaches.
type scope struct {
	prefix  string
	members func(c *cpe.Core) uint64
	root    func(c *cpe.Core, i int64) int
}

var scopes = [...]scope{
	{"", func(*cpe.Core) uint64 { return cpe.All }, cpe.InArray},
	{"row_", cpe.OwnRow, cpe.InRow},
	{"col_", cpe.OwnColumn, cpe.InColumn},
}

// addProDMA adds the Pro's calls. They take the destination, the source and the
// length, then in the _stride forms the block size and the stride, then any reply word.
func (t table) addProDMA() {
	both := func(name string, op dma.Op, run func(c call, d dma.Descriptor)) {
		for _, suffix := range []string{"", "_stride"} {
			t.addCRTS("dma_"+strings.Replace(name, "*", suffix, 1), proCPE, func(c call) {
				d := dma.Descriptor{Op: op, Local: c.Ptr(0), Memory: c.Ptr(1), Shape: dma.Shape{Size: c.integer(2)}, Reply: c.Ptr(3)}
				if op == dma.Put {
					d.Local, d.Memory = d.Memory, d.Local
				}
				if suffix != "" {
					d.Block, d.Stride, d.Reply = c.integer(3), c.integer(4), c.Ptr(5)
				}
				run(c, d)
			})
		}
	}
	for name, op := range map[string]dma.Op{"get*": dma.Get, "put*": dma.Put} {
		both(name, op, func(c call, d dma.Descriptor) {
			if !c.moveShared(d, 0) {
				dma.Move(c.Core, op, d.Memory, d.Local, d.Shape)
			}
		})
		both("i"+name, op, func(c call, d dma.Descriptor) {
			if !c.moveShared(d, d.Reply) {
				dma.Start(c.Core, &d)
			}
		})
	}
	for _, s := range scopes {
		both(s.prefix+"ibcast*", dma.Get, func(c call, d dma.Descriptor) { dma.StartBroadcast(c.Core, &d, s.members(c.Core)) })
		both(s.prefix+"bcast*_coll", dma.Get, func(c call, d dma.Descriptor) {
			c.Serialize()
			dma.FetchForAll(c.Core, s.members(c.Core), d.Local, d.Memory, d.Shape)
		})
	}
	for _, name := range []string{"dma_wait_value", "rma_wait_value"} {
		t.addCRTS(name, proCPE, func(c call) { dma.Await(c.Core, c.Ptr(0), c.integer(1), false) })
	}
}
