package cc

import (
	"os"
	"testing"
	"time"
)

func TestDamagedCodeIsNotRead(t *testing.T) {
	c := cache{t.TempDir(), maxCacheBytes}
	c.write(key{1}, []byte("machine code"))
	whole, err := os.ReadFile(c.path(key{1}, code))
	if got, ok := c.read(key{1}); err != nil || !ok || string(got) != "machine code" {
		t.Fatalf("it reads %q, %v, %v", got, ok, err)
	}
	for name, damaged := range map[string][]byte{"empty": nil, "cut short": whole[:len(whole)-1], "changed": append(whole[:len(whole)-1:len(whole)-1], 'x')} {
		if err := os.WriteFile(c.path(key{1}, code), damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, ok := c.read(key{1}); ok {
			t.Errorf("it reads a file that is %s", name)
		}
	}
	if err := os.WriteFile(c.path(key{2}, code), whole, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, ok := c.read(key{2}); ok {
		t.Error("it reads the code of one key under another")
	}
}

func TestCodeThatWasUsedLongestAgoGoes(t *testing.T) {
	c := cache{t.TempDir(), 3 * leastBytes}
	for i := range byte(3) {
		c.write(key{i}, nil)
		if err := os.Chtimes(c.path(key{i}, code), time.Time{}, time.Unix(1000+int64(i), 0)); err != nil {
			t.Fatal(err)
		}
	}
	c.read(key{0})
	c.write(key{3}, nil)
	for i, want := range []bool{true, false, true, true} {
		if c.has(key{byte(i)}, code) != want {
			t.Errorf("code %d is kept: %v", i, !want)
		}
	}
}
