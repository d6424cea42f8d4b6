package syntax

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// Line returns the pragma as a directive.
func (p *Pragma) Line(inTarget bool) directive.Line {
	return directive.Line{Text: p.Text, Language: ir.C, Pos: p.Place, OpenMP: p.Name == "omp", InTarget: inTarget}
}

// governs reports whether the pragma applies to the next statement.
func (p *Pragma) governs() bool {
	if p.Name == "pack" {
		return false
	}
	kind, _ := directive.Classify(p.Line(true), new(diag.List))
	return directive.Governs(kind) != directive.Nothing
}

// selectOpenMP takes out the OpenMP pragmas that have no effect. That is all of them,
// unless the file has offload, and no OpenACC on the same statements.
func selectOpenMP(tokens []token, diags *diag.List) []token {
	const omp, acc = pragmaMarker + "omp", pragmaMarker + "acc"
	type extent struct {
		first, last int
		text        string
	}
	var pragmas []extent
	offloads, isMixed := false, false
	for i, t := range tokens {
		if t.text != omp {
			continue
		}
		var words []string
		last := i + 1
		for ; last < len(tokens)-2 && tokens[last].text != pragmaEnd; last++ {
			words = append(words, tokens[last].text)
		}
		text := strings.Join(words, " ")
		pragmas = append(pragmas, extent{i, last, text})
		offloads = offloads || directive.MentionsOffload([]byte("#pragma omp "+text))
		isMixed = isMixed || tokens[last+1].text == acc || pragmaBefore(tokens[:i]) == acc
	}
	if len(pragmas) == 0 {
		return tokens
	}
	isTaken := offloads && !isMixed
	var kept []token
	from := 0
	for _, p := range pragmas {
		if !isTaken {
			directive.NotePassedOver(p.text, tokens[p.first+1].pos, diags)
		}
		if p.first >= from && (!isTaken || directive.IsInert(p.text)) {
			kept = append(kept, tokens[from:p.first]...)
			from = p.last + 1
		}
	}
	return append(kept, tokens[from:]...)
}

// pragmaBefore returns the marker of the pragma that tokens end with, or "".
func pragmaBefore(tokens []token) string {
	if len(tokens) == 0 || tokens[len(tokens)-1].text != pragmaEnd {
		return ""
	}
	for _, t := range slices.Backward(tokens) {
		if t.isPragma() {
			return t.text
		}
	}
	return ""
}
