// Package irtext prints, parses and verifies the kernel IR. docs/ir.md describes
// the text, which loses nothing and so also serves as the format of objects.
//
// Most of the text is attributes: a name and a value, left out when zero. Each
// kind of node lists its attributes once, in fields.go, for printer and parser
// alike. Variables, globals, labels and types are known by a sigil and a tag,
// and may be used before they are declared.
package irtext

import (
	"bytes"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// Version is that of the text, and of the calls that front ends make to the
// runtime. Users keep objects, so every released version must go on running: add
// to the text and the calls, or raise Version and convert older files in Parse.
// cmd/swsim/testdata/released.txtar holds files of each.
const Version = 1

// magic starts the first line, before the version.
const magic = "swsim-ir "

// A File is units that are yet to be linked, or else a Program.
type File struct {
	Units   []*ir.Unit
	Program *ir.Program

	Chip                string // what the code was compiled for, if that was fixed
	MultipleDefinitions bool   // the units are to be linked as under -zmuldefs

	Sources []*source.File // the files that positions name; set by Parse
}

// IsIR reports whether text starts as IR does, of whatever version.
func IsIR(text []byte) bool { return bytes.HasPrefix(text[preamble(text):], []byte(magic)) }

// preamble returns the length of the two lines of shell script that make a
// linked program executable, or 0.
func preamble(text []byte) int {
	if lines := bytes.SplitAfterN(text, []byte("\n"), 3); bytes.HasPrefix(text, []byte("#!")) && len(lines) == 3 {
		return len(lines[0]) + len(lines[1])
	}
	return 0
}

// nameOf returns the name that a tag implies: x for x~2, and none for a number.
func nameOf(tag string) string {
	if isDigit(tag[0]) {
		return ""
	}
	name, _, _ := strings.Cut(tag, "~")
	return name
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isNameByte(c byte) bool {
	return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '.'
}

// infix holds the operators that stand between their operands.
var infix = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/",
	ir.Eq: "==", ir.Ne: "!=", ir.Lt: "<", ir.Le: "<=", ir.Gt: ">", ir.Ge: ">=",
}

// constSuffixes tell the type of a number. A plain one is I64 or F64.
var constSuffixes = map[ir.Scalar]string{ir.I32: "w", ir.F32: "f", ir.Ptr: "p"}
