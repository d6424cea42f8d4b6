package cpp

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

type macro struct {
	name      string
	takesArgs bool
	params    map[string]int
	body      string
	expanding bool
}

// builtins are the macros whose text depends on where they are used. The date
// and time are fixed, so that a run can be repeated.
var builtins = map[string]func(source.Pos) string{
	"__LINE__": func(pos source.Pos) string { return strconv.Itoa(int(pos.Line)) },
	"__FILE__": func(pos source.Pos) string { return `"` + strings.ReplaceAll(pos.Filename(), `"`, `""`) + `"` },
	"__DATE__": func(source.Pos) string { return `"Jan  1 1970"` },
	"__TIME__": func(source.Pos) string { return `"00:00:00"` },
}

func (r *Reader) isDefined(name string) bool { return r.macros[name] != nil || builtins[name] != nil }

// define records "NAME body" or "NAME(a, b) body".
func (r *Reader) define(text string, pos source.Pos) {
	m := &macro{name: r.macroName(text, pos)}
	body := text[len(m.name):]
	if m.takesArgs = strings.HasPrefix(body, "("); m.takesArgs {
		list, after, closed := strings.Cut(body[1:], ")")
		body, m.params = after, map[string]int{}
		if strings.TrimSpace(list) != "" {
			for i, param := range strings.Split(list, ",") {
				name, rest := cutName(strings.TrimSpace(param))
				_, repeated := m.params[name]
				closed = closed && name != "" && rest == "" && !repeated
				m.params[name] = i
			}
		}
		if !closed {
			r.diags.Errorf(diag.Compile, pos, "the parameters of macro %s are not a list of different names", m.name)
			return
		}
	}
	m.body = strings.TrimSpace(body)
	r.macros[m.name] = m
}

// substitute returns the body with the arguments in, inside quotes too. It gives
// up once the text is past MaxExpansion. Outside quotes, #x makes a string as in C.
func (m *macro) substitute(args [][]byte) []byte {
	var text []byte
	var q quoting
	for body := m.body; body != "" && len(text) <= MaxExpansion; {
		name, rest := cutName(body)
		q.step(body[0])
		operand, afterOperand := cutName(body[1:])
		if i, isParam := m.params[operand]; isParam && body[0] == '#' && q.quote == 0 {
			text = fmt.Appendf(text, `"%s"`, bytes.ReplaceAll(bytes.TrimSpace(args[i]), []byte(`"`), []byte(`""`)))
			rest = afterOperand
		} else if i, isParam := m.params[name]; isParam {
			text = append(text, args[i]...)
		} else if name != "" {
			text = append(text, name...)
		} else if rest = body[1:]; body[0] != pasteMark {
			text = append(text, body[0])
		}
		body = rest
	}
	return text
}

// An expansion rewrites one line. It reads from the innermost replacement text
// that has any left, and then from the line.
type expansion struct {
	*Reader
	line      Line
	offset    int
	pending   []replacement
	use       source.Pos // of the outermost macro
	size      int
	multiline bool // arguments may go on in the following lines
	out       Line
}

type replacement struct {
	text  []byte
	macro *macro
}

func (r *Reader) expandText(text string, pos source.Pos) string {
	return string(r.expand(Line{Text: []byte(text), start: pos}, false).Text)
}

func (r *Reader) mentionsMacro(text []byte) bool {
	for len(text) > 0 {
		name, rest := cutName(text)
		if len(name) == 0 {
			rest = text[1:]
		} else if r.macros[string(name)] != nil || name[0] == '_' && builtins[string(name)] != nil {
			return true
		}
		text = rest
	}
	return false
}

// expand replaces the macros in a line of code, or else in a directive's operand.
func (r *Reader) expand(line Line, isCode bool) Line {
	if !r.mentionsMacro(line.Text) {
		return line
	}
	e := &expansion{Reader: r, line: line, multiline: isCode, out: Line{start: line.start}}
	var q quoting
	afterDefined := false
	for text := e.rest(); len(text) > 0 && !r.stopped; text = e.rest() {
		if !isNameStart(text[0]) || q.quote != 0 {
			q.step(text[0])
			e.emit(text[:1], e.take(1))
			continue
		}
		q.escaped = false
		name, _ := cutName(text)
		if pos := e.take(len(name)); afterDefined || !e.replace(name, pos) {
			e.emit(name, pos)
		}
		afterDefined = !isCode && string(name) == "defined"
	}
	return e.out
}

// rest returns the unread part of the current text, which is empty only at the end.
func (e *expansion) rest() []byte {
	for n := len(e.pending); n > 0; n-- {
		top := e.pending[n-1]
		if len(top.text) > 0 {
			return top.text
		}
		top.macro.expanding = false
		e.pending = e.pending[:n-1]
	}
	return e.line.Text[e.offset:]
}

// take consumes n bytes of what rest returned, and says where they came from.
func (e *expansion) take(n int) source.Pos {
	if len(e.pending) > 0 {
		top := &e.pending[len(e.pending)-1]
		top.text = top.text[n:]
		return e.use
	}
	e.offset += n
	return e.line.Pos(e.offset - n)
}

func (e *expansion) emit(text []byte, pos source.Pos) {
	for i, c := range text {
		from := origin{pos.Line, pos.Col}
		if pos != e.use {
			from.col += int32(i)
		}
		e.out.add(c, from)
	}
}

// replace starts on the text of the macro called name, if this is a use of one.
func (e *expansion) replace(name []byte, pos source.Pos) bool {
	m := e.macros[string(name)]
	if builtin := builtins[string(name)]; m == nil && builtin != nil {
		e.use = pos
		e.emit([]byte(builtin(pos)), pos)
		return true
	}
	// Arguments are expanded after they are put in, so f(f(x)) is no recursion.
	if m == nil || m.expanding && !m.takesArgs || m.takesArgs && !e.atParenthesis() {
		return false
	}
	e.use = pos
	var args [][]byte
	if m.takesArgs {
		var ok bool
		if args, ok = e.arguments(m); !ok {
			return true
		}
	}
	text := m.substitute(args)
	cost := max(len(text), len(m.body)) + 1
	e.produce(cost, pos)
	if e.size += cost; e.size > MaxExpansion {
		e.Stop(pos, "the macros in this line expand to more than the limit of %d MB", MaxExpansion>>20)
	} else if len(e.pending) >= MaxMacroDepth {
		e.Stop(pos, "macros nest deeper than the limit of %d: does %s use itself?", MaxMacroDepth, m.name)
	}
	m.expanding = true
	e.pending = append(e.pending, replacement{text, m})
	return true
}

func (e *expansion) atParenthesis() bool {
	for i := len(e.pending) - 1; i >= 0; i-- {
		if text := bytes.TrimLeft(e.pending[i].text, " \t"); len(text) > 0 {
			return text[0] == '('
		}
	}
	return bytes.HasPrefix(bytes.TrimLeft(e.line.Text[e.offset:], " \t"), []byte("("))
}

// arguments reads "(a, b)". Blanks around an argument are part of it.
func (e *expansion) arguments(m *macro) (args [][]byte, ok bool) {
	var q quoting
	for depth := 0; depth > 0 || args == nil; {
		c, more := e.argumentByte()
		if !more {
			e.diags.Errorf(diag.Compile, e.use, "the arguments of macro %s have no closing parenthesis", m.name)
			return nil, false
		}
		if q.step(c); q.quote == 0 && c == '(' {
			depth++
		} else if q.quote == 0 && c == ')' {
			depth--
		}
		if q.quote == 0 && depth == 1 && (c == ',' || args == nil) {
			args = append(args, nil)
		} else if depth > 0 {
			args[len(args)-1] = append(args[len(args)-1], c)
		}
	}
	if len(m.params) == 0 && len(args) == 1 && len(bytes.TrimSpace(args[0])) == 0 {
		args = nil
	}
	if len(args) != len(m.params) {
		e.diags.Errorf(diag.Compile, e.use, "macro %s takes %d arguments, but is given %d", m.name, len(m.params), len(args))
		return nil, false
	}
	return args, true
}

func (e *expansion) argumentByte() (byte, bool) {
	if text := e.rest(); len(text) > 0 {
		e.take(1)
		return text[0], true
	}
	in := e.current()
	if !e.multiline || in.next == len(in.lines) || e.isDirective(in.lines[in.next]) {
		return 0, false
	}
	e.line, e.offset = in.cleanLine(false), 0
	return ' ', true
}
