package bridge

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// returnAddressSize is what lies between a frame pointer and the arguments on the stack.
const returnAddressSize = 16

// accept takes a call from the host, and returns the wrapper that makes it.
func (h *host) accept(c *cpe.Core, message *native.Message) memory.Pointer {
	e := h.entries[int64(message.Target)]
	isRuntime := e != nil && h.program.runtime[e.function.Name] == e.function
	if isRuntime || e == nil || e.signature == nil {
		c.SetCaller(h.siteOf(siteKey{trace: message.Trace}))
	}
	if e == nil || e.signature == nil {
		h.refuseCall(c, e)
	}
	l := level{signature: e.signature, entry: e, frame: int64(message.Frame), below: c.Debug().Frame}
	words := call{&message.Registers, h.stackArguments(c, l)}
	h.values = h.values[:0]
	for _, param := range e.signature.params {
		switch {
		case param.size != 0:
			h.values = append(h.values, uint64(h.copyIn(c, &l, param, words)))
		case param.words == nil:
			h.values = append(h.values, uint64(h.copyIn(c, &l, *e.signature.small, words)))
		default:
			h.values = append(h.values, h.fromNative(c, param, words))
		}
	}
	if byValue := e.function.ByValue; len(byValue) > 0 && byValue[0].IsResult {
		l.result = memory.Pointer(h.values[0])
	}
	h.levels = append(h.levels, l)
	h.enter(c, e.function, h.values)
	return h.wrappers[e]
}

// enter precedes every call from native code into simulated code.
func (h *host) enter(c *cpe.Core, f *ir.Func, args []uint64) {
	if h.Observer != nil {
		h.Observer.Enter(c, f, args)
	}
}

func (h *host) refuseCall(c *cpe.Core, e *entry) {
	f := diag.Finding{Code: diag.Runtime, Message: "native code calls an address that is no function of the MPE"}
	if e != nil {
		f.Message = fmt.Sprintf("the MPE calls %s, which is compiled for the CPEs", e.function.Display)
		f.Fix = "start it with athread_spawn"
	}
	c.Trap(f, cpe.Fault{Kind: cpe.IllegalInstruction})
}

func (h *host) stackArguments(c *cpe.Core, l level) []uint64 {
	count := l.signature.stackWords
	if count == 0 {
		return nil
	}
	start := memory.Pointer(l.frame + returnAddressSize)
	if !c.IsMapped(start, 8*int64(count)) || start.ID() != 0 {
		c.Trap(diag.Finding{Code: diag.Unsupported, Message: fmt.Sprintf("native code calls %s from a stack of its own making", l.entry.function.Display)}, cpe.Fault{})
	}
	return unsafe.Slice(memory.At[uint64](c.Memory, c.Place(start)), count)
}

// copyIn returns the callee's copy of a structure.
func (h *host) copyIn(c *cpe.Core, l *level, v value, words call) memory.Pointer {
	o := c.Malloc(v.size, "a structure that is passed by value")
	if o == nil {
		c.Trap(diag.Finding{Code: diag.Limit, Message: "there is no room for a structure that is passed by value"}, cpe.Fault{})
	}
	l.copies = append(l.copies, o)
	unpack(c.Raw(o.Start, v.size), v, words)
	return o.Start
}

func unpack(data []byte, v value, words call) {
	for i, w := range v.words {
		copy(data[8*i:], binary.LittleEndian.AppendUint64(nil, *words.at(w)))
	}
}

func pack(data []byte, v value, words call) {
	for i, w := range v.words {
		var word [8]byte
		copy(word[:], data[8*i:])
		*words.at(w) = binary.LittleEndian.Uint64(word[:])
	}
}

func (h *host) fromNative(c *cpe.Core, v value, words call) uint64 {
	bits := v.decode(words)
	if v.scalar == ir.Ptr {
		return uint64(c.Identify(h.Mirror(c, memory.Pointer(bits))))
	}
	return bits
}

func (h *host) toNative(c *cpe.Core, v value, words call, bits uint64) {
	if v.scalar == ir.Ptr {
		p := c.Storable(memory.Pointer(bits))
		bits = h.original(p)
		if p >= memory.TextSegment && p < memory.SharedSegment && h.stubs[p] != 0 {
			bits = uint64(h.stubs[p])
		}
	}
	v.encode(words, bits)
}

func (h *host) popLevel() level {
	l := h.levels[len(h.levels)-1]
	h.levels = h.levels[:len(h.levels)-1]
	return l
}

// leave serves returnCall.
func (h *host) leave(c *cpe.Core) {
	h.values = h.values[:0]
	for i := range c.NumArgs() {
		h.values = append(h.values, c.Bits(i))
	}
	if h.Observer != nil {
		h.Observer.Leave(c, h.levels[len(h.levels)-1].entry.function, h.values)
	}
	l := h.popLevel()
	h.answer(uint64(l.result.Addr()))
	words := call{Registers: &h.process.Message.Registers}
	for i, result := range l.signature.results {
		h.toNative(c, result, words, h.values[i])
	}
	if small := l.signature.small; small != nil {
		pack(c.Raw(l.result, small.size), *small, words)
	}
	for _, o := range l.copies {
		c.Free(o)
	}
}

// callOut serves callCall.
func (h *host) callOut(c *cpe.Core) {
	const first = 2 // of the call's own arguments
	l := level{signature: h.program.calls[c.Int(0)], site: c.UserSite()}
	message := &h.process.Message
	*message = native.Message{Kind: native.Call, Target: uint64(c.Storable(c.Ptr(1))), Count: uint32(l.signature.stackWords)}
	words := call{&message.Registers, h.process.Stack[:]}
	for i, param := range l.signature.params {
		switch {
		case param.size != 0:
			pack(c.Read(c.Ptr(first+i), param.size), param, words)
		case param.words == nil:
			l.result = c.Ptr(first + i)
		default:
			h.checkArgument(c, param, first+i)
			h.toNative(c, param, words, c.Bits(first+i))
		}
	}
	h.levels = append(h.levels, l)
	h.owesMessage = true
}

// checkArgument reports a pointer to a block that has been freed, since native code would use it unseen.
// It tells the watchers of any other object.
func (h *host) checkArgument(c *cpe.Core, param value, i int) {
	if param.scalar != ir.Ptr || c.Storable(c.Ptr(i)) == c.Ptr(i) {
		return
	}
	o := c.ObjectOf(c.Ptr(i))
	if o == nil {
		return
	}
	for _, w := range c.Process.Watchers(o) {
		if lender, ok := w.(cpe.Lender); ok {
			lender.Lend(c, c.Ptr(i))
		}
	}
	if o.Freed && o.Kind == memory.HeapObject {
		c.Report(diag.Finding{Code: diag.UseAfterFree, Severity: diag.Warning, Variable: o.Name, Message: fmt.Sprintf("native code is given %s, which has been freed", o),
			Related: related(o.FreedAt, "it is freed here"), Fix: "free it after its last use"})
	}
}

// takeResult serves resultCall.
func (h *host) takeResult(c *cpe.Core) {
	l := h.popLevel()
	words := call{Registers: &h.results}
	if small := l.signature.small; small != nil {
		unpack(c.Write(l.result, small.size), *small, words)
	}
	h.values = h.values[:0]
	for _, result := range l.signature.results {
		h.values = append(h.values, h.fromNative(c, result, words))
	}
	c.ReturnBits(h.values)
}
