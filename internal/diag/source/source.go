// Package source holds the text of input files and positions within them.
package source

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"sync"
)

// MaxFileSize is the largest source file that swsim reads.
const MaxFileSize = 64 << 20

// A File is a named source text. Its bytes are kept as saved, apart from a
// leading UTF-8 byte order mark, so strings in any encoding pass through.
type File struct {
	Name string // as the user spelt it
	Text []byte // nil when only the name is known

	index sync.Once
	lines [][]byte
}

// NewFile returns a file with the given contents.
func NewFile(name string, text []byte) *File {
	return &File{Name: name, Text: bytes.TrimPrefix(text, []byte("\xef\xbb\xbf"))}
}

// Read loads a source file.
func Read(path string) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s is larger than the limit of %d MB for a source file", path, MaxFileSize>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	switch head := text[:min(len(text), 2)]; {
	case string(head) == "\xff\xfe" || string(head) == "\xfe\xff" || bytes.Count(head, []byte{0}) == 1:
		return nil, fmt.Errorf("%s is saved as UTF-16, which compilers do not read: save it as UTF-8", path)
	case !bytes.Contains(text, []byte("\n")) && bytes.Contains(bytes.TrimSpace(text), []byte("\r")):
		return nil, fmt.Errorf("the lines of %s end in a carriage return alone: save it with Unix or Windows line endings", path)
	}
	return NewFile(path, text), nil
}

// Lines returns the lines of the file without their endings.
func (f *File) Lines() [][]byte {
	f.index.Do(func() {
		for line := range bytes.Lines(f.Text) {
			f.lines = append(f.lines, bytes.TrimRight(line, "\r\n"))
		}
	})
	return f.lines
}

// Line returns line n, counted from 1, or "" if there is none.
func (f *File) Line(n int) string {
	if lines := f.Lines(); n >= 1 && n <= len(lines) {
		return string(lines[n-1])
	}
	return ""
}

// A Pos is a place in a file. Line and Col count from 1, Col in bytes.
// The zero Pos is no place.
type Pos struct {
	File      *File
	Line, Col int32
}

// Pos returns the position of a line and a byte column.
func (f *File) Pos(line, col int) Pos { return Pos{f, int32(line), int32(col)} }

// IsValid reports whether p names a file.
func (p Pos) IsValid() bool { return p.File != nil }

// Filename returns the name of p's file, or "".
func (p Pos) Filename() string {
	if p.File == nil {
		return ""
	}
	return p.File.Name
}

// A Line names a line of a file, however often the file was read.
type Line struct {
	File   string
	Number int32
}

// WholeLine returns the line of p.
func (p Pos) WholeLine() Line { return Line{p.Filename(), p.Line} }

// FileLine returns "file:line".
func (p Pos) FileLine() string { return fmt.Sprintf("%s:%d", p.Filename(), p.Line) }

func (p Pos) String() string {
	if !p.IsValid() {
		return "-"
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line, p.Col)
}

// Compare orders positions by file name, line and column.
func Compare(a, b Pos) int {
	return cmp.Or(cmp.Compare(a.Filename(), b.Filename()), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
}

// A Reader loads source files. The nil Reader is Read.
type Reader func(path string) (*File, error)

// Read loads a source file.
func (r Reader) Read(path string) (*File, error) {
	if r == nil {
		return Read(path)
	}
	return r(path)
}
