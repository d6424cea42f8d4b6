package syntax

import "strings"

const (
	everyIOSpecifier   = "unit iostat iomsg err "
	transferSpecifiers = everyIOSpecifier + "fmt nml rec pos advance asynchronous decimal round id "
	modeSpecifiers     = "file access action asynchronous blank convert decimal delim encoding form pad position recl round sign "
)

// ioSpecifiers holds the keywords that each statement takes.
var ioSpecifiers = map[string][]string{
	"read":  strings.Fields(transferSpecifiers + "end eor size blank pad"),
	"write": strings.Fields(transferSpecifiers + "delim sign"),
	"open":  strings.Fields(everyIOSpecifier + modeSpecifiers + "status newunit"),
	"close": strings.Fields(everyIOSpecifier + "status"),
	"inquire": strings.Fields(everyIOSpecifier + modeSpecifiers + "direct exist formatted id iolength name named nextrec " +
		"number opened pending pos read readwrite sequential size stream unformatted write"),
	"rewind":    strings.Fields(everyIOSpecifier),
	"backspace": strings.Fields(everyIOSpecifier),
	"endfile":   strings.Fields(everyIOSpecifier),
	"flush":     strings.Fields(everyIOSpecifier),
	"wait":      strings.Fields(everyIOSpecifier + "end eor id"),
}

func ioForms() []form {
	forms := []form{
		{"format", (*parser).format},
		{"print", func(p *parser) Stmt { return p.shortTransfer("write") }},
	}
	for verb := range ioSpecifiers {
		words := strings.Replace(verb, "end", "end ", 1)
		forms = append(forms, form{words, func(p *parser) Stmt { return p.io(verb) }})
	}
	return forms
}

func specifier(keyword string, value Expr) Arg {
	return Arg{&Name{At{value.Position()}, keyword, keyword}, value}
}

// io = verb "(" specifiers ")" [ [ "," ] items ] | verb unit | "read" format [ "," items ]
func (p *parser) io(verb string) Stmt {
	s := &IO{Head: p.head, Verb: verb}
	isTransfer := verb == "read" || verb == "write"
	if p.peek() != '(' {
		switch verb {
		case "read":
			return p.shortTransfer(verb)
		case "rewind", "backspace", "endfile", "flush":
			s.Specs = Specs{specifier("unit", p.expr())}
			return s
		}
	}
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		start, keyword := p.i, "unit"
		if name := p.keyword(); name != nil {
			keyword = name.Name
		} else if len(s.Specs) == 1 && isTransfer {
			keyword = "fmt"
		} else if len(s.Specs) > 0 {
			p.expected("a specifier such as iostat=")
		}
		p.checkSpecifier(start, keyword, s.Specs, strings.ToUpper(verb), ioSpecifiers[verb])
		s.Specs = append(s.Specs, specifier(keyword, p.specifierValue(keyword)))
	}
	p.expect(")")
	hasLength := s.Specs.Get("iolength") != nil
	if s.Specs.Get("unit") == nil && s.Specs.Get("newunit") == nil && !hasLength && (verb != "inquire" || s.Specs.Get("file") == nil) {
		p.failAt(p.start, "this %s names no unit", strings.ToUpper(verb))
	}
	if (isTransfer || hasLength) && !p.atEnd() {
		p.accept(",")
		s.Items = list(p, p.item)
	}
	return s
}

func (p *parser) specifierValue(keyword string) Expr {
	switch keyword {
	case "err", "end", "eor":
		return p.label()
	case "fmt":
		if end := p.digitsEnd(p.i); end > p.i && p.byteAt(end) != 'h' && p.byteAt(end) != '_' {
			return p.label()
		}
		return p.exprOrStar()
	case "unit":
		return p.exprOrStar()
	}
	return p.expr()
}

// shortTransfer = format [ "," items ]
func (p *parser) shortTransfer(verb string) Stmt {
	s := &IO{Head: p.head, Verb: verb}
	s.Specs = Specs{specifier("unit", &Star{p.at()}), specifier("fmt", p.specifierValue("fmt"))}
	if !p.atEnd() {
		p.expect(",")
		s.Items = list(p, p.item)
	}
	return s
}

// format = label "format" "(" text ")"
func (p *parser) format() Stmt {
	if p.head.Label == 0 {
		p.failAt(p.start, "a FORMAT needs a label")
	}
	p.checkCharacters()
	start := p.i
	p.expect("(")
	if strings.Count(p.code, "(") > strings.Count(p.code, ")") {
		p.i = len(p.code)
		p.expected(`")"`)
	}
	end := p.groupEnd(start)
	p.moveTo(end)
	return &Format{p.head, p.text[start:end]}
}
