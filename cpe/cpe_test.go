package cpe

import "testing"

func TestBlock(t *testing.T) {
	c := &Core{ID: 5*Side + 6}
	for _, test := range []struct {
		rows, columns int
		want          uint64
	}{
		{8, 8, All},
		{1, 8, 0x0000_ff00_0000_0000},
		{8, 1, 0x4040_4040_4040_4040},
		{2, 2, 0x0000_c0c0_0000_0000},
		{1, 4, 0x0000_f000_0000_0000},
		{4, 8, 0xffff_ffff_0000_0000},
	} {
		if got := Block(c, test.rows, test.columns); got != test.want {
			t.Errorf("the %d×%d block of CPE 46 is %#x, want %#x", test.rows, test.columns, got, test.want)
		}
	}
}
