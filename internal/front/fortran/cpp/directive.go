package cpp

import (
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A condition is an #if that has not ended yet.
type condition struct {
	pos     source.Pos
	active  bool // its current branch is in use
	settled bool // no later branch can be
	hasElse bool
}

func (in *input) active() bool {
	return len(in.conditions) == 0 || in.conditions[len(in.conditions)-1].active
}

// directive obeys a line that starts with #. It returns the name of a file that
// it failed to include.
func (r *Reader) directive(line Line) (missing string) {
	pos := line.start
	_, text, _ := strings.Cut(string(line.Text), "#")
	name, body := cutName(strings.TrimSpace(text))
	rest := strings.TrimSpace(strings.ReplaceAll(body, string(pasteMark), " "))
	if r.conditional(name, rest, pos) || !r.current().active() {
		return ""
	}
	switch name {
	case "define":
		r.define(strings.TrimSpace(body), pos)
	case "undef":
		delete(r.macros, r.macroName(rest, pos))
	case "include":
		return r.includeDirective(rest, pos)
	case "error":
		r.diags.Errorf(diag.Compile, pos, "#error %s", rest)
	case "warning":
		r.diags.Reportf(diag.Note, diag.Compile, pos, "#warning %s", rest)
	case "pragma":
		if word, _ := cutName(rest); word == "acc" {
			r.diags.Errorf(diag.Compile, pos, "#pragma acc is C's form of a directive").Fix = "write !$acc"
		}
	case "line", "ident":
		// Findings cite the lines of the file that was given.
	default:
		if isMarker := name == "" && (rest == "" || isDigit(rest[0])); !isMarker {
			r.diags.Errorf(diag.Compile, pos, "unknown preprocessor directive #%s", name)
		}
	}
	return ""
}

func (r *Reader) includeDirective(operand string, pos source.Pos) (missing string) {
	if !strings.HasPrefix(operand, `"`) && !strings.HasPrefix(operand, "<") {
		operand = strings.TrimSpace(r.expandText(operand, pos))
	}
	end := -1
	if strings.HasPrefix(operand, `"`) || strings.HasPrefix(operand, "<") {
		end = strings.IndexAny(operand[1:], `">`)
	}
	if end <= 0 {
		r.diags.Errorf(diag.Compile, pos, `#include needs "file" or <file>`)
		return ""
	}
	if name := operand[1 : 1+end]; !r.include(name, pos, true) {
		return name
	}
	return ""
}

// conditional obeys #if and its kin, and reports whether name is one of them.
func (r *Reader) conditional(name, rest string, pos source.Pos) bool {
	in := r.current()
	switch name {
	case "if", "ifdef", "ifndef":
		c := condition{pos: pos, settled: true}
		if in.active() {
			if name == "if" {
				c.active = r.evaluate(rest, pos)
			} else {
				c.active = r.isDefined(r.macroName(rest, pos)) == (name == "ifdef")
			}
			c.settled = c.active
		}
		in.conditions = append(in.conditions, c)
	case "elif", "else", "endif":
		if len(in.conditions) == 0 {
			r.diags.Errorf(diag.Compile, pos, "#%s has no #if", name)
			break
		}
		switch c := &in.conditions[len(in.conditions)-1]; {
		case name == "endif":
			in.conditions = in.conditions[:len(in.conditions)-1]
		case c.hasElse:
			r.diags.Errorf(diag.Compile, pos, "#%s follows #else", name)
		default:
			c.hasElse = name == "else"
			c.active = !c.settled && (c.hasElse || r.evaluate(rest, pos))
			c.settled = c.settled || c.active
		}
	default:
		return false
	}
	return true
}

func (r *Reader) macroName(text string, pos source.Pos) string {
	name, _ := cutName(text)
	if name == "" {
		r.diags.Errorf(diag.Compile, pos, "expected the name of a macro")
	}
	return name
}

func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isNameStart(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// cutName splits off the name that text starts with, if any.
func cutName[T string | []byte](text T) (name, rest T) {
	n := 0
	for n < len(text) && (isNameStart(text[n]) || n > 0 && isDigit(text[n])) {
		n++
	}
	return text[:n], text[n:]
}
