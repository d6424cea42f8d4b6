package repl

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"swsim/internal/debug"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
	"swsim/internal/ir/irtext"
)

const (
	listLength = 10
	maxLine    = 400 // bytes of a source line that are shown
)

func marker(current bool) string {
	if current {
		return "=>"
	}
	return ""
}

func (r *REPL) showLine(pos source.Pos, current bool) {
	if !pos.IsValid() {
		return
	}
	text := pos.File.Line(int(pos.Line))
	if len(text) > maxLine {
		text = text[:maxLine] + "..."
	}
	line := fmt.Sprintf("%-2s%4d  %s", marker(current), pos.Line, report.Printable(strings.ReplaceAll(text, "\t", "    ")))
	r.printf("%s\n", strings.TrimRight(line, " "))
}

func (r *REPL) list(args string) error {
	if r.repeat = "list"; args == "ir" {
		r.repeat = ""
		return r.listIR()
	}
	here := r.frame().Pos
	first, length := r.listed, listLength
	location, last, hasLast := strings.Cut(args, ",")
	if args != "" || !first.IsValid() {
		var err error
		if first = here; args != "" {
			if first, err = r.Session.Locate(r.qualified(strings.TrimSpace(location))); err != nil {
				return err
			}
		}
		if !hasLast {
			first.Line = max(1, first.Line-listLength/2)
		} else if end, err := strconv.Atoi(strings.TrimSpace(last)); err != nil || end < int(first.Line) {
			return fmt.Errorf("expected a last line from %d on, not %q", first.Line, last)
		} else {
			length = end - int(first.Line) + 1
		}
	}
	if !first.IsValid() || first.File.Text == nil {
		return errors.New("the program was saved without this source text")
	}
	left := len(first.File.Lines()) - int(first.Line) + 1
	if left <= 0 {
		return fmt.Errorf("%s ends at line %d", first.Filename(), len(first.File.Lines()))
	}
	for range min(length, left) {
		r.showLine(first, r.frame().Func != nil && first.Filename() == here.Filename() && first.Line == here.Line)
		first.Line++
	}
	r.listed = first
	return nil
}

// An instruction is one line of a function's IR.
type instruction struct {
	line    string // its source line, if any
	text    string
	current bool
}

var (
	irLine     = lazy.Regexp(`^(?:@(?:\d+:)?(\d+):\d+)? *(.*)`)
	irPosition = lazy.Regexp(`\(clause @[\d:]+\)|@[\d:]*\d`)
)

// instructions returns the IR of a frame's function, without its declarations.
func instructions(f *debug.Frame) (list []instruction) {
	code, current := f.Code()
	depth, number := -1, 0
	for line := range strings.Lines(string(irtext.Print(&irtext.File{Program: &ir.Program{Funcs: []*ir.Func{code}}}, irtext.PrintOptions{}))) {
		match := irLine().FindStringSubmatch(line)
		text := irPosition().ReplaceAllString(match[2], "")
		closes := strings.HasPrefix(text, "}")
		if closes {
			depth--
		}
		if depth >= 0 && !strings.HasPrefix(text, "var ") && !strings.HasPrefix(text, "param ") {
			next := instruction{line: match[1], text: strings.Repeat("  ", depth) + text}
			if !closes {
				next.current, number = number == current, number+1
			}
			list = append(list, next)
		}
		if strings.HasSuffix(text, "{") {
			depth++
		}
	}
	return list
}

func (r *REPL) showIR(i instruction) {
	r.printf("%-2s%4s  %s\n", marker(i.current), i.line, report.Printable(i.text))
}

func (r *REPL) listIR() error {
	if _, err := r.stack(); err != nil {
		return err
	}
	for _, i := range instructions(r.frame()) {
		r.showIR(i)
	}
	return nil
}

func (r *REPL) showInstruction() {
	if r.frame().Func == nil {
		return
	}
	for _, i := range instructions(r.frame()) {
		if i.current {
			i.line, i.text = "", strings.TrimSpace(i.text)
			r.showIR(i)
			return
		}
	}
	r.showIR(instruction{text: "}", current: true})
}
