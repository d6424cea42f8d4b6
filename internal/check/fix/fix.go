// Package fix rewrites OpenACC directives in source text, and changes no other byte.
//
// A directive is read as a list of byte offsets that skips sentinels, continuation
// marks and comments, so that an edit lands in the right place however the
// directive is broken over lines. What is added keeps to the directive's letter
// case, the file's line endings and the column limit of its form.
package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

const (
	fixedColumns = 72
	freeColumns  = 132
)

type form uint8

const (
	fixed form = iota
	free
	pragma
)

var (
	sentinelPattern = lazy.Regexp(`(?i)^\x{feff}?([ \t]*[!c*]\$|[ \t]*#[ \t]*pragma[ \t]+)(acc|omp)`)
	clausePattern   = lazy.Regexp(`(\w+)\s*\(`)
	itemNamePattern = lazy.Regexp(`^\s*([\w$]+)`)
)

// An editor holds a file's text, and one directive in it.
type editor struct {
	text    []byte
	form    form
	columns int // 0 for no limit
	line    int
	code    string // the directive without its sentinels
	offsets []int  // in text, of each byte of code
}

// A Form is the way in which a file is written.
type Form struct {
	IsC, IsFixed bool
	Columns      int // of fixed form; 0 means 72, and a negative number no limit
}

func newEditor(text []byte, written Form) *editor {
	e := &editor{text: slices.Clone(text), form: free, columns: freeColumns}
	switch {
	case written.IsC:
		e.form, e.columns = pragma, 0
	case written.IsFixed:
		e.form, e.columns = fixed, max(cmp.Or(written.Columns, fixedColumns), 0)
	}
	return e
}

func (e *editor) lineEnding() string {
	if bytes.Contains(e.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// Apply returns the text of a file with the repairs made. It leaves out a repair whose
// directive is not written as it expects, as in a macro.
func Apply(text []byte, written Form, repairs []diag.Repair) []byte {
	e := newEditor(text, written)
	// From the end, since a repair may add a line.
	repairs = slices.SortedStableFunc(slices.Values(repairs), func(a, b diag.Repair) int { return cmp.Compare(b.Directive.Line, a.Directive.Line) })
	done := map[string]bool{}
	for _, r := range repairs {
		if key := fmt.Sprint(r.Directive.Line, strings.ToLower(r.Variable)); !done[key] {
			done[key], e.line = true, int(r.Directive.Line)
			e.repair(r)
		}
	}
	return e.text
}

// lineAt returns where the line around an offset starts and ends, without its line ending.
func (e *editor) lineAt(offset int) (start, end int) {
	start, end = bytes.LastIndexByte(e.text[:offset], '\n')+1, len(e.text)
	if i := bytes.IndexByte(e.text[offset:], '\n'); i >= 0 {
		end = offset + i
	}
	if end > start && e.text[end-1] == '\r' {
		end--
	}
	return start, end
}

func (e *editor) nextLine(offset int) int {
	if i := bytes.IndexByte(e.text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(e.text)
}

// read finds the directive that starts on e.line.
func (e *editor) read() bool {
	e.code, e.offsets = "", nil
	at := 0
	for range e.line - 1 {
		at = e.nextLine(at)
	}
	for continued, first := true, true; at < len(e.text) && continued; at, first = e.nextLine(at), false {
		start, end := e.lineAt(at)
		line := e.text[start:end]
		from := len(sentinelPattern().Find(line))
		switch trimmed := bytes.TrimSpace(line); {
		case from == 0 && first:
			return false
		case from == 0 && e.form != pragma && (len(trimmed) == 0 || trimmed[0] == '!' || e.form == fixed && bytes.ContainsAny(line[:1], "cC*")):
			continue
		case from == 0 && e.form != pragma, e.form == fixed && !first && (from >= len(line) || bytes.ContainsAny(line[from:from+1], " 0\t")):
			return len(e.code) > 0
		case e.form == fixed:
			from = min(from+1, len(line))
		case e.form == free && !first:
			if rest := bytes.TrimLeft(line[from:], " \t"); len(rest) > 0 && rest[0] == '&' {
				from = len(line) - len(rest) + 1
			}
		}
		to := e.endOfCode(line, from)
		if mark := [...]string{free: "&", pragma: `\`}[e.form]; e.form != fixed {
			if continued = bytes.HasSuffix(line[:to], []byte(mark)); continued {
				to--
			}
		}
		for i := from; i < to; i++ {
			e.code, e.offsets = e.code+string(line[i:i+1]), append(e.offsets, start+i)
		}
	}
	return len(e.code) > 0
}

// endOfCode returns where a line ends, without its comment and the blanks before that.
func (e *editor) endOfCode(line []byte, from int) int {
	to := len(line)
	if e.form == fixed && e.columns > 0 {
		to = max(min(to, e.columns), from)
	}
	marks := []string{"!"}
	if e.form == pragma {
		marks = []string{"//", "/*"}
	}
	for _, mark := range marks {
		if i := bytes.Index(line[from:to], []byte(mark)); i >= 0 {
			to = from + i
		}
	}
	return from + len(bytes.TrimRight(line[from:to], " \t"))
}

// A span is a part of the directive's code.
type span struct{ from, to int }

// A clause is a name and its items.
type clause struct {
	name  span
	items []span
	end   int
}

func (e *editor) clauses() (list []clause) {
	for at := 0; ; {
		match := clausePattern().FindStringSubmatchIndex(e.code[at:])
		if match == nil {
			return list
		}
		c := clause{name: span{at + match[2], at + match[3]}}
		start, depth := at+match[1], 1
		for at = start; at < len(e.code) && depth > 0; at++ {
			depth += strings.Count("([", e.code[at:at+1]) - strings.Count(")]", e.code[at:at+1])
			if depth == 0 || depth == 1 && e.code[at] == ',' {
				c.items, start = append(c.items, span{start, at}), at+1
			}
		}
		c.end = at
		list = append(list, c)
	}
}

func (e *editor) at(s span) string { return e.code[s.from:s.to] }

// isKind reports whether a clause is of a kind, or is one of its synonyms.
func (e *editor) isKind(c clause, kind string) bool {
	name := strings.ToLower(e.at(c.name))
	return name == kind || name == "p"+kind || name == "present_or_"+kind
}

// cased returns a keyword in the letter case of the directive's own name.
func (e *editor) cased(keyword string) string {
	if first := strings.TrimSpace(e.code)[0]; first >= 'A' && first <= 'Z' {
		return strings.ToUpper(keyword)
	}
	return keyword
}

func (e *editor) repair(r diag.Repair) {
	if !e.read() {
		return
	}
	item := r.Variable
	if r.From != "" {
		var found bool
		if item, found = e.takeOut(r); !found || item == "" || !e.read() {
			return
		}
	}
	if r.To == "" {
		return
	}
	if r.Operator != "" {
		language := ir.Fortran
		if e.form == pragma {
			language = ir.C
		}
		item = e.cased(directive.Spelling(r.Operator, language)) + ":" + item
	}
	e.append(e.cased(r.To) + "(" + item + ")")
}

// takeOut removes a variable from its clause and returns its item. If the clause
// only needs another name, it is renamed and the item is "".
func (e *editor) takeOut(r diag.Repair) (item string, found bool) {
	for _, c := range e.clauses() {
		i := slices.IndexFunc(c.items, func(s span) bool {
			name := itemNamePattern().FindStringSubmatch(e.at(s))
			return name != nil && (name[1] == r.Variable || e.form != pragma && strings.EqualFold(name[1], r.Variable))
		})
		if i < 0 || !e.isKind(c, r.From) {
			continue
		}
		item = strings.TrimSpace(e.at(c.items[i]))
		from, to := e.offsets[c.name.from], e.offsets[c.name.to-1]+1
		switch {
		case len(c.items) == 1 && r.To != "" && r.Operator == "" && len(r.To) <= to-from && to-from == c.name.to-c.name.from:
			name := r.To
			if first := e.text[from]; first >= 'A' && first <= 'Z' {
				name = strings.ToUpper(name)
			}
			e.replace(from, to, name)
			return "", true
		case len(c.items) == 1:
			e.remove(span{len(strings.TrimRight(e.code[:c.name.from], " \t,")), c.end})
		case i == 0:
			next := e.at(c.items[1])
			e.remove(span{c.items[0].from, c.items[1].to - len(strings.TrimLeft(next, " \t"))})
		default:
			e.remove(span{c.items[i-1].to, c.items[i].to})
		}
		return item, true
	}
	return "", false
}

func (e *editor) remove(s span) {
	for i := s.to - 1; i >= s.from; i-- {
		e.replace(e.offsets[i], e.offsets[i]+1, "")
	}
}

// replace changes a part of one line. In fixed form, what stands in the last
// column or past it stays there.
func (e *editor) replace(from, to int, with string) {
	start, end := e.lineAt(from)
	if limit, loss := start+e.columns, to-from-len(with); e.form == fixed && e.columns > 0 && end >= limit && loss > 0 {
		if e.text[limit-1] != ' ' {
			limit = to // a word may go on in the next line
		}
		e.text = slices.Insert(e.text, limit, bytes.Repeat([]byte(" "), loss)...)
	}
	e.text = slices.Replace(e.text, from, to, []byte(with)...)
}

// append adds a clause at the end, on a line of its own if the last one is full.
func (e *editor) append(clause string) {
	at := e.offsets[len(strings.TrimRight(e.code, " \t"))-1] + 1
	start, end := e.lineAt(at - 1)
	last := e.offsets[len(e.offsets)-1] + 1
	if _, lastEnd := e.lineAt(last - 1); e.columns == 0 || end-start+1+len(clause) <= e.columns || e.form == free && at-start+len(clause)+3 <= e.columns {
		e.replace(at, at, " "+clause)
	} else {
		sentinel := strings.TrimPrefix(string(sentinelPattern().Find(e.text[start:end])), "\xef\xbb\xbf")
		e.text = slices.Insert(e.text, lastEnd, []byte(e.lineEnding()+sentinel+"& "+clause)...)
		if e.form == free {
			e.replace(last, last, " &")
		}
	}
}
