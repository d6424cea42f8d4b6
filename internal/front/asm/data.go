package asm

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// maxSize bounds a section of data, and a stack frame.
const maxSize = 1 << 30

// A section collects data. An exported symbol in it is a block of storage of its own, and
// so is checked by itself. The other symbols share one block, as code reaches them by offsets.
type section struct {
	name              string
	isCode, isIgnored bool
	space             ir.Space
	size, align       int64
	chunks            []ir.Chunk
	labels            []dataLabel
	addresses         []dataAddress
}

type dataLabel struct {
	name   string
	offset int64
	pos    source.Pos
}

// A dataAddress is a word of data that holds the address of a symbol.
type dataAddress struct {
	offset int64
	target value
	user   *statement
}

// A place is where a symbol is.
type place struct {
	global *ir.Global
	offset int64
}

func (f *file) switchTo(name, flags string) {
	name = strings.Trim(name, `"`)
	if f.sections[name] == nil {
		hasPrefix := func(prefixes ...string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		}
		s := &section{name: name, align: laneSize}
		s.isCode = hasPrefix(".text") || strings.Contains(flags, "x")
		s.isIgnored = hasPrefix(".debug", ".eh_frame", ".note", ".comment")
		switch {
		case hasPrefix(".tdata_local", ".tdata_kernel", ".ldm"):
			s.space = ir.LDM
		case hasPrefix(".tdata", ".tbss"):
			s.space = ir.Private
		}
		f.sections[name] = s
		f.order = append(f.order, s)
	}
	f.previous = cmp.Or(f.section, f.sections[name])
	f.section = f.sections[name]
}

var integerSizes = map[string]int{".byte": 1, ".short": 2, ".word": 2, ".2byte": 2, ".long": 4, ".int": 4, ".4byte": 4, ".quad": 8, ".8byte": 8}

// add carries out a label or a directive.
func (sec *section) add(s *statement) {
	switch name := strings.ToLower(s.name); {
	case s.label != "":
		sec.labels = append(sec.labels, dataLabel{s.label, sec.size, s.pos})
	case name == ".align" || name == ".p2align":
		sec.alignTo(s, 1<<min(max(0, s.number(s.arg(0), nil)), 16))
	case name == ".balign":
		sec.alignTo(s, min(max(1, s.number(s.arg(0), nil)), 1<<16))
	case name == ".org":
		sec.skip(s, s.number(s.arg(0), nil)-sec.size)
	case name == ".skip" || name == ".space" || name == ".zero":
		start := sec.size
		sec.skip(s, s.number(s.arg(0), nil))
		if len(s.args) > 1 && sec.size > start {
			sec.chunks = append(sec.chunks, ir.Chunk{Offset: start, Data: []byte{byte(s.number(s.arg(1), nil))}, Repeat: sec.size - start})
		}
	default:
		if len(s.args) == 0 {
			sec.addItem(s, name, "")
		}
		for _, arg := range s.args {
			sec.addItem(s, name, arg)
		}
	}
}

func (sec *section) addItem(s *statement, directive, text string) {
	switch size := integerSizes[directive]; {
	case size != 0:
		v := s.evaluate(text, nil)
		if v.symbol != "" && size == laneSize {
			sec.addresses = append(sec.addresses, dataAddress{sec.size, v, s})
			sec.skip(s, laneSize)
			return
		}
		sec.put(binary.LittleEndian.AppendUint64(nil, uint64(s.number(text, nil)))[:size])
	case directive == ".double":
		sec.put(binary.LittleEndian.AppendUint64(nil, math.Float64bits(parseReal(s, text, 64))))
	case directive == ".float" || directive == ".single":
		sec.put(binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(parseReal(s, text, 32)))))
	case directive == ".ascii":
		sec.put(unquote(s, text))
	case directive == ".asciz" || directive == ".string":
		sec.put(append(unquote(s, text), 0))
	default:
		panic(s.unsupported("", "'%s' in the section %s", s.text, sec.name))
	}
}

func parseReal(s *statement, text string, bits int) float64 {
	number, err := strconv.ParseFloat(text, bits)
	if err != nil {
		panic(s.errorf("'%s' is not a number", text))
	}
	return number
}

func unquote(s *statement, text string) (data []byte) {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		panic(s.errorf("%s is not a string", text))
	}
	for rest := text[1 : len(text)-1]; rest != ""; {
		digits := len(rest) - 1 - len(strings.TrimLeft(rest[1:], "01234567"))
		switch {
		case rest[0] != '\\':
			data = append(data, rest[0])
			rest = rest[1:]
		case digits > 0: // unlike Go's, an octal escape may be short
			digits = min(digits, 3)
			number, _ := strconv.ParseUint(rest[1:1+digits], 8, 16)
			data = append(data, byte(number))
			rest = rest[1+digits:]
		default:
			char, _, tail, err := strconv.UnquoteChar(rest, '"')
			if err != nil {
				panic(s.errorf("%s holds an unknown escape", text))
			}
			data = append(data, byte(char))
			rest = tail
		}
	}
	return data
}

func (sec *section) put(data []byte) {
	if len(data) > 0 {
		sec.chunks = append(sec.chunks, ir.Chunk{Offset: sec.size, Data: data})
		sec.size += int64(len(data))
	}
}

func (sec *section) skip(s *statement, bytes int64) {
	if bytes < 0 || bytes > maxSize-sec.size {
		panic(s.errorf("'%s' moves backwards, or makes the section larger than %d MB", s.text, maxSize>>20))
	}
	sec.size += bytes
}

func (sec *section) alignTo(s *statement, align int64) {
	sec.align = max(sec.align, align)
	sec.skip(s, (align-sec.size%align)%align)
}

// addGlobal makes a block of storage, with one variable of bytes for the whole of it.
func (f *file) addGlobal(g *ir.Global) *ir.Global {
	g.Members = []*ir.Var{{Name: g.Display, Pos: g.Pos, Role: ir.Shared, Storage: ir.Static, Global: g, Type: ir.Bytes(g.Size, 1)}}
	f.unit.Globals = append(f.unit.Globals, g)
	f.places[g.Name] = place{global: g}
	return g
}

func (f *file) addCommon(s *statement, isLocal bool) {
	const align = 32
	g := &ir.Global{Name: s.arg(0), Display: s.arg(0), Pos: s.pos, Linkage: ir.Common, Size: s.number(s.arg(1), nil), Align: align}
	if g.Size < 0 || g.Size > maxSize {
		panic(s.errorf("the size of %s must be from 0 to %d MB", g.Name, maxSize>>20))
	}
	if isLocal {
		g.Linkage = ir.Internal
	}
	f.addGlobal(g)
}

// A span is a part of a section that is one block of storage.
type span struct {
	global *ir.Global
	start  int64
}

// makeGlobals turns the sections into blocks of storage.
func (f *file) makeGlobals() {
	spans := map[*section][]span{}
	for _, sec := range f.order {
		if sec.size > 0 {
			spans[sec] = f.divide(sec)
		}
	}
	for _, sec := range f.order {
		for _, chunk := range sec.chunks {
			at := spanAt(spans[sec], chunk.Offset)
			chunk.Offset -= at.start
			at.global.Init = append(at.global.Init, chunk)
		}
		for _, a := range sec.addresses {
			at := spanAt(spans[sec], a.offset)
			at.global.Relocs = append(at.global.Relocs, f.relocation(a, a.offset-at.start))
		}
	}
}

// divide makes the blocks of a section: that of each exported symbol, after one for the rest.
func (f *file) divide(sec *section) (spans []span) {
	add := func(g *ir.Global, start int64) {
		g.Space = sec.space
		g.Align = sec.align
		spans = append(spans, span{f.addGlobal(g), start})
	}
	exported := slices.DeleteFunc(slices.Clone(sec.labels), func(l dataLabel) bool { return f.linkageOf(l.name) == ir.Internal })
	rest := &ir.Global{Name: sec.name, Display: "the section " + sec.name, Linkage: ir.Internal, Size: sec.size}
	if len(sec.labels) > 0 {
		rest.Pos = sec.labels[0].pos
	}
	add(rest, 0)
	for i, l := range exported {
		size := sec.size - l.offset
		if i+1 < len(exported) {
			size = exported[i+1].offset - l.offset
		}
		if stated := f.sizes[l.name]; stated > 0 {
			size = min(size, stated)
		}
		add(&ir.Global{Name: l.name, Display: l.name, Pos: l.pos, Linkage: f.linkageOf(l.name), Size: size}, l.offset)
	}
	for i, l := range sec.labels {
		at := spanAt(spans, l.offset)
		if at.global == rest {
			nameLabel(rest, sec, i)
		}
		f.places[l.name] = place{at.global, l.offset - at.start}
	}
	return spans
}

// nameLabel makes findings name the bytes from a label of a section up to the next.
func nameLabel(g *ir.Global, sec *section, i int) {
	l, end := sec.labels[i], sec.size
	if i+1 < len(sec.labels) {
		end = sec.labels[i+1].offset
	}
	v := &ir.Var{Name: l.name, Pos: l.pos, Role: ir.Shared, Storage: ir.Static, Global: g, Offset: l.offset, Type: ir.Bytes(end-l.offset, 1)}
	g.Members = slices.Insert(g.Members, len(g.Members)-1, v)
}

// spanAt returns the exported symbol that holds an offset, or else the rest of the section.
func spanAt(spans []span, offset int64) span {
	after, _ := slices.BinarySearchFunc(spans[1:], offset+1, func(s span, offset int64) int { return cmp.Compare(s.start, offset) })
	if s := spans[after]; offset < s.start+s.global.Size {
		return s
	}
	return spans[0]
}

func (f *file) relocation(a dataAddress, offset int64) ir.Reloc {
	if fn := f.entries[a.target.symbol]; fn != nil {
		fn.isUsed = true
		return ir.Reloc{Offset: offset, Func: fn.Name}
	}
	target := f.locate(a.target.symbol, a.user)
	return ir.Reloc{Offset: offset, Global: target.global, Addend: target.offset + a.target.number}
}

// runtimeVariables holds the sizes of the variables in LDM that the runtime defines.
var runtimeVariables = map[string]int64{"_MYID": 4, "_PEN": 1, "_ROW": 1, "_COL": 1, "_CGN": 1}

// streams holds the C library's variables for its standard streams, with their values as stdio.h has them.
var streams = map[string]uint64{"_slave_stdin": 256, "_slave_stdout": 257, "_slave_stderr": 258}

// locate returns where a symbol of data is. One that the file does not define is imported.
func (f *file) locate(symbol string, user *statement) place {
	if known, isKnown := f.places[symbol]; isKnown {
		return known
	}
	g := &ir.Global{Name: symbol, Display: symbol, Pos: user.pos, Linkage: ir.Imported, Align: 1}
	switch {
	case strings.HasPrefix(symbol, "."):
		panic(user.unsupported("branch to it by name", "the address of '%s', which is no label of data,", symbol))
	case runtimeVariables[symbol] != 0:
		g.Linkage = ir.Common
		g.Space = ir.LDM
		g.Size = runtimeVariables[symbol]
		g.Align = g.Size
	case streams[symbol] != 0:
		g.Linkage = ir.Internal
		g.Size = laneSize
		g.Align = laneSize
		g.Init = []ir.Chunk{{Data: binary.LittleEndian.AppendUint64(nil, streams[symbol])}}
	case strings.HasPrefix(user.relocation, "tprel"):
		g.Space = ir.LDM
	}
	f.addGlobal(g).Members[0].Role = ir.Temporary // its definition has the type that the debugger should show
	return place{global: g}
}
