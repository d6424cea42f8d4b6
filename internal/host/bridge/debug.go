package bridge

import (
	"slices"

	"swsim/cpe"
	"swsim/internal/host/native"
	"swsim/internal/memory"
)

// IsBusy reports whether a host is running.
func (r *Run) IsBusy() bool {
	return slices.ContainsFunc(r.hosts, func(h *host) bool { return h.isRunning && !h.process.HasEnded() })
}

// A Crossing is some native calls, innermost first, that stand above one of the MPE's debug frames.
type Crossing struct {
	Below  uint32 // 0 if there is no such frame
	Frames []Frame
}

// Crossings returns the native calls of an MPE, innermost first.
func Crossings(mpe *cpe.Core) (all []Crossing) {
	h := hostOf(mpe)
	if h.crash != nil {
		own := slices.IndexFunc(h.crash, func(f Frame) bool { return f.isOuter })
		if own < 0 {
			own = len(h.crash)
		}
		all = append(all, Crossing{mpe.Debug().Frame, h.crash[:own]})
	}
	for _, l := range slices.Backward(h.levels) {
		if l.entry != nil {
			all = append(all, Crossing{l.below, h.nativeCallers(l)})
		}
	}
	return all
}

// Callee returns the link name of the function that an MPE's host is just calling, or "".
func Callee(mpe *cpe.Core) string {
	h := hostOf(mpe)
	message := &h.process.Message
	if e := h.entries[int64(message.Target)]; message.Kind == native.Call && e != nil {
		return e.function.Name
	}
	return ""
}

func (h *host) meet(addr, size int64) {
	if h.Met != nil {
		h.Met(h.mpe.Raw(memory.Pointer(addr), size))
	}
}
