package expr

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"swsim/cpe"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/fortranrt/quad"
	"swsim/ldm"
)

const (
	// MaxShown is how many values of an array or a structure are written out.
	MaxShown = 200
	// maxInComponent is how many are written of an array in a structure.
	maxInComponent = 12
	// minRepeats is how many equal elements are written as one.
	minRepeats = 10
	// maxCompared limits the elements that are read to find repeats.
	maxCompared = 1 << 16
)

// Formats holds the letters that change how numbers are written: hexadecimal,
// signed, unsigned, binary and character.
const Formats = "xdutc"

type formatter struct {
	language     ir.Language
	format       byte
	shown, limit int
	compared     int
}

// Format writes a value as the language would. format is one of Formats, or 0.
func (v Value) Format(language ir.Language, format byte) string {
	return (&formatter{language: language, format: format, limit: MaxShown}).value(v)
}

func (f *formatter) value(v Value) (text string) {
	var err error
	defer func() {
		if err != nil {
			text = "<" + err.Error() + ">"
		}
	}()
	defer catch(&err)
	if v = v.open(); v.isNull() {
		return "<" + v.nullText() + ">"
	}
	if text, ok := v.cString(); ok && len(v.Dims) > 0 && f.format == 0 {
		return f.quoted(text)
	}
	switch {
	case len(v.Dims) > 0:
		return f.array(v)
	case v.Type.Kind == ir.Vector:
		return f.array(evaluator{}.asArray(v))
	case v.Type.Kind == ir.Struct || v.Type.Kind == ir.Complex:
		return f.structure(v)
	}
	f.shown++
	f.compared++
	return f.scalar(v)
}

func (f *formatter) enclosed(parts []string) string {
	if f.language == ir.C {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// outermost returns the dimension that varies slowest, and a function that
// selects its element number i, from 0.
func (v Value) outermost(language ir.Language) (ir.Bound, func(i int64) Value) {
	v = v.bounded()
	d, rest := v.Dims[0], v.Dims[1:]
	if last := len(v.Dims) - 1; language == ir.Fortran {
		d, rest = v.Dims[last], v.Dims[:last]
	}
	return d, func(i int64) Value {
		part := v
		part.at, part.Dims = v.at+i*d.Stride, rest
		return part
	}
}

func (f *formatter) array(v Value) string {
	d, element := v.outermost(f.language)
	var parts []string
	for i := int64(0); i < d.Extent; {
		if f.shown >= f.limit || f.compared >= maxCompared {
			parts = append(parts, "...")
			break
		}
		before := f.shown
		text, count := f.value(element(i)), int64(1)
		each := max(f.shown-before, 1)
		for ; i+count < d.Extent && f.compared < maxCompared; count++ {
			if f.shown, f.compared = before, f.compared+1; f.value(element(i+count)) != text {
				break
			}
		}
		if f.shown, i = before+each, i+count; count >= minRepeats {
			parts = append(parts, fmt.Sprintf("%s <%d times>", text, count))
		} else {
			parts, f.shown = append(parts, slices.Repeat([]string{text}, int(count))...), before+each*int(count)
		}
	}
	return f.enclosed(parts)
}

func (f *formatter) structure(v Value) string {
	var parts []string
	for _, field := range fieldsOf(v.Type) {
		if f.shown >= f.limit {
			parts = append(parts, "...")
			break
		}
		part := v.Part(field.Offset, field.Type)
		part.bitOffset, part.width = field.BitOffset, field.Bits
		outer := f.limit
		if f.shown++; field.Type.Kind != ir.Struct {
			f.limit = min(outer, f.shown+maxInComponent)
		}
		text := f.value(part)
		if f.limit = outer; v.Type.Kind != ir.Complex {
			text = field.Name + " = " + text
		}
		parts = append(parts, text)
	}
	return f.enclosed(parts)
}

func (f *formatter) quoted(text []byte) string {
	more := ""
	if len(text) > MaxShown {
		text, more = text[:MaxShown], "..."
	}
	quoted := strconv.Quote(string(text))
	if f.language == ir.Fortran {
		quoted = "'" + strings.NewReplacer(`\"`, `"`, `\\`, `\`, "'", "''").Replace(quoted[1:len(quoted)-1]) + "'"
	}
	return quoted + more
}

// isUnset reports whether a scalar has never been given a value, as far as is known.
func (v Value) isUnset() bool {
	if v.storage == inBits || v.Core == nil {
		return false
	}
	v.raw() // it must be there
	if p, ok := v.Address(); ok && p.IsLocal() && v.Core.Pad.FlagsIn(p, v.Type.Size)&ldm.Unset != 0 {
		return true
	}
	switch {
	case v.Type.Kind == ir.Real:
		return v.Core.FloatOrigin(v.float()) != 0
	case v.Type.Scalar() == ir.Void || v.Type.Size < 4:
		return false
	case v.storage == inMemory:
		p := memory.Pointer(v.at)
		return !p.IsLocal() && v.Core.Room(p) >= v.Type.Size && v.Core.IntegerOrigin(p, v.Type.Size) != 0
	}
	word := uint32(v.loaded().bits)
	return word&^(memory.MaxOrigins-1) == memory.UnsetWord(0)
}

func (f *formatter) scalar(v Value) string {
	if v.isUnset() && f.format == 0 {
		return "<unset>"
	}
	switch t := v.Type; {
	case t.Kind == ir.Character:
		return f.quoted(v.raw())
	case t.Kind == ir.Quad:
		return formatQuad(quad.Load(v.raw()))
	case t.Scalar() == ir.Void:
		return "<" + t.Name + ">"
	case f.format != 0:
		return f.formatted(v)
	case t.Kind == ir.Real:
		return formatReal(v.float(), t.Size)
	case t.Kind == ir.Pointer:
		return f.pointer(v)
	case t.Kind == ir.Logical && f.language == ir.Fortran:
		return "." + strconv.FormatBool(v.truth()) + "."
	case isChar(t):
		return fmt.Sprintf("%d %q", v.integer(), rune(byte(v.integer())))
	case t.Kind == ir.Uint:
		return strconv.FormatUint(uint64(v.integer()), 10)
	}
	return strconv.FormatInt(v.integer(), 10)
}

func formatQuad(x quad.Number) string {
	if !x.IsFinite() {
		return formatReal(x.Float(8), 8)
	}
	const significantDigits = 34
	return x.Exact().Text('g', significantDigits)
}

func formatReal(x float64, size int64) string {
	form := byte('f')
	if magnitude := math.Abs(x); magnitude != 0 && (magnitude < 1e-4 || magnitude >= 1e15) {
		form = 'e'
	}
	return strconv.FormatFloat(x, form, -1, 8*int(size))
}

func (f *formatter) formatted(v Value) string {
	t := &ir.Type{Kind: ir.Uint, Size: v.Type.Size}
	bits := v.converted(t).bits
	if v.Type.Kind == ir.Real && (f.format == 'x' || f.format == 't') {
		bits = Value{Type: t, storage: inData, data: v.raw()}.loaded().bits
	}
	switch f.format {
	case 'x':
		return fmt.Sprintf("%#x", bits)
	case 't':
		return strconv.FormatUint(bits, 2)
	case 'u':
		return strconv.FormatUint(bits, 10)
	case 'c':
		return strconv.QuoteRune(rune(byte(bits)))
	}
	return strconv.FormatInt(v.converted(&ir.Type{Kind: ir.Int, Size: t.Size}).integer(), 10)
}

func (f *formatter) pointer(v Value) string {
	p := memory.Pointer(v.loaded().bits)
	text := fmt.Sprintf("%#x", p.Addr())
	if p.IsNull() || v.Core == nil {
		return text
	}
	if i, isFunc := v.Core.Job.Image.FuncAt(p); isFunc {
		return text + " <" + v.Core.Job.Image.Funcs[i].Display + ">"
	}
	if chars, ok := v.cString(); ok {
		return text + " " + f.quoted(chars)
	}
	if name := Describe(v.Core, p, f.language); name != "" {
		text += " <" + name + ">"
	}
	return text
}

// Describe names what lies at an address, or returns "".
func Describe(c *cpe.Core, p memory.Pointer, language ir.Language) string {
	switch o := c.ObjectOf(p); {
	case o == nil:
		return ""
	case o.Freed:
		return "freed"
	case o.Member(o.Offset(p)) != nil && o.Contains(p, 1) && !strings.HasPrefix(o.Element(o.Offset(p), language), "byte "):
		return o.Element(o.Offset(p), language)
	case o.Name == "" && o.Kind >= memory.HeapObject:
		return fmt.Sprintf("block of %s%+d", o.Pos.FileLine(), o.Offset(p))
	default:
		return strings.TrimSuffix(fmt.Sprintf("%s%+d", o, o.Offset(p)), "+0")
	}
}

func spell(name string, language ir.Language, subs []string) string {
	return (&ir.Ref{Var: &ir.Var{Name: name}}).Spell(language, subs)
}

// Bounds returns the subscripts of an array as a section: "(1:4,3:3)", "[0:4]".
func (v Value) Bounds(language ir.Language) string {
	var subs []string
	for _, d := range v.bounded().Dims {
		if language == ir.C {
			subs = append(subs, fmt.Sprintf("%d:%d", d.Lower, d.Extent))
		} else {
			subs = append(subs, fmt.Sprintf("%d:%d", d.Lower, d.Lower+d.Extent-1))
		}
	}
	return spell("", language, subs)
}

// TypeText returns the type of v with its bounds, and the same for each component.
func (v Value) TypeText(language ir.Language) (lines []string) {
	describe := func(v Value) string {
		if len(v.Dims) == 0 {
			return v.Type.Name
		}
		return v.Type.Name + " " + v.Bounds(language)
	}
	lines = append(lines, describe(v))
	for _, field := range v.Type.Fields {
		part := Value{Type: field.Type}
		if field.Type.Kind == ir.Array {
			part = part.open()
		}
		lines = append(lines, field.Name+": "+describe(part))
	}
	return lines
}

// FirstPart returns the first element of v, which is called name, whose bytes
// satisfy test. Offsets count from the start of v's Span.
func (v Value) FirstPart(name string, language ir.Language, test func(from, to int64) bool) (partName string, part Value, found bool) {
	lo, _ := v.extent()
	return v.FirstElement(name, language, func(element Value) bool {
		from := element.at - v.at - lo
		return test(from, from+v.Type.Size)
	})
}

// FirstElement is FirstPart for a test of the element itself.
func (v Value) FirstElement(name string, language ir.Language, test func(Value) bool) (partName string, part Value, found bool) {
	for subs, element := range v.elements(language) {
		if test(element) {
			var texts []string
			for _, sub := range subs {
				texts = append(texts, strconv.FormatInt(sub, 10))
			}
			if len(subs) > 0 && !isPlainName(name) {
				return "element " + spell("", language, texts) + " of " + name, element, true
			}
			return spell(name, language, texts), element, true
		}
	}
	return "", Value{}, false
}

func isPlainName(text string) bool { return !strings.ContainsAny(text, "([*@ ") }

// A Child is a component, an element or a slice of a value.
type Child struct {
	Name  string
	Value Value
}

// Children returns how many parts v has, and those from first on, up to limit.
func (v Value) Children(language ir.Language, first, limit int64) (count int64, children []Child) {
	var err error
	defer catch(&err) // a part that cannot be reached has none of its own
	switch v = v.open(); {
	case v.isNull():
		return 0, nil
	case len(v.Dims) == 0 && v.Type.Kind == ir.Pointer:
		return 1, []Child{{"*", evaluator{language: ir.C}.index(v, []selection{{}})}}
	case len(v.Dims) == 0 && v.Type.Kind == ir.Vector:
		v = evaluator{}.asArray(v)
	case len(v.Dims) == 0:
		for _, field := range fieldsOf(v.Type) {
			children = append(children, Child{field.Name, v.field(field, language)})
		}
		return int64(len(children)), children
	}
	d, element := v.outermost(language)
	for i := max(first, 0); i < min(d.Extent, first+limit); i++ {
		subs := []string{strconv.FormatInt(d.Lower+i, 10)}
		if language == ir.Fortran {
			subs = append(slices.Repeat([]string{":"}, len(v.Dims)-1), subs...)
		}
		children = append(children, Child{spell("", language, subs), element(i)})
	}
	return d.Extent, children
}
