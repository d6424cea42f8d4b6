package ldm

import "testing"

func TestHeapReusesGapsAndStopsAtTheStack(t *testing.T) {
	const sp = 1024
	pad := Pad{Size: 2048, StaticEnd: 100}
	for _, step := range []struct{ free, size, want int64 }{
		{0, 100, 128},
		{0, 1, 256},
		{128, 129, 288}, // the gap is one byte too small
		{0, 128, 128},
		{0, 577, -1},
		{0, 576, 448},
	} {
		pad.Free(step.free)
		got := int64(-1)
		if block := pad.Alloc(step.size, sp); block != nil {
			got = block.Addr
		}
		if got != step.want {
			t.Fatalf("%d bytes are at %d, want %d", step.size, got, step.want)
		}
	}
	if pad.HeapEnd() != sp || pad.Available(sp) != 0 {
		t.Errorf("the heap ends at %d with %d bytes free, want it full", pad.HeapEnd(), pad.Available(sp))
	}
}
