package intrinsic

import "testing"

func TestStringsCompareAsIfPadded(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{{"a", "a  ", 0}, {"a", "a\t", 1}, {"a b", "a", 1}, {"", "a", -1}, {"ab", "b", -1}} {
		if got := Compare([]byte(c.a), []byte(c.b)); got != c.want {
			t.Errorf("%q against %q gives %d, want %d", c.a, c.b, got, c.want)
		}
	}
}
