package gfmod

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sample = `(() ()) () (('f' 'm' 2)) (('b' 3 0 0 '')) () ()
(2 'g' 'm' '' 1 ((PROCEDURE UNKNOWN-INTENT MODULE-PROC DECL UNKNOWN 0 0 FUNCTION) () (REAL 4 0 0 0 REAL ()) 5 0 (3) () 2 () () () 0 0)
3 'x' 'm' '' 1 ((VARIABLE IN UNKNOWN-PROC UNKNOWN UNKNOWN 0 0) () (DERIVED 4 0 0 0 DERIVED ()) 0 3 () () 0 () () () 0 0)
4 'T' 'm' '' 1 ((DERIVED UNKNOWN-INTENT UNKNOWN-PROC UNKNOWN UNKNOWN 0 0) ((6 'c' (REAL 8 0 0 0 REAL ()) () () ()
(UNKNOWN-FL UNKNOWN-INTENT UNKNOWN-PROC UNKNOWN UNKNOWN 0 0) UNKNOWN-ACCESS (CONSTANT (REAL 8 0 0 0 REAL ()) 0 '-0.18@1' ())))
PUBLIC (UNKNOWN 0 0 0 0 UNKNOWN ()) 0 0 () () 0 () () () 0 0 1))
('T' 0 4 'g' 0 2 'x' 0 3)`

func read(t *testing.T, version, body string) (*Module, error) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	writer.Write([]byte("GFORTRAN module version '" + version + "' created from m.f90\n" + body))
	writer.Close()
	path := filepath.Join(t.TempDir(), "m.mod")
	if err := os.WriteFile(path, packed.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(path, "m")
}

func TestRead(t *testing.T) {
	m, err := read(t, "15", sample)
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Entities["g"].LinkName; got != "__m_MOD_g" {
		t.Errorf("g links as %q", got)
	}
	if !strings.Contains(string(m.Source.Text), "real(8) :: c = -1.50000") {
		t.Errorf("the default value is lost:\n%s", m.Source.Text)
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range []struct{ version, body, want string }{
		{"12", sample, "version 12"},
		{"15", sample[:100], "damaged"},
		{"15", ")", "damaged"},
		{"15", strings.Repeat("(", 1e6), "damaged"},
	} {
		if _, err := read(t, c.version, c.body); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// A file with any one word changed must not make the translator fail or loop.
func FuzzTranslate(f *testing.F) {
	words := strings.Fields(sample)
	for i, word := range words {
		for _, other := range []string{"4", "()"} {
			words[i] = other
			f.Add(strings.Join(words, " "))
		}
		words[i] = word
	}
	f.Fuzz(func(t *testing.T, body string) {
		tree, _ := parse([]byte(body))
		if text := newTranslator(tree).module("m"); !bytes.HasSuffix(text, []byte("end module\n")) {
			t.Errorf("the source is cut short:\n%s", text)
		}
	})
}
