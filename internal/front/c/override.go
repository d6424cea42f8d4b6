package c

import (
	"cmp"
	"slices"

	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// A restart says that a part of an object loses the values that earlier entries
// gave it: it gets braces or a string of its own, or is a union that changes member.
type restart struct {
	offset, size int64
	before       int // the number of earlier entries
}

type subobjectKey struct {
	record *types.Record
	offset int64
}

func (init *initializer) restart(part subobject) {
	if init.designated && part.typ.Lanes() != 1 && len(init.entries) > 0 {
		init.restarts = append(init.restarts, restart{part.offset, part.typ.Size(), len(init.entries)})
	}
}

// enter notes the member that a cursor is at, if it is in a union.
func (init *initializer) enter(at cursor) {
	if at.typ.Kind != types.Struct || !at.typ.Record.Union {
		return
	}
	key := subobjectKey{at.typ.Record, at.offset}
	if last, seen := init.members[key]; seen && last != at.index {
		init.restart(at.subobject)
	}
	init.members[key] = at.index
}

// dropOverridden removes the entries that restarts override. Their code stays,
// since the other elements of a range may need what it computes.
func (init *initializer) dropOverridden() {
	if len(init.restarts) == 0 {
		return
	}
	byOffset, overridden := make([]int, len(init.entries)), make([]bool, len(init.entries))
	for i := range byOffset {
		byOffset[i] = i
	}
	slices.SortFunc(byOffset, func(i, j int) int { return cmp.Compare(init.entries[i].offset, init.entries[j].offset) })
	for _, r := range init.restarts {
		first, _ := slices.BinarySearchFunc(byOffset, r.offset, func(i int, offset int64) int { return cmp.Compare(init.entries[i].offset, offset) })
		for _, i := range byOffset[first:] {
			e := &init.entries[i]
			if e.offset >= r.offset+r.size {
				break
			}
			overridden[i] = overridden[i] || i < r.before && e.offset+e.size() <= r.offset+r.size
		}
	}
	var kept []entry
	var code []ir.Stmt
	for i, e := range init.entries {
		if code = append(code, e.code...); !overridden[i] {
			e.code, code = code, nil
			kept = append(kept, e)
		}
	}
	init.entries = kept
}
