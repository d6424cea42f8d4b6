package native

import (
	"cmp"
	"debug/dwarf"
	"encoding/binary"
	"slices"
	"strings"
)

// A Location is a line of native source. File is "" where the code has no debugging information.
type Location struct {
	Function     string
	File         string
	Line, Column int
}

// IsUsers reports whether l is in the program's own source, and not in a header of the system.
func (l Location) IsUsers() bool {
	isSystem := strings.HasPrefix(l.File, "/usr/include/") || strings.HasPrefix(l.File, "/usr/lib") ||
		strings.Contains(l.File, "/include/c++/") || strings.Contains(l.File, HeaderDir)
	return l.File != "" && l.Line > 0 && !isSystem
}

// Lines finds the source of an executable's addresses. It reads each file's part when that is first needed.
// What it cannot read of the debugging information is simply not known.
type Lines struct {
	executable *Executable
	data       *dwarf.Data // nil if there is none
	units      []*unit
	variables  map[int64]Location
}

// A unit is what has come from one source file.
type unit struct {
	entry  *dwarf.Entry
	ranges ranges

	isRead  bool
	files   []*dwarf.LineFile
	rows    []dwarf.LineEntry // in order of address
	inlined []inlinedCall     // the outer before the inner
}

type inlinedCall struct {
	ranges ranges
	entry  *dwarf.Entry
}

type ranges [][2]uint64

func (r ranges) contain(pc uint64) bool {
	return slices.ContainsFunc(r, func(r [2]uint64) bool { return r[0] <= pc && pc < r[1] })
}

// Lines reads the list of the executable's source files.
func (e *Executable) Lines() *Lines {
	l := &Lines{executable: e}
	l.data, _ = e.file.DWARF()
	if l.data == nil {
		return l
	}
	reader := l.data.Reader()
	for entry, _ := reader.Next(); entry != nil; entry, _ = reader.Next() {
		covered, _ := l.data.Ranges(entry)
		l.units = append(l.units, &unit{entry: entry, ranges: covered})
		reader.SkipChildren()
	}
	return l
}

// walk visits the entries of a unit, but for those inside types.
func (l *Lines) walk(u *unit, visit func(*dwarf.Entry)) {
	reader := l.data.Reader()
	reader.Seek(u.entry.Offset)
	for depth := 0; ; {
		entry, _ := reader.Next()
		switch {
		case entry == nil:
			return
		case entry.Tag == 0:
			depth--
		case entry.Tag == dwarf.TagEnumerationType || entry.Val(dwarf.AttrDeclaration) != nil:
			reader.SkipChildren()
		default:
			visit(entry)
			if entry.Children {
				depth++
			}
		}
		if depth == 0 {
			return
		}
	}
}

func (l *Lines) read(u *unit) {
	if u.isRead {
		return
	}
	u.isRead = true
	table, _ := l.data.LineReader(u.entry)
	if table == nil {
		return
	}
	var row dwarf.LineEntry
	for table.Next(&row) == nil {
		u.rows = append(u.rows, row)
	}
	u.files = table.Files()
	// One sequence may end where another starts.
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(u.rows, func(a, b dwarf.LineEntry) int {
		if a.Address != b.Address {
			return cmp.Compare(a.Address, b.Address)
		}
		return rank[a.EndSequence] - rank[b.EndSequence]
	})
	l.walk(u, func(entry *dwarf.Entry) {
		if entry.Tag == dwarf.TagInlinedSubroutine {
			covered, _ := l.data.Ranges(entry)
			u.inlined = append(u.inlined, inlinedCall{covered, entry})
		}
	})
}

// At returns where the code at an address comes from: innermost first, if calls have been inlined.
func (l *Lines) At(addr int64) []Location {
	pc := uint64(addr)
	function := Demangle(l.executable.FunctionAt(addr).Name)
	i := slices.IndexFunc(l.units, func(u *unit) bool { return u.ranges.contain(pc) })
	if i < 0 {
		return []Location{{Function: function}}
	}
	u := l.units[i]
	l.read(u)
	var chain []Location
	for _, call := range u.inlined {
		if call.ranges.contain(pc) {
			caller := l.location(u, call.entry, dwarf.AttrCallFile, dwarf.AttrCallLine, dwarf.AttrCallColumn)
			caller.Function = function
			chain = append(chain, caller)
			function = l.nameOf(call.entry)
		}
	}
	innermost := Location{Function: function}
	after, _ := slices.BinarySearchFunc(u.rows, pc+1, func(row dwarf.LineEntry, pc uint64) int { return cmp.Compare(row.Address, pc) })
	if after > 0 && u.rows[after-1].File != nil {
		row := u.rows[after-1]
		innermost = Location{function, row.File.Name, row.Line, row.Column}
	}
	chain = append(chain, innermost)
	slices.Reverse(chain)
	return chain
}

// attribute returns one of an entry, or else of the declaration that it stands for.
func (l *Lines) attribute(entry *dwarf.Entry, name dwarf.Attr) any {
	const maxSteps = 4
	for step := 0; entry != nil && step < maxSteps; step++ {
		if value := entry.Val(name); value != nil {
			return value
		}
		origin, hasOrigin := cmp.Or(entry.Val(dwarf.AttrAbstractOrigin), entry.Val(dwarf.AttrSpecification)).(dwarf.Offset)
		if !hasOrigin {
			break
		}
		reader := l.data.Reader()
		reader.Seek(origin)
		entry, _ = reader.Next()
	}
	return nil
}

func (l *Lines) nameOf(entry *dwarf.Entry) string {
	name, _ := cmp.Or(l.attribute(entry, dwarf.AttrLinkageName), l.attribute(entry, dwarf.AttrName)).(string)
	return Demangle(name)
}

func (l *Lines) location(u *unit, entry *dwarf.Entry, file, line, column dwarf.Attr) Location {
	number := func(name dwarf.Attr) int {
		n, _ := l.attribute(entry, name).(int64)
		return int(n)
	}
	location := Location{Line: number(line), Column: number(column)}
	if i := number(file); i >= 0 && i < len(u.files) && u.files[i] != nil {
		location.File = u.files[i].Name
	}
	return location
}

// Declaration returns where the static variable that starts at an address is declared. It reads every file's part.
func (l *Lines) Declaration(addr int64) Location {
	const opAddr = 0x03
	if l.variables != nil {
		return l.variables[addr]
	}
	l.variables = map[int64]Location{}
	for _, u := range l.units {
		l.read(u)
		l.walk(u, func(entry *dwarf.Entry) {
			place, _ := entry.Val(dwarf.AttrLocation).([]byte)
			if len(place) == 9 && place[0] == opAddr {
				l.variables[int64(binary.LittleEndian.Uint64(place[1:]))] = l.location(u, entry, dwarf.AttrDeclFile, dwarf.AttrDeclLine, dwarf.AttrDeclColumn)
			}
		})
	}
	return l.variables[addr]
}
