package page

import (
	"cmp"
	"fmt"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
)

var severityTones = map[diag.Severity]Tone{diag.Error: Bad, diag.Warning: Doubt, diag.Note: Work}

// AddReport adds the findings of a report, and the verdicts on its regions.
func (p *Page) AddReport(r *report.Report) {
	findings := Section{Heading: "Findings", Text: []string{cmp.Or(r.Summary(), "There is no finding") + "."}}
	for _, f := range r.Findings {
		findings.Cards = append(findings.Cards, findingCard(f))
	}
	p.Sections = append(p.Sections, findings)
	if len(r.Regions) == 0 {
		return
	}
	table := &Table{Columns: []string{"place", "routine", "verdict", "reason"}}
	for _, region := range r.Regions {
		table.Rows = append(table.Rows, []string{region.Pos.FileLine(), region.Routine, string(region.Verdict), region.Reason})
	}
	p.Sections = append(p.Sections, Section{Heading: "Regions", Table: table})
}

func findingCard(f report.Finding) Card {
	tone := severityTones[f.Severity]
	card := Card{Tone: tone, Label: fmt.Sprintf("%s [%s]", f.Severity, f.Code), Title: f.Message}
	if f.Pos.IsValid() {
		card.Place = f.Pos.FileLine()
	}
	marks := []Mark{{f.Pos, tone, ""}}
	var unplaced []string
	for _, other := range f.Related {
		marks = append(marks, Mark{other.Pos, Work, other.Message})
		if other.Pos.Line == 0 {
			unplaced = append(unplaced, other.Message)
		}
	}
	card.Lists = []List{{Items: append(unplaced, f.Notes()...)}}
	card.Excerpts = Annotate(marks)
	if f.CPEs != 0 {
		card.Figures = []Figure{cluster("The CPEs that meet it", 14, func(id int) cell {
			if f.CPEs>>id&1 == 0 {
				return cell{tone: Unknown}
			}
			return cell{tone: tone}
		})}
	}
	return card
}
