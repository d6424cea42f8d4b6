package libc

import (
	"bytes"
	"encoding/binary"
	"math"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// maxField is the largest width or precision of a conversion.
const maxField = 1 << 24

var printFunctions = withListVariants(map[string]func(c *cpe.Core, list bool) int64{
	"printf":  func(c *cpe.Core, list bool) int64 { return streamAt(c, stdoutHandle).write(c, format(c, 0, list)) },
	"fprintf": func(c *cpe.Core, list bool) int64 { return streamArg(c, 0).write(c, format(c, 1, list)) },
	"sprintf": func(c *cpe.Core, list bool) int64 {
		out := format(c, 1, list)
		storeText(c, c.Ptr(0), out)
		return int64(len(out))
	},
	"snprintf": func(c *cpe.Core, list bool) int64 {
		out := format(c, 2, list)
		if size := sizeArg(c, 1); size > 0 {
			storeText(c, c.Ptr(0), out[:min(int64(len(out)), size-1)])
		}
		return int64(len(out))
	},
	"asprintf": func(c *cpe.Core, list bool) int64 {
		out := format(c, 1, list)
		p := duplicate(c, out)
		storePtr(c, c.Ptr(0), p)
		return int64(len(out)) | -truth(p.IsNull())
	},
})

// withListVariants makes each variadic function and its twin that takes a va_list.
func withListVariants(variadic map[string]func(c *cpe.Core, list bool) int64) functions {
	both := functions{}
	for name, f := range variadic {
		both[name] = func(c *cpe.Core) { c.ReturnInt(f(c, false)) }
		both["v"+name] = func(c *cpe.Core) { c.ReturnInt(f(c, true)) }
	}
	return both
}

// arguments are the values that follow a format, in the call or in a va_list.
type arguments struct {
	c           *cpe.Core
	first, next int
	list        bool
}

func argumentsAfter(c *cpe.Core, format int, list bool) *arguments {
	return &arguments{c: c, first: format + 1, next: format + 1, list: list}
}

// take returns the bits of the next value, which a conversion needs to be a
// float or not. Where the call shows that it is not so, take warns and converts.
func (a *arguments) take(verb byte, wantFloat bool) uint64 {
	c, i := a.c, a.next
	a.next++
	const fix = "make the format agree with the arguments; the real machine would use a stray value"
	switch given := c.ArgType(i); {
	case a.list:
		return binary.LittleEndian.Uint64(c.Read(c.Ptr(a.first).Add(8*int64(i-a.first)), 8))
	case given == ir.Void:
		report(c, diag.Warning, diag.Runtime, fix, "has no argument left for %%%c", verb)
	case c.HasUntypedArguments():
	case wantFloat && !given.IsFloat():
		report(c, diag.Warning, diag.Runtime, fix, "needs a floating-point number for %%%c, and argument %d is not one", verb, i+1)
		return math.Float64bits(c.Float(i))
	case !wantFloat && given.IsFloat():
		report(c, diag.Warning, diag.Runtime, fix, "cannot use argument %d, a floating-point number, for %%%c", i+1, verb)
		return uint64(c.Int(i))
	case given == ir.Ptr:
		return uint64(c.Int(i))
	}
	return c.Bits(i)
}

func (a *arguments) pointer(verb byte) memory.Pointer {
	bits := a.take(verb, false)
	if !a.list {
		return a.c.Ptr(a.next - 1)
	}
	return memory.Pointer(bits)
}

// field reads a width or a precision, which may be given as an argument.
func (a *arguments) field(spec []byte) (n int64, rest []byte) {
	if rest, given := bytes.CutPrefix(spec, []byte("*")); given {
		return int64(int32(a.take('*', false))), rest
	}
	return leadingNumber(spec)
}

// format returns the output for the format that is argument i.
func format(c *cpe.Core, i int, list bool) (out []byte) {
	args := argumentsAfter(c, i, list)
	for rest := textArg(c, i); ; {
		literal, spec, found := bytes.Cut(rest, []byte("%"))
		if out = append(out, literal...); !found {
			return out
		}
		v := conversion{precision: -1}
		if position, after := leadingNumber(spec); position > 0 && bytes.HasPrefix(after, []byte("$")) {
			args.next, spec = args.first+int(position)-1, after[1:]
		}
		v.flags, rest = leading(spec, "-+ #0'")
		if v.width, rest = args.field(rest); v.width < 0 {
			v.flags, v.width = v.flags+"-", -v.width
		}
		if bytes.HasPrefix(rest, []byte(".")) {
			v.precision, rest = args.field(rest[1:])
		}
		rest = v.parseEnd(rest)
		if v.width > maxField || v.precision > maxField && v.verb != 's' {
			report(c, diag.Error, diag.Limit, "", "is asked for a field of more than %d characters", maxField)
			return out
		}
		var known bool
		if out, known = v.print(out, args); !known {
			out = append(append(out, '%'), spec[:len(spec)-len(rest)]...)
		}
	}
}

// print appends one conversion. It returns false for an unknown verb.
func (v conversion) print(out []byte, args *arguments) ([]byte, bool) {
	c := args.c
	switch v.verb {
	case '%':
		out = append(out, '%')
	case 'd', 'i', 'u', 'o', 'x', 'X':
		bits := args.take(v.verb, false)
		c.UseUnset(c.IntOrigin(int64(bits)), "the output")
		out = v.appendInteger(out, bits)
	case 'e', 'E', 'f', 'F', 'g', 'G', 'a', 'A':
		x := math.Float64frombits(args.take(v.verb, true))
		c.UseUnset(c.FloatOrigin(x), "the output")
		out = v.appendFloat(out, x)
	case 'c':
		out = v.pad(out, "", string([]byte{byte(args.take(v.verb, false))}), false)
	case 's':
		out = v.pad(out, "", v.stringAt(c, args.pointer(v.verb)), false)
	case 'p':
		address := args.pointer(v.verb).Addr()
		if address == 0 {
			return v.pad(out, "", "(nil)", false), true
		}
		v.flags, v.size, v.verb = v.flags+"#", 8, 'x'
		out = v.appendInteger(out, uint64(address))
	case 'n':
		c.StoreInt(args.pointer(v.verb), v.size, int64(len(out)))
	case 'm':
		out = v.pad(out, "", errno(c.LoadInt(errnoLocation(c), 4)).Error(), false)
	default:
		return out, false
	}
	return out, true
}

func (v conversion) stringAt(c *cpe.Core, p memory.Pointer) string {
	limit := v.precision
	if limit < 0 {
		limit = noLimit
	}
	const null = "(null)"
	switch {
	case v.size == 8:
		report(c, diag.Error, diag.Unsupported, "", "cannot print wide strings (%%ls) in swsim")
	case !p.IsNull():
		return string(text(c, p, limit))
	case limit >= int64(len(null)):
		return null
	}
	return ""
}
