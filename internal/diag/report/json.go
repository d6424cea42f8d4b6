package report

import (
	"encoding/json"
	"fmt"
	"io"

	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
)

// jsonVersion changes when fingerprints do, or when a key changes its meaning. Users
// keep baselines, so those of a released version must then still match.
const jsonVersion = 1

type jsonReport struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Regions  []jsonRegion  `json:"regions"`
	Dropped  int           `json:"dropped,omitempty"`
	Silenced int           `json:"silenced,omitempty"`
	Accepted int           `json:"accepted,omitempty"`
}

type jsonPlace struct {
	File   string `json:"file"`
	Line   int32  `json:"line"`
	Column int32  `json:"column"`
}

type jsonFinding struct {
	Code     string `json:"code"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	jsonPlace
	Routine     string        `json:"routine,omitempty"`
	Variable    string        `json:"variable"`
	CPEs        []int         `json:"cpes"`
	Groups      []int         `json:"groups,omitempty"`
	Ranks       []int         `json:"ranks,omitempty"`
	Details     []string      `json:"details,omitempty"`
	Fix         string        `json:"fix"`
	Witness     []string      `json:"witness,omitempty"`
	Fingerprint string        `json:"fingerprint"`
	Occurrences []string      `json:"occurrences"`
	Related     []jsonRelated `json:"related"`
}

type jsonRelated struct {
	jsonPlace
	Message string `json:"message"`
}

type jsonRegion struct {
	File    string  `json:"file"`
	Line    int32   `json:"line"`
	Routine string  `json:"routine"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
}

func placeOf(pos source.Pos) jsonPlace { return jsonPlace{pos.Filename(), pos.Line, pos.Col} }

func (r *Report) writeJSON(w io.Writer) error {
	out := jsonReport{jsonVersion, []jsonFinding{}, []jsonRegion{}, r.Dropped, r.Silenced, r.Accepted}
	for _, f := range r.Findings {
		related := []jsonRelated{}
		for _, other := range f.Related {
			related = append(related, jsonRelated{placeOf(other.Pos), Printable(other.Message)})
		}
		out.Findings = append(out.Findings, jsonFinding{
			Code: string(f.Code), Severity: f.Severity.String(), Message: Printable(f.Message), jsonPlace: placeOf(f.Pos),
			Routine: f.Routine, Variable: f.Variable, CPEs: cpeNumbers(f.CPEs), Groups: cpeNumbers(uint64(f.Groups)), Ranks: f.Ranks, Details: f.Details,
			Fix: f.Fix, Witness: f.Witness, Fingerprint: f.Fingerprint, Occurrences: f.Occurrences, Related: related,
		})
	}
	for _, region := range r.Regions {
		out.Regions = append(out.Regions, jsonRegion{region.Pos.Filename(), region.Pos.Line, region.Routine, region.Verdict, region.Reason})
	}
	encoder := json.NewEncoder(escapingControls{w})
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}

// escapingControls takes whole JSON texts, and escapes the characters that JSON
// allows in a string but that could steer a terminal.
type escapingControls struct{ w io.Writer }

var unescapedControl = lazy.Regexp(`[\x{7f}-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

func (e escapingControls) Write(text []byte) (int, error) {
	_, err := e.w.Write(unescapedControl().ReplaceAllFunc(text, func(c []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, []rune(string(c))[0])
	}))
	return len(text), err
}
