package bridge

import (
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// callers lets a backtrace pass through the MPE's simulated frames, of which a run keeps no list.
// Most functions have one caller. For the others, each call stores which one it is.
type callers struct {
	byCallee map[string]*callee
	sites    map[*ir.Call]int // the index of each among its callee's
	latest   *ir.Var          // an index for each callee that is recorded
}

type callee struct {
	sites      []callSite
	slot       int64 // its offset in latest
	isRecorded bool
	isHidden   bool // it may be called through a pointer
}

type callSite struct {
	in  *ir.Func
	pos source.Pos
}

func findCallers(prog *ir.Program, addressed map[string]bool) callers {
	c := callers{byCallee: map[string]*callee{}, sites: map[*ir.Call]int{}}
	inLoop := map[string]bool{}
	for _, f := range prog.Funcs {
		if f.Side == ir.MPE {
			c.byCallee[f.Name] = &callee{slot: 4 * int64(len(c.byCallee)), isHidden: addressed[f.Name]}
		}
	}
	var visit func(f *ir.Func, body []ir.Stmt, isLoop bool)
	visit = func(f *ir.Func, body []ir.Stmt, isLoop bool) {
		for _, s := range body {
			if call, ok := s.(*ir.Call); ok && c.byCallee[call.Func] != nil {
				called := c.byCallee[call.Func]
				c.sites[call] = len(called.sites)
				called.sites = append(called.sites, callSite{f, call.Pos})
				inLoop[call.Func] = inLoop[call.Func] || isLoop
			}
			_, isIf := s.(*ir.If)
			for _, block := range ir.Blocks(s) {
				visit(f, *block, isLoop || !isIf)
			}
		}
	}
	for _, f := range prog.Funcs {
		if f.Side == ir.MPE {
			visit(f, f.Body, false)
		}
	}
	for _, f := range prog.Funcs {
		// A store would slow the loop that a small function is inlined into.
		if called := c.byCallee[f.Name]; called != nil && len(called.sites) > 1 {
			called.isRecorded = !inLoop[f.Name] || ir.Contains[*ir.Call](f.Body)
		}
	}
	size := 4 * int64(len(c.byCallee)+1)
	c.latest = &ir.Var{Type: ir.Bytes(size, 4), Storage: ir.Static, Global: &ir.Global{Name: "__native_callers", Linkage: ir.Internal, Size: size, Align: 4}}
	return c
}

// record returns a call, after the store that it may need.
func (c callers) record(call *ir.Call) []ir.Stmt {
	index, isKnown := c.sites[call]
	if !isKnown || !c.byCallee[call.Func].isRecorded {
		return []ir.Stmt{call}
	}
	slot := ir.VarRef(c.latest, call.Pos).Part(c.byCallee[call.Func].slot, ir.I32)
	return []ir.Stmt{&ir.Assign{At: call.At, Dst: slot, Value: ir.Int32(int64(index))}, call}
}

// of returns the call that a running function has come from, if that is known. load reads latest.
func (c callers) of(f *ir.Func, load func(offset int64) int) (callSite, bool) {
	called := c.byCallee[f.Name]
	switch {
	case called == nil || called.isHidden:
	case len(called.sites) == 1:
		return called.sites[0], true
	case called.isRecorded && load(called.slot) < len(called.sites):
		return called.sites[load(called.slot)], true
	}
	return callSite{}, false
}
