package irtext

import (
	"strconv"

	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A field is one attribute of one node.
type field struct {
	name  string
	count int                     // how often it is printed: 0 when it is zero
	print func(p *printer, i int) // the ith value; nil for a flag
	parse func(p *parser)
}

func valueField[T comparable](name string, at *T, write func(*printer, T), read func(*parser) T) field {
	var zero T
	return field{name, count(*at != zero || name == ""), func(p *printer, _ int) { write(p, *at) }, func(p *parser) { *at = read(p) }}
}

func count(present bool) int {
	if present {
		return 1
	}
	return 0
}

// listField is an attribute that is repeated for each element.
func listField[T any](name string, at *[]T, write func(*printer, T), read func(*parser) T) field {
	return field{name, len(*at), func(p *printer, i int) { write(p, (*at)[i]) }, func(p *parser) { *at = append(*at, read(p)) }}
}

// recordsField is a listField whose elements have attributes, in parentheses.
func recordsField[T any](name string, at *[]T, fields func(*T) []field) field {
	return listField(name, at,
		func(p *printer, record T) { p.record(fields(&record)) },
		func(p *parser) (record T) { p.record(fields(&record)); return record })
}

func flagField(name string, at *bool) field {
	return field{name, count(*at), nil, func(*parser) { *at = true }}
}

func intField[T ~int64 | ~int32 | ~int | ~uint8](name string, at *T) field {
	return valueField(name, at, func(p *printer, n T) { p.int(int64(n)) }, func(p *parser) T { return T(p.int()) })
}

func stringField[T ~string](name string, at *T) field {
	return valueField(name, at, func(p *printer, s T) { p.text(strconv.Quote(string(s))) }, func(p *parser) T { return T(p.string()) })
}

// nameField is the name of a node, where its tag does not give it.
func nameField(at *string, tag string) field {
	f := stringField("name", at)
	f.count = count(*at != nameOf(tag))
	return f
}

func enumField[T ~uint8](name string, at *T, words ...string) field {
	return valueField(name, at, func(p *printer, n T) { p.text(words[n]) }, func(p *parser) T { return T(p.oneOf(words)) })
}

func posField(name string, at *source.Pos) field {
	return valueField(name, at, (*printer).pos, (*parser).pos)
}

func exprField(name string, at *ir.Expr) field {
	return valueField(name, at, (*printer).expr, (*parser).expr)
}

func varField(name string, at **ir.Var) field {
	return valueField(name, at, (*printer).variable, (*parser).variable)
}

func typeField(name string, at **ir.Type) field {
	return valueField(name, at, (*printer).typ, (*parser).typ)
}

func globalField(at **ir.Global) field {
	return valueField("global", at, (*printer).global, (*parser).global)
}

func labelField(name string, at **ir.Label) field {
	return valueField(name, at, (*printer).label, (*parser).label)
}

func blockField(name string, at **ir.Ref) field {
	return valueField(name, at, func(p *printer, r *ir.Ref) { p.ref(r, false) }, func(p *parser) *ir.Ref { return p.ref(false) })
}

func spaceField(at *ir.Space) field { return enumField("space", at, "default", "ldm", "private") }

func sideField(at *ir.Side) field { return enumField("side", at, "mpe", "cpe") }

func linkageField(at *ir.Linkage) field {
	return enumField("linkage", at, "exported", "internal", "common", "weak", "imported")
}

func fileFields(f *File) []field {
	return []field{stringField("chip", &f.Chip), flagField("muldefs", &f.MultipleDefinitions)}
}

func unitFields(u *ir.Unit) []field { return []field{stringField("name", &u.Name), sideField(&u.Side)} }

func typeFields(t *ir.Type, tag string) []field {
	return []field{
		enumField("kind", &t.Kind, "opaque", "int", "uint", "logical", "real", "complex", "character", "pointer", "struct", "array", "vector", "descriptor", "quad"),
		nameField(&t.Name, tag), intField("size", &t.Size), intField("align", &t.Align), typeField("elem", &t.Elem), intField("rank", &t.Rank),
		recordsField("bound", &t.Bounds, func(b *ir.Bound) []field {
			return []field{intField("lower", &b.Lower), intField("extent", &b.Extent), intField("stride", &b.Stride)}
		}),
		recordsField("field", &t.Fields, func(f *ir.Field) []field {
			return []field{
				stringField("name", &f.Name), typeField("type", &f.Type), intField("offset", &f.Offset),
				intField("bitoffset", &f.BitOffset), intField("bits", &f.Bits), flagField("allocatable", &f.IsAllocatable), posField("pos", &f.Pos),
			}
		}),
	}
}

func bytesField(name string, at *[]byte) field {
	return field{name, count(*at != nil),
		func(p *printer, _ int) { p.text(strconv.Quote(string(*at))) },
		func(p *parser) { *at = []byte(p.string()) }}
}

func sourceFields(f *source.File, withText bool) []field {
	fields := []field{stringField("name", &f.Name)}
	if withText {
		fields = append(fields, bytesField("text", &f.Text))
	}
	return fields
}

func globalFields(g *ir.Global, tag string) []field {
	return []field{
		nameField(&g.Name, tag), stringField("display", &g.Display), linkageField(&g.Linkage),
		spaceField(&g.Space), stringField("overlay", &g.Overlay),
		intField("size", &g.Size), intField("align", &g.Align), flagField("readonly", &g.ReadOnly),
		flagField("sharedldm", &g.SharedLDM), flagField("uncached", &g.Uncached),
		recordsField("init", &g.Init, func(c *ir.Chunk) []field {
			return []field{intField("offset", &c.Offset), bytesField("data", &c.Data), intField("repeat", &c.Repeat)}
		}),
		recordsField("reloc", &g.Relocs, func(r *ir.Reloc) []field {
			return []field{intField("offset", &r.Offset), globalField(&r.Global), stringField("func", &r.Func), intField("addend", &r.Addend)}
		}),
	}
}

func varFields(v *ir.Var, tag string) []field {
	return []field{
		nameField(&v.Name, tag), typeField("type", &v.Type),
		enumField("role", &v.Role, "temporary", "local", "argument", "shared", "constant"),
		enumField("storage", &v.Storage, "auto", "static", "based"),
		spaceField(&v.Space), globalField(&v.Global), intField("offset", &v.Offset), exprField("addr", &v.Addr),
		listField("dim", &v.Dims, (*printer).dim, (*parser).dim), exprField("length", &v.Length),
		flagField("volatile", &v.Volatile), flagField("optional", &v.Optional),
		enumField("intent", &v.Intent, "unspecified", "in", "out", "inout"),
		varField("descriptor", &v.Descriptor), intField("endline", &v.EndLine), posField("loop", &v.Loop),
	}
}

func funcFields(f *ir.Func) []field {
	return []field{
		stringField("display", &f.Display), enumField("language", &f.Language, "fortran", "c"),
		sideField(&f.Side), linkageField(&f.Linkage), flagField("variadic", &f.Variadic), flagField("library", &f.Library), flagField("assembly", &f.Assembly),
		flagField("clobbers", &f.Clobbers),
		listField("arg", &f.Args, (*printer).variable, (*parser).variable),
		listField("argextent", &f.ArgExtents, (*printer).expr, (*parser).expr),
		byValueField(&f.ByValue),
		listField("result", &f.Results, (*printer).scalar, (*parser).scalar),
		posField("routine", &f.Routine), posField("end", &f.End),
	}
}

func byValueField(at *[]ir.ByValue) field {
	return recordsField("byvalue", at, func(v *ir.ByValue) []field {
		return []field{intField("index", &v.Index), typeField("type", &v.Type), flagField("result", &v.IsResult)}
	})
}

func refFields(r *ir.Ref) []field {
	return []field{
		intField("offset", &r.Offset), stringField("text", &r.Text), intField("align", &r.Align),
		flagField("packed", &r.Packed), flagField("volatile", &r.Volatile), flagField("atomic", &r.Atomic), flagField("staged", &r.Staged),
		flagField("incidental", &r.Incidental), posField("clause", &r.Clause),
		intField("arraysize", &r.ArraySize), flagField("constant", &r.Constant), flagField("confined", &r.Confined),
	}
}

func clauseFields(c *ir.Clause) []field {
	return []field{
		stringField("kind", &c.Kind), posField("at", &c.Pos), stringField("operator", &c.Operator),
		recordsField("item", &c.Items, func(item *ir.Item) []field {
			return []field{
				stringField("text", &item.Text), posField("at", &item.Pos), varField("var", &item.Var),
				exprField("value", &item.Value), varField("loop", &item.Loop),
				listField("order", &item.Order, func(p *printer, n int) { p.int(int64(n)) }, func(p *parser) int { return int(p.int()) }),
				recordsField("range", &item.Section, func(r *ir.Range) []field {
					return []field{exprField("from", &r.Lo), exprField("to", &r.Hi), flagField("single", &r.Single)}
				}),
			}
		}),
	}
}

// newStmt makes each statement that consists of a keyword, attributes and blocks.
// Assignments, calls and labels have forms of their own.
var newStmt = map[string]func(ir.At) ir.Stmt{
	"copy":      func(at ir.At) ir.Stmt { return &ir.Copy{At: at} },
	"fill":      func(at ir.At) ir.Stmt { return &ir.Fill{At: at} },
	"alloca":    func(at ir.At) ir.Stmt { return &ir.Alloca{At: at} },
	"if":        func(at ir.At) ir.Stmt { return &ir.If{At: at} },
	"for":       func(at ir.At) ir.Stmt { return &ir.For{At: at} },
	"loop":      func(at ir.At) ir.Stmt { return &ir.Loop{At: at} },
	"goto":      func(at ir.At) ir.Stmt { return &ir.Goto{At: at} },
	"switch":    func(at ir.At) ir.Stmt { return &ir.Switch{At: at} },
	"return":    func(at ir.At) ir.Stmt { return &ir.Return{At: at} },
	"invalid":   func(at ir.At) ir.Stmt { return &ir.Invalid{At: at} },
	"touch":     func(at ir.At) ir.Stmt { return &ir.Touch{At: at} },
	"iteration": func(at ir.At) ir.Stmt { return &ir.Iteration{At: at} },
	"unset":     func(at ir.At) ir.Stmt { return &ir.Unset{At: at} },
	"directive": func(at ir.At) ir.Stmt { return &ir.Directive{At: at} },
}

// stmtFields returns the keyword and attributes of s. An attribute with no name
// comes first, and is never left out.
func stmtFields(s ir.Stmt) (string, []field) {
	switch s := s.(type) {
	case *ir.Copy:
		return "copy", []field{blockField("", &s.Src), blockField("to", &s.Dst), exprField("size", &s.Size)}
	case *ir.Fill:
		return "fill", []field{blockField("", &s.Dst), exprField("with", &s.Byte), exprField("size", &s.Size)}
	case *ir.Alloca:
		return "alloca", []field{varField("", &s.Result), exprField("size", &s.Size), intField("align", &s.Align), varField("for", &s.For), spaceField(&s.Space)}
	case *ir.If:
		return "if", []field{exprField("", &s.Cond)}
	case *ir.For:
		return "for", []field{
			varField("", &s.Var), exprField("from", &s.Lo), exprField("to", &s.Hi), exprField("step", &s.Step),
			flagField("retest", &s.Retest), flagField("down", &s.Down), intField("cycles", &s.Cycles),
		}
	case *ir.Loop:
		return "loop", nil
	case *ir.Goto:
		return "goto", []field{labelField("", &s.To)}
	case *ir.Switch:
		cases := recordsField("case", &s.Cases, func(c *ir.Case) []field {
			return []field{intField("from", &c.Lo), intField("to", &c.Hi), labelField("goto", &c.To)}
		})
		return "switch", []field{exprField("", &s.Value), cases, labelField("default", &s.Default)}
	case *ir.Return:
		return "return", []field{listField("value", &s.Values, (*printer).expr, (*parser).expr)}
	case *ir.Invalid:
		return "invalid", []field{stringField("reason", &s.Reason)}
	case *ir.Touch:
		return "touch", []field{blockField("", &s.Ref), intField("size", &s.Size), flagField("write", &s.Write)}
	case *ir.Iteration:
		return "iteration", []field{exprField("", &s.Number)}
	case *ir.Unset:
		return "unset", []field{varField("", &s.Var)}
	case *ir.Directive:
		return "directive", []field{stringField("", &s.Kind), recordsField("clause", &s.Clauses, clauseFields)}
	}
	panic("irtext: unknown statement")
}
