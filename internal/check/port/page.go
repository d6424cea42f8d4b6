package port

import (
	"swsim/internal/diag/page"
)

// Page returns the result as an HTML page, with the diff of the Edits.
func (r *Result) Page(diff string) *page.Page {
	offered := page.Section{Heading: "Directives", Text: append([]string{r.Heading(), r.Summary() + "."}, r.Remarks...)}
	for _, row := range r.Offered() {
		card := r.cardOf(row, page.Good, row.Directive)
		card.Title = "an estimated " + row.Gain() + " on " + r.Share(row) + " of the time"
		card.Figures = []page.Figure{r.ldmMap(row)}
		offered.Cards = append(offered.Cards, card)
	}
	p := &page.Page{Title: "swsim port", Sections: []page.Section{offered}}
	left := page.Section{Heading: "Loops that are left alone"}
	for _, row := range r.LeftAlone() {
		card := r.cardOf(row, page.Doubt, r.Share(row)+" of the time")
		card.Title = row.Reason
		left.Cards = append(left.Cards, card)
	}
	if len(left.Cards) > 0 {
		p.Sections = append(p.Sections, left)
	}
	if diff != "" {
		p.Sections = append(p.Sections, page.Section{Heading: "Changes", Listing: diff})
	}
	return p
}

func (r *Result) cardOf(row Row, tone page.Tone, mark string) page.Card {
	return page.Card{Tone: tone, Label: string(row.Outcome), Place: row.Pos.FileLine() + " in " + row.Routine,
		Lists: []page.List{{Items: row.Details()}}, Excerpts: page.Annotate([]page.Mark{{Pos: row.Pos, Tone: tone, Text: mark}})}
}

func (r *Result) ldmMap(row Row) page.Figure {
	var pieces []page.Piece
	var used int64
	for _, b := range row.Buffers {
		pieces = append(pieces, page.Piece{Name: b.Name, Tone: page.Data, Addr: used, Size: b.Bytes})
		used += b.Bytes
	}
	stack := row.LDM - used
	return page.LDMMap(r.Chip.LDMSize, append(pieces, page.Piece{Name: "stack", Tone: page.Good, Addr: r.Chip.LDMSize - stack, Size: stack}))
}
