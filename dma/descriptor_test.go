package dma

import (
	"math"
	"testing"

	"swsim/cpe"
)

// bytesOf lists the offsets that a shape covers, one byte of payload at a time.
func bytesOf(s Shape) map[int64]bool {
	covered, at := map[int64]bool{}, int64(0)
	for n := int64(1); n <= s.Size; n++ {
		covered[at] = true
		at++
		if s.Block > 0 && n%s.Block == 0 {
			at += s.Stride
		}
	}
	return covered
}

func TestShapeMatchesItsBytes(t *testing.T) {
	for size := int64(4); size <= 28; size += 4 {
		for block := int64(0); block <= 16; block += 4 {
			for stride := int64(-24); stride <= 12; stride += 4 {
				checkShape(t, Shape{size, block, stride})
			}
		}
	}
}

func checkShape(t *testing.T, s Shape) {
	covered := bytesOf(s)
	var first, end int64
	for at := range covered {
		first, end = min(first, at), max(end, at+1)
	}
	if lo, hi := s.span(); lo != first || hi != end {
		t.Errorf("%+v spans %d to %d, want %d to %d", s, lo, hi, first, end)
	}
	for lo := first - 4; lo < end+4; lo++ {
		want := false
		for hi := lo + 1; hi < lo+10; hi++ {
			want = want || covered[hi-1]
			if s.touches(lo, hi) != want {
				t.Fatalf("%+v touches %d to %d: got %v", s, lo, hi, !want)
			}
		}
	}
}

func TestShareOfADeal(t *testing.T) {
	for size := int64(4); size < 300; size += 4 {
		const piece = 12
		var want [cpe.Side]int64
		for at := range size {
			want[at/piece%cpe.Side]++
		}
		for column, bytes := range want {
			if got := share(size, piece, column); got != bytes {
				t.Errorf("column %d gets %d of %d bytes, want %d", column, got, size, bytes)
			}
		}
	}
}

func TestMasks(t *testing.T) {
	if got := cpe.Rows(0b1000_0010); got != 0xff00_0000_0000_ff00 {
		t.Errorf("rows 1 and 7 are %#x", got)
	}
	if got := cpe.Columns(0b1000_0010); got != 0x8282_8282_8282_8282 {
		t.Errorf("columns 1 and 7 are %#x", got)
	}
}

// The rates are from the hardware logs of jameslinsjtu/swCandle, for STREAM's copy.
func TestCyclesAgreeWithHardware(t *testing.T) {
	for _, test := range []struct {
		Shape
		rate, tolerance float64
	}{
		{Shape{Size: 256}, 6.0, 0.02},
		{Shape{Size: 16 << 10}, 20.0, 0.02},
		{Shape{24 << 10, 64, 32}, 2.83, 0.3},
		{Shape{24 << 10, 256, 128}, 8.42, 0.25},
		{Shape{24 << 10, 4096, 2048}, 18.5, 0.25},
	} {
		seconds := float64(Cycles(cpe.SW26010, test.Shape, cpe.CPEs)) / cpe.SW26010.Hz
		if rate := float64(test.Size*cpe.CPEs) / seconds / 1e9; math.Abs(rate/test.rate-1) > test.tolerance {
			t.Errorf("%+v moves at %.2f GB/s, and the hardware at %.2f", test.Shape, rate, test.rate)
		}
	}
}
