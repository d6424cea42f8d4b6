package repl

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"swsim/cpe"
	"swsim/internal/debug"
	"swsim/internal/debug/expr"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// maxExamined limits the count of x.
const maxExamined = 1 << 16

var examineForm = lazy.Regexp(`^(?:/(\d*)([a-z]*))?\s*(.*)$`)

func (r *REPL) examine(args string) error {
	match := examineForm().FindStringSubmatch(args)
	if match == nil {
		return errors.New("the form is `x/NFU ADDRESS`")
	}
	n, err := count(match[1])
	if err != nil || n > maxExamined {
		return fmt.Errorf("the count of x must be from 1 to %d", maxExamined)
	}
	f := r.frame()
	c, p, t, err := addressOf(f, match[3])
	if err != nil {
		return err
	}
	t, format, err := unitOf(match[2], t)
	if err != nil {
		return err
	}
	if format == 's' {
		t, n = expr.Builtin("char"), 1
	}
	if !c.IsMapped(p, int64(n)*t.Size) {
		return fmt.Errorf("%s cannot reach %d bytes at %#x", c, int64(n)*t.Size, p.Addr())
	}
	if format == 's' {
		text := expr.InMemory(c, p, t)
		text.Dims = []ir.Bound{{Extent: expr.Unknown, Stride: 1}}
		r.say("%#x: %s", p.Addr(), text.Format(ir.C, 0))
		return nil
	}
	cells, width := make([]string, n), 0
	for i := range cells {
		cells[i] = expr.InMemory(c, p.Add(int64(i)*t.Size), t).Format(ir.C, format)
		width = max(width, len(cells[i]))
	}
	perLine := 8
	for ; perLine > 1 && len("0x5000000000:")+perLine*(width+1) > screenWidth; perLine /= 2 {
	}
	for i := 0; i < n; i += perLine {
		r.printf("%#x:", p.Addr()+int64(i)*t.Size)
		for _, cell := range cells[i:min(i+perLine, n)] {
			r.printf(" %*s", width, cell)
		}
		r.printf("\n")
	}
	r.repeat = fmt.Sprintf("x/%d%c%c %#x", n, cmp.Or(format, 'f'), "-bh-w---g"[t.Size], p.Addr()+int64(n)*t.Size)
	return nil
}

// addressOf returns the address that an expression gives or lies at, and the type there.
func addressOf(f *debug.Frame, text string) (*cpe.Core, memory.Pointer, *ir.Type, error) {
	result, err := f.Evaluate(text)
	if err != nil {
		return nil, 0, nil, err
	}
	v, c := result.Value, result.Value.Core
	if c == nil {
		c = f.Core
	}
	p, inMemory := v.Address()
	if len(v.Dims) > 0 || inMemory && v.Type.Kind != ir.Pointer {
		if !inMemory {
			return nil, 0, nil, fmt.Errorf("%s is not in memory", text)
		}
		return c, p, v.Type, nil
	}
	n, err := v.Int()
	if v.Type.Kind == ir.Pointer {
		return c, memory.Pointer(n), v.Type.Elem, err
	}
	return c, memory.Pointer(n), ir.TypeOf(ir.Void), err
}

// unitOf returns the type and format that the letters of x choose. Without them it
// follows the type at the address. The format of reals is 0.
func unitOf(letters string, at *ir.Type) (t *ir.Type, format byte, err error) {
	size, format := int64(0), byte('x')
	if at.Kind == ir.Real {
		format = 'f'
	} else if at.Kind == ir.Int {
		format = 'd'
	}
	for _, letter := range []byte(letters) {
		if i := strings.IndexByte("bhwg", letter); i >= 0 {
			size = 1 << i
		} else if format = letter; !strings.Contains(expr.Formats+"fs", string(letter)) {
			return nil, 0, fmt.Errorf("x has no format or unit %c: see `help x`", letter)
		}
	}
	switch {
	case size != 0:
	case format == 'c':
		size = 1
	case format == 'f' && at.Kind != ir.Real:
		size = 8
	case at.Scalar() != ir.Void:
		size = at.Size
	default:
		size = 4
	}
	if format != 'f' {
		return &ir.Type{Kind: ir.Int, Size: size}, format, nil
	} else if size < 4 {
		return nil, 0, errors.New("floating-point units are w and g")
	}
	return &ir.Type{Kind: ir.Real, Size: size}, 0, nil
}
