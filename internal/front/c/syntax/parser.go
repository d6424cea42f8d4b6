package syntax

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// MaxDepth bounds the depth of the tree: of brackets, or of a chain of operators or else-ifs.
const MaxDepth = 10_000

type tokenKind uint8

const (
	symbol tokenKind = iota // a keyword or punctuation
	identifier
	number
	character
	quotedString
	endOfFile
)

type token struct {
	kind   tokenKind
	spaced bool // blanks come before it
	text   string
	pos    source.Pos
}

func (t token) isPragma() bool {
	return t.text == pragmaMarker+"acc" || t.text == pragmaMarker+"omp" || t.text == pragmaMarker+"pack"
}

type parser struct {
	reporter
	config Config
	tokens []token
	at     int
	depth  int
	// typedefs tells which names are types. hidden restores it when scopes end.
	typedefs map[string]bool
	hidden   []binding
}

type binding struct {
	name      string
	isTypedef bool
}

// Parse returns the tree of a file, or nil after reporting its first syntax error.
func Parse(file *source.File, config Config, diags *diag.List) (unit *Unit) {
	untilError(func() {
		pp := newPreprocessor(file, config, diags)
		p := &parser{reporter: reporter{diags: diags}, config: config, tokens: selectOpenMP(pp.tokens(), diags), typedefs: map[string]bool{}}
		var items []Stmt
		for p.peek(0).kind != endOfFile {
			if !p.accept(";") {
				items = append(items, p.external())
			}
		}
		unit = &Unit{Items: items, Headers: pp.headers}
	})
	return unit
}

func (p *parser) peek(ahead int) token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }

func (p *parser) is(text string) bool { return p.peek(0).text == text }

func (p *parser) here() At { return At{p.peek(0).pos} }

func (p *parser) next() token {
	t := p.peek(0)
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.next()
	}
	return found
}

func (p *parser) want(text string) token {
	if !p.is(text) {
		p.expected("'" + text + "'")
	}
	return p.next()
}

func (p *parser) isIdent(ahead int) bool {
	return p.peek(ahead).kind == identifier && !p.peek(ahead).isPragma()
}

func (p *parser) ident() Ident {
	if !p.isIdent(0) {
		p.expected("an identifier")
	}
	return Ident{p.here(), p.next().text}
}

// list parses item, and again after each comma.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func parenthesized[T any](p *parser, inside func() T) T {
	p.want("(")
	result := inside()
	p.want(")")
	return result
}

// enter counts one more level of the tree, and returns the depth for leave.
func (p *parser) enter() int {
	if p.depth++; p.depth > MaxDepth {
		p.abort(diag.Limit, p.peek(0).pos, "this is nested deeper than the limit of %d", MaxDepth)
	}
	return p.depth - 1
}

func (p *parser) leave(depth int) { p.depth = depth }

func (p *parser) bind(name string, isTypedef bool) {
	if was := p.typedefs[name]; was != isTypedef {
		p.hidden, p.typedefs[name] = append(p.hidden, binding{name, was}), isTypedef
	}
}

// closeScope undoes the bindings that were made since len(p.hidden) was start.
func (p *parser) closeScope(start int) {
	for _, b := range slices.Backward(p.hidden[start:]) {
		p.typedefs[b.name] = b.isTypedef
	}
	p.hidden = p.hidden[:start]
}

// pragma parses a pragma without the statement that it governs.
func (p *parser) pragma() *Pragma {
	pragma := &Pragma{At: p.here(), Name: strings.TrimPrefix(p.next().text, pragmaMarker)}
	var text []byte
	for previous := symbol; !p.is(pragmaEnd) && p.peek(0).kind != endOfFile; {
		t := p.next()
		if t.spaced || t.kind != symbol && previous != symbol {
			text = append(text, ' ')
		}
		pragma.tokens, pragma.offsets = append(pragma.tokens, t), append(pragma.offsets, len(text))
		if rest := t.rest(); t.text == stray && rest != "" {
			t.text = rest[:1]
		}
		text, previous = append(text, t.text...), t.kind
	}
	pragma.Text = string(text)
	pragma.tokens = append(pragma.tokens, token{kind: endOfFile, pos: p.next().pos})
	pragma.offsets = append(pragma.offsets, len(text))
	return pragma
}

func (p *Pragma) tokenAt(offset int) int {
	i, _ := slices.BinarySearch(p.offsets, offset)
	return min(i, len(p.tokens)-1)
}

// Place returns the position of the token at an offset in p.Text.
func (p *Pragma) Place(offset int) source.Pos { return p.tokens[p.tokenAt(offset)].pos }

// Expr parses p.Text[start:end], and returns nil if that is no expression.
func (p *Pragma) Expr(start, end int, isTypedef func(name string) bool) (e Expr) {
	tokens := slices.Concat(p.tokens[p.tokenAt(start):p.tokenAt(end)], p.tokens[len(p.tokens)-1:])
	sub := &parser{reporter: reporter{diags: new(diag.List)}, tokens: tokens, typedefs: map[string]bool{}}
	for _, t := range tokens {
		sub.typedefs[t.text] = isTypedef(t.text)
	}
	untilError(func() {
		if parsed := sub.expr(); sub.peek(0).kind == endOfFile {
			e = parsed
		}
	})
	return e
}
