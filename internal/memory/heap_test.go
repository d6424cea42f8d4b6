package memory

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHeapFindsEachBlockAndTakesAllBack(t *testing.T) {
	type block struct {
		at, id uint32
		size   int64
	}
	var h heap
	h.init(StaticStart, 0)
	r := rand.New(rand.NewPCG(1, 2))
	var live []block
	for id := range uint32(5000) {
		if i := r.IntN(len(live) + 1); i < len(live) && r.IntN(5) < 2 {
			h.release(live[i].at, live[i].size)
			live = slices.Delete(live, i, i+1)
			continue
		}
		size := 1 + r.Int64N(1<<r.IntN(21))
		at, ok := h.alloc(size)
		if !ok || at%32 != 0 {
			t.Fatalf("%d bytes are at %#x, %v", size, at, ok)
		}
		h.setObject(at, size, id+1)
		live = append(live, block{at, id + 1, size})
	}
	for _, b := range live {
		if first, last := h.objectAt(b.at), h.objectAt(b.at+uint32(b.size)-1); first != b.id || last != b.id {
			t.Fatalf("block %d starts in block %d and ends in block %d", b.id, first, last)
		}
	}
	for _, b := range live {
		h.release(b.at, b.size)
	}
	if _, ok := h.alloc(MaxData - 1<<30); !ok {
		t.Error("freed blocks have not merged")
	}
}
