package decoder

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"swsim/internal/host/lazy"
)

// A record is one message or dump, as far as the text gives it.
type record interface {
	// explain fills in e. A record that turns out to say nothing leaves e.Kind empty.
	explain(e *Event)
}

// A block is a record of several lines.
type block interface {
	record
	// take absorbs the line if it continues the block. It refuses one that
	// repeats something it has, because that line starts the next block.
	take(l line) bool
}

// A mixture is a block whose lines belong to several records.
type mixture interface {
	parts() []numberedRecord
}

// A line is a cleaned line of input.
type line struct {
	text       string
	at         position
	hasKeyword bool // lets a block dismiss other output without trying its patterns
	ended      bool // false if the input stops in it, perhaps in the middle of a number
}

// A format recognises a line by a keyword and then a pattern. The patterns
// are not anchored: logs put time stamps and other output before messages.
type format struct {
	keyword string
	pattern func() *regexp.Regexp
	message func(match []string) record // either a record of one line,
	block   func() block                // or an empty block that may take the line
}

func message(keyword, pattern string, build func(match []string) record) []format {
	return []format{{keyword: keyword, pattern: lazy.Regexp(pattern), message: build}}
}

// opening lists the keywords of lines that can start a block. A paste may
// begin anywhere, so these are not only first lines.
func opening(empty func() block, keywords ...string) (formats []format) {
	for _, keyword := range keywords {
		formats = append(formats, format{keyword: keyword, block: empty})
	}
	return formats
}

var formats, keywords = indexFormats(spotFormats, stockFormats, proFormats, mpeFormats, jobFormats, treeFormats, offloadFormats)

func indexFormats(groups ...[][]format) (all []format, s *sieve) {
	s = new(sieve)
	for _, group := range groups {
		for _, list := range group {
			for _, f := range list {
				all = append(all, f)
				s.add(f.keyword)
			}
		}
	}
	return all, s
}

const (
	// maxGap is how many lines of other output may lie between two of a block.
	maxGap = 500
	// maxQueued bounds the messages that wait for a block around them to end.
	maxQueued = 10000
)

type numberedRecord struct {
	record
	position
}

// A position is a line number, and an order that also holds where carriage returns divide a line.
type position struct{ line, order int }

type parser struct {
	emit    func(r record, line int)
	open    block
	gap     int
	order   int
	queue   []numberedRecord // the open block and the messages since its start
	cleaned []byte
}

// parse calls emit for each record of r, in the order of their first lines.
func parse(r io.Reader, emit func(r record, line int)) error {
	p := parser{emit: emit}
	err := eachLine(r, p.read)
	p.flush()
	return err
}

func (p *parser) read(raw []byte, number int, ended bool) {
	if len(raw) == 0 {
		return
	}
	if dump, ok := p.open.(*spotDump); ok && dump.skips(raw) {
		return
	}
	found, dirty := keywords.find(raw)
	if found == 0 && !dirty && p.open == nil {
		return
	}
	p.cleaned = clean(p.cleaned[:0], raw)
	if dirty {
		found, _ = keywords.find(p.cleaned)
	}
	if found == 0 && p.open == nil {
		return
	}
	p.order++
	l := line{string(p.cleaned), position{number, p.order}, found != 0, ended}
	taken := p.open != nil && p.open.take(l)
	if taken {
		p.gap = 0
	}
	for _, i := range setBits(found) {
		switch f := &formats[i]; {
		case f.message != nil:
			if match := f.pattern().FindStringSubmatch(l.text); match != nil {
				p.addMessage(f.message(match), l.at)
			}
		case !taken:
			if b := f.block(); b.take(l) {
				p.flush()
				p.open, taken = b, true
				p.queue = append(p.queue, numberedRecord{b, l.at})
			}
		}
	}
	if !taken {
		p.gap++
	}
	if p.open == nil || p.gap > maxGap || len(p.queue) > maxQueued {
		p.flush()
	}
}

func (p *parser) addMessage(r record, at position) {
	p.queue = append(p.queue, numberedRecord{r, at})
	switch r.(type) {
	case jobBoundary, stamp:
		p.flush()
	}
}

func (p *parser) flush() {
	if mixed, ok := p.open.(mixture); ok { // it heads the queue
		p.queue = slices.Replace(p.queue, 0, 1, mixed.parts()...)
		slices.SortStableFunc(p.queue, func(a, b numberedRecord) int { return a.order - b.order })
	}
	for _, r := range p.queue {
		p.emit(r.record, r.line)
	}
	p.open, p.gap, p.queue = nil, 0, p.queue[:0]
}

// capture stores the pattern's first group in *into, if the text matches.
func capture(pattern func() *regexp.Regexp, text string, into *string) bool {
	if prefix, _ := pattern().LiteralPrefix(); !strings.Contains(text, prefix) {
		return false // much faster than a failed match
	}
	m := pattern().FindStringSubmatch(text)
	if m != nil {
		*into = m[1]
	}
	return m != nil
}
