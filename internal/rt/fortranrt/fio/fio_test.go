package fio

import (
	"bytes"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

// The expected texts and statuses in this file are gfortran's.

type folder struct{ *os.Root }

func (f folder) Open(name string, flag int) (File, error) { return f.OpenFile(name, flag, 0o666) }
func (f folder) Scratch() (File, error)                   { return f.Create("scratch") }

type fixture struct {
	*testing.T
	system *System
	files  fs.FS
	stdout bytes.Buffer
}

func newFixture(t *testing.T, stdin string) *fixture {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, files: root.FS()}
	f.system = NewSystem(folder{root}, strings.NewReader(stdin), &f.stdout, nil)
	t.Cleanup(func() { f.system.Close(); root.Close() })
	return f
}

// do runs a statement, and checks its iostat.
func (f *fixture) do(want Status, verb Verb, specs Specifiers, items ...Item) *Statement {
	f.Helper()
	s := run(f.system, verb, specs, items)
	if s.Status() != want {
		f.Errorf("%s %q gives %+v, want status %d", verb, specs.Format, s.err, want)
	}
	return s
}

func run(system *System, verb Verb, specs Specifiers, items []Item) *Statement {
	s := system.Begin()
	s.Specifiers = specs
	s.Start(verb)
	for _, it := range items {
		s.Transfer(it.Type, it.Data, 1)
	}
	s.End()
	return s
}

// shows checks the values of items by printing them.
func (f *fixture) shows(want string, items ...Item) {
	f.Helper()
	f.stdout.Reset()
	f.do(0, Write, with("(*(g0.3,:,'|'))"), items...)
	f.printed(want + "\n")
}

func (f *fixture) printed(want string) {
	f.Helper()
	if got := f.stdout.String(); got != want {
		f.Errorf("printed %q, want %q", got, want)
	}
	f.stdout.Reset()
}

func (f *fixture) holds(name, want string) {
	f.Helper()
	if got, err := fs.ReadFile(f.files, name); string(got) != want {
		f.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func with(format string) Specifiers {
	switch format {
	case "":
		return Specifiers{}
	case "*":
		return Specifiers{Editing: ListDirected}
	}
	return Specifiers{Editing: Formatted, Format: format}
}

// onFile returns specifiers for unit 1, with options as keywords and values in turn.
func onFile(format string, options ...string) Specifiers {
	specs := with(format)
	specs.Unit, specs.HasUnit, specs.Options = 1, true, Options{}
	for pair := range slices.Chunk(options, 2) {
		specs.Options[pair[0]] = pair[1]
	}
	return specs
}

func integer(n int64) Item {
	it := Item{Integer, make([]byte, 4)}
	it.SetInteger(n)
	return it
}

func number(x float64, size int) Item {
	it := Item{Real, make([]byte, size)}
	it.SetReal(x)
	return it
}

func pair(re, im float64) Item {
	return Item{Complex, append(number(re, 4).Data, number(im, 4).Data...)}
}
func text(s string) Item  { return Item{Character, []byte(s)} }
func logical(b bool) Item { return Item{Logical, integer(Truth(b)).Data} }

func TestOutput(t *testing.T) {
	f := newFixture(t, "")
	for _, c := range []struct {
		format string
		items  []Item
		want   string
	}{
		{"*", nil, ""},
		{"*", []Item{integer(1), logical(true), text("a"), text("b"), number(.09, 4)}, "           1 T ab   9.00000036E-02"},
		{"*", []Item{number(.1, 8), pair(1.5, -2)}, "  0.10000000000000001                 (1.50000000,-2.00000000)"},
		{"(a,t10,a,tl3,a,5x/2(a,:,'-'))", []Item{text("a"), text("b"), text("c"), text("d"), text("e")}, "a      c b\nd-e"},
		{"('x',2(i2),i3.3,'y')", slices.Repeat([]Item{integer(7)}, 4), "x 7 7007y\n 7"},
		{"(z0,b4,i2,a2,a4,l2)", []Item{integer(-1), integer(5), integer(100), text("abc"), text("abc"), logical(false)}, "FFFFFFFF 101**ab abc F"},
	} {
		f.do(0, Write, with(c.format), c.items...)
		f.printed(c.want + "\n")
	}
	f.do(0, Write, with("(a,1x,$)"), text("a"))
	f.do(0, Write, with("(t2,a)"), text("b"))
	f.printed("a  b\n")
	f.do(badFormat, Write, with("(i3)"), number(1, 4))
	f.do(badFormat, Write, with("(1x)"), integer(1))
	f.do(badFormat, Write, with("(99999(99999(99999(s))))"))
}

func TestInput(t *testing.T) {
	f := newFixture(t, "\xef\xbb\xbf2*5,,\r\n 'it''s\n ok' (1,\n2) .t. skipped\n7 / 8\n12,34ab\nabcdef\nx\n")
	i, j, k, s, z, l := integer(0), integer(0), integer(9), text("........."), pair(0, 0), logical(false)
	f.do(0, Read, with("*"), i, j, k, s, z, l)
	f.shows("5|5|9|it's ok  |1.00|2.00|T", i, j, k, s, z, l)
	f.do(0, Read, with("*"), i, j)
	f.shows("7|5", i, j)
	f.do(0, Read, with("(i5,i2,a,i3)"), i, j, s, k)
	f.shows("12|34|ab       |0", i, j, s, k)
	piece, stay := text("...."), with("(a)")
	stay.Options = Options{"advance": "NO"}
	f.do(0, Read, stay, piece)
	f.shows("2|ef  ", integer(f.do(EndOfRecord, Read, stay, piece).Number("size")), piece)
	f.do(badValue, Read, with("*"), i)
	f.do(EndOfFile, Read, with("*"), i)
}

func internal(format string, records ...[]byte) Specifiers {
	specs := with(format)
	specs.Internal = &InternalFile{Length: int64(len(records[0])), Records: int64(len(records)), Record: func(n int64) []byte { return records[n] }}
	return specs
}

func TestInternalFiles(t *testing.T) {
	f, a, b := newFixture(t, ""), text("...."), text("....")
	f.do(0, Write, internal("(i2)", a.Data, b.Data), integer(1), integer(2))
	f.shows(" 1  | 2  ", a, b)
	f.do(EndOfRecord, Write, internal("(i9)", a.Data), integer(1))
	f.do(EndOfFile, Read, internal("(i2)", b.Data), integer(0), integer(0))
}

func TestSequentialFiles(t *testing.T) {
	for format, want := range map[string]string{"(i1)": "1\n9\n", "": "\x04\x00\x00\x00\x01\x00\x00\x00\x04\x00\x00\x00\x04\x00\x00\x00\x09\x00\x00\x00\x04\x00\x00\x00"} {
		f, i := newFixture(t, ""), integer(0)
		for n := range int64(3) {
			f.do(0, Write, onFile(format), integer(n+1))
		}
		f.do(EndOfFile, Read, onFile(format), i)
		f.do(optionConflict, Read, onFile(format), i)
		for range 3 {
			f.do(0, Backspace, onFile(""))
		}
		f.do(0, Read, onFile(format), i)
		f.shows("2", i)
		f.do(0, Rewind, onFile(""))
		f.do(0, Read, onFile(format))
		f.do(0, Write, onFile(format), integer(9))
		f.do(0, Close, onFile(""))
		f.holds("fort.1", want)
	}
}

func TestDirectAndStreamFiles(t *testing.T) {
	f, s := newFixture(t, ""), text("..")
	open := onFile("", "access", "DIRECT", "form", "FORMATTED")
	open.File, open.Recl, open.HasRecl = "d", 3, true
	f.do(0, Open, open)
	at := func(rec int64) Specifiers {
		specs := onFile("(a)")
		specs.Rec, specs.HasRec = rec, true
		return specs
	}
	f.do(0, Write, at(2), text("b"), text("cc"))
	f.do(0, Write, at(1), text("a"))
	f.do(directTooLong, Write, at(1), text("long"))
	f.do(badOption, Read, at(4), s)
	f.do(0, Read, at(3), s)
	f.shows("cc|4", s, integer(f.do(0, Inquire, onFile("")).Number("nextrec")))
	f.do(0, Close, onFile(""))
	f.holds("d", "a  b  cc ")

	open = onFile("", "access", "STREAM", "status", "OLD", "convert", "BIG_ENDIAN")
	open.File = "d"
	f.do(0, Open, open)
	from := onFile("")
	from.Pos, from.HasPos = 2, true
	f.do(0, Write, from, integer(0x31323334))
	f.do(0, Read, onFile(""), s)
	f.shows(" c|8", s, integer(f.do(0, Inquire, onFile("")).Number("pos")))
	f.do(0, Flush, onFile(""))
	f.holds("d", "a1234 cc ")
	f.do(0, Close, onFile("", "status", "DELETE"))
	f.do(noSuchFile, Open, open)
	f.do(badOption, Open, onFile("", "status", "NW"))
}

// group returns a namelist of an array a(0:3), a string s and a component c%x.
func group() (specs Specifiers, values []Item) {
	values = []Item{integer(1), integer(1), integer(1), integer(1), text("abcd"), number(1.5, 4)}
	member := func(name string, first int64, dims ...Dim) *Member {
		return &Member{name, values[first].Type, dims, func(offset int64) []byte { return values[first+offset/4].Data }}
	}
	return Specifiers{Editing: Namelist, Group: "g", Members: []*Member{member("a", 0, Dim{0, 4, 4}), member("s", 4), member("c%x", 5)}}, values
}

var namelists = map[string]string{
	"&other a=9 /\n! &g\n &G A = 2*3,,4 ! note\n s='x y', c%x=2/": "3|3|1|4|x y |2.00",
	"$g a(2)=7 8 s(2:3)='zz' c=4 $end":                            "1|1|7|8|azzd|4.00",
	"&g a(0:3:2)=5,6,\n a(1)= , s=\n'q' &end":                     "5|1|6|1|q   |1.50",
}

func TestNamelists(t *testing.T) {
	for input, want := range namelists {
		f := newFixture(t, input)
		specs, values := group()
		f.do(0, Read, specs)
		f.shows(want, values...)
	}
	specs, _ := group()
	for _, input := range []string{"&g b=1 /", "&g a(4)=1 /", "&g a=1,2,3,4,5 /", "&g a=5*1 /", "&g a=x /"} {
		newFixture(t, input).do(badValue, Read, specs)
	}
	specs, values := group()
	values[3].SetInteger(2)
	f := newFixture(t, "")
	f.do(0, Write, specs)
	f.printed("&G\n A= 3*1          ,2          ,\n S=\"abcd\",\n C%X=  1.50000000    ,\n /\n")
}

func FuzzInput(f *testing.F) {
	for input := range namelists {
		f.Add("(i3,2(f5.1,a)/l2,tl9,z4,2g9.2)", input)
	}
	f.Add("*", "2*1 'a''b' (1,2) t/")
	f.Fuzz(func(t *testing.T, format, input string) {
		namelist, _ := group()
		for _, specs := range []Specifiers{namelist, with(format)} {
			system := NewSystem(nil, strings.NewReader(input), nil, nil)
			s := run(system, Read, specs, []Item{integer(0), number(0, 8), text("..."), pair(0, 0), logical(false)})
			if s.Status() == systemError {
				t.Errorf("reading fails with %+v", s.err)
			}
		}
	})
}
