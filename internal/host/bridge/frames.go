package bridge

import (
	"iter"
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/host/native"
	"swsim/internal/memory"
)

// A frame is the variables of one call of a native function. The chain of frame pointers gives its bounds.
type frame struct {
	object   *memory.Object
	stack    *native.Block
	function string
	pc       int64 // where it was last seen
}

// A span is a frame as the chain shows it now.
type span struct{ start, end, pc int64 }

func (h *host) load(addr int64) int64 { return *memory.At[int64](h.mpe.Memory, uint32(addr)) }

// spans yields the frames that lead to a frame pointer, innermost first. Code without frame
// pointers may leave anything in the chain. Where that breaks, the last is the rest of the stack.
func (h *host) spans(pointer int64) iter.Seq[span] {
	return func(yield func(span) bool) {
		stack := h.blockAt(pointer)
		if stack == nil {
			return
		}
		top := h.addressOf(stack) + int64(stack.Offset) + int64(stack.Size)
		for pointer+returnAddressSize <= top {
			s := span{pointer + returnAddressSize, h.load(pointer), h.load(pointer + 8)}
			if s.end < s.start || s.end > top-returnAddressSize || s.end%8 != 0 || !h.isReturnAddress(h.load(s.end+8)) {
				s.end = top
			}
			if !yield(s) {
				return
			}
			pointer = s.end
		}
	}
}

func (h *host) isReturnAddress(pc int64) bool {
	return h.program.Executable.IsCode(pc) || pc >= libraryStart && pc < 1<<47
}

// moveTo notes the frame pointer of a thread that crosses, and ends the frames that it has left.
func (h *host) moveTo(pointer int64) {
	h.innermost = pointer
	h.stack = h.blockAt(pointer)
	if len(h.frames) == 0 {
		return
	}
	live := 0 // those before this index are
	for s := range h.spans(pointer) {
		i := slices.IndexFunc(h.frames[live:], func(f *frame) bool { return h.isSame(f, s) })
		if i >= 0 {
			h.frames[live], h.frames[live+i] = h.frames[live+i], h.frames[live]
			live++
		}
		if live == len(h.frames) {
			return
		}
	}
	for _, f := range h.frames[live:] {
		if f.stack == h.stack || f.stack.State != native.Stack {
			h.mpe.Process.Remove(f.object, source.Pos{})
		} else {
			h.frames[live] = f
			live++
		}
	}
	h.frames = h.frames[:live]
}

func (h *host) isSame(f *frame, s span) bool {
	if f.object.Start.Addr()+f.object.Size != s.end {
		return false
	}
	if f.pc != s.pc && f.function != h.program.Executable.FunctionAt(s.pc-1).Name {
		return false
	}
	f.pc = s.pc
	return true
}

// frameAt returns the frame at an address on the stack of the thread that has crossed.
func (h *host) frameAt(addr int64) *memory.Object {
	for _, f := range h.frames {
		if f.object.Contains(memory.Pointer(addr), 1) {
			return f.object
		}
	}
	for s := range h.spans(h.innermost) {
		if addr >= s.start && addr < s.end {
			return h.addFrame(s)
		}
	}
	return nil
}

func (h *host) addFrame(s span) *memory.Object {
	if i := slices.IndexFunc(h.frames, func(f *frame) bool { return h.isSame(f, s) }); i >= 0 { // it has grown
		o := h.frames[i].object
		h.resize(o, s.start, s.end-s.start)
		return o
	}
	function := h.program.Executable.FunctionAt(s.pc - 1)
	o := h.add(&memory.Object{Kind: memory.StackObject, Start: memory.Pointer(s.start), Size: s.end - s.start, Name: h.program.sources.frameName(function)})
	if o != nil {
		h.frames = append(h.frames, &frame{o, h.stack, function.Name, s.pc})
	}
	return o
}
