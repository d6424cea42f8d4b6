package page

import (
	"fmt"

	"swsim/decoder"
	"swsim/internal/diag/source"
)

var roleTones = map[decoder.Role]Tone{decoder.FirstCause: Bad, decoder.LaterFault: Doubt, decoder.Bystander: Plain}

// AddCrashes adds the failures of a job log. sources gives the file that a name stands for, or nil.
func (p *Page) AddCrashes(r *decoder.Report, sources func(name string) *source.File) {
	section := Section{Heading: "Failures"}
	if r.Omitted > 0 {
		section.Text = []string{fmt.Sprintf("%d more are left out.", r.Omitted)}
	}
	for _, e := range r.Events {
		section.Cards = append(section.Cards, crashCard(e, sources))
	}
	p.Sections = append(p.Sections, section)
}

func crashCard(e *decoder.Event, sources func(name string) *source.File) Card {
	var places, frames []string
	var marks []Mark
	for i, g := range e.PCs {
		places = append(places, fmt.Sprintf("%d: %s at %#x, %s", i+1, g.CPEs, g.PC, g.Place))
		file := sources(g.File)
		switch {
		case file == nil:
		case g.CPEs&e.CPEs != 0:
			marks = append(marks, Mark{file.Pos(g.Line, 1), Bad, g.CPEs.String()})
		default:
			marks = append(marks, Mark{file.Pos(g.Line, 1), Work, g.CPEs.String()})
		}
	}
	for _, frame := range e.Backtrace {
		frames = append(frames, fmt.Sprintf("%#x %v", frame.PC, frame.Location))
	}
	card := Card{Tone: roleTones[e.Role], Label: fmt.Sprintf("%s [%s]", e.Role, e.Kind), Place: fmt.Sprintf("%s:%d %s", e.Input, e.Line, e.Where()),
		Title: e.Summary, Excerpts: Annotate(marks),
		Lists: []List{{"What does not agree", e.Conflicts}, {"What the text shows", e.Facts}, {"Backtrace, innermost first", frames},
			{"Likely, but not proved", e.Causes}, {"What to do next", e.Next}, {"Missing from the text", e.Missing}, {"Where the CPEs stand", places}}}
	if len(e.PCs) > 0 || e.CPEs != 0 {
		figure := cluster("The cluster, with the number of each CPE's place", 26, func(id int) cell { return crashCell(e, id) })
		figure.Keys = []key{{Bad, "at fault"}, {Doubt, "blocked on a message"}, {Unknown, "not given"}}
		card.Figures = []Figure{figure}
	}
	return card
}

func crashCell(e *decoder.Event, id int) cell {
	c := cell{tone: Unknown}
	for i, g := range e.PCs {
		if g.CPEs.Has(id) {
			c = cell{Work, 0.35, fmt.Sprint(i + 1), ": " + g.Place}
		}
	}
	for _, b := range e.Blocked {
		if b.CPEs.Has(id) {
			c.tone, c.opacity = Doubt, 0.7
		}
	}
	if e.CPEs.Has(id) {
		c.tone, c.opacity = Bad, 0.8
	}
	return c
}
