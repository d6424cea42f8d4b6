package decoder

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

type jsonReport struct {
	Events  []jsonEvent `json:"events"`
	Omitted int         `json:"omitted,omitempty"`
}

type jsonEvent struct {
	Kind    Kind   `json:"kind"`
	Side    Side   `json:"side,omitempty"`
	Role    Role   `json:"role"`
	Job     string `json:"job,omitempty"`
	Rank    *int   `json:"rank,omitempty"`
	Ranks   []int  `json:"ranks,omitempty"`
	Nodes   []int  `json:"nodes,omitempty"`
	Count   int    `json:"count"`
	Signal  int    `json:"signal,omitempty"`
	CPEs    []int  `json:"cpes,omitempty"`
	Odd     []int  `json:"odd_cpes,omitempty"`
	Access  string `json:"access,omitempty"`
	Address string `json:"address,omitempty"`
	Segment string `json:"segment,omitempty"`
	jsonLocation
	Summary     string          `json:"summary"`
	Explanation string          `json:"explanation"`
	Facts       []string        `json:"facts,omitempty"`
	Conflicts   []string        `json:"conflicts,omitempty"`
	Causes      []string        `json:"likely,omitempty"`
	Next        []string        `json:"next,omitempty"`
	Missing     []string        `json:"missing,omitempty"`
	Exceptions  []jsonException `json:"exceptions,omitempty"`
	Blocked     []jsonBlocked   `json:"blocked,omitempty"`
	Spawned     *jsonPC         `json:"spawned,omitempty"`
	PCs         []jsonPC        `json:"pcs,omitempty"`
	Backtrace   []jsonPC        `json:"backtrace,omitempty"`
	Input       string          `json:"input"`
	InputLine   int             `json:"input_line"`
}

type jsonLocation struct {
	Function string `json:"function,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
}

type jsonPC struct {
	PC   string `json:"pc"`
	CPEs []int  `json:"cpes,omitempty"`
	jsonLocation
}

type jsonException struct {
	Kind    Kind   `json:"kind"`
	Meaning string `json:"meaning"`
	CPEs    []int  `json:"cpes"`
}

type jsonBlocked struct {
	Operation string `json:"operation"`
	CPEs      []int  `json:"cpes"`
}

// WriteJSON writes the report for scripts.
func (r *Report) WriteJSON(w io.Writer) error {
	out := jsonReport{Events: []jsonEvent{}, Omitted: r.Omitted}
	for _, e := range r.Events {
		out.Events = append(out.Events, e.json())
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}

func (e *Event) json() jsonEvent {
	j := jsonEvent{
		Kind: e.Kind, Side: e.Side, Role: e.Role, Job: e.Job, Ranks: e.Ranks, Nodes: e.Nodes, Count: e.Count,
		Signal: e.Signal, CPEs: e.CPEs.List(), Odd: e.Odd.List(), Access: e.Access, jsonLocation: e.Source.json(),
		Summary: e.Summary, Explanation: e.Explanation(),
		Facts: e.Facts, Conflicts: e.Conflicts, Causes: e.Causes, Next: e.Next, Missing: e.Missing,
		Input: e.Input, InputLine: e.Line,
	}
	if e.Ranks != nil {
		j.Rank = &e.Ranks[0]
	}
	if e.Address != nil {
		j.Address = fmt.Sprintf("%#x", *e.Address)
		if e.Side != "" {
			j.Segment = segmentOf(*e.Address).name
		}
	}
	for _, x := range e.Exceptions {
		j.Exceptions = append(j.Exceptions, jsonException{x.Kind, x.Meaning, x.CPEs.List()})
	}
	for _, b := range e.Blocked {
		j.Blocked = append(j.Blocked, jsonBlocked{b.Operation, b.CPEs.List()})
	}
	if e.Spawned != nil {
		j.Spawned = new(e.Spawned.json())
	}
	for _, g := range e.PCs {
		j.PCs = append(j.PCs, g.json())
	}
	for _, g := range e.Backtrace {
		j.Backtrace = append(j.Backtrace, g.json())
	}
	return j
}

func (l Location) json() jsonLocation { return jsonLocation{l.Symbol, l.File, l.Line} }

func (g PCGroup) json() jsonPC {
	return jsonPC{fmt.Sprintf("%#x", g.PC), g.CPEs.List(), g.Location.json()}
}

// Explanation returns everything that is said about the event, as one paragraph.
func (e *Event) Explanation() string {
	parts := append([]string{capitalize(e.Summary) + "."}, e.Facts...)
	add := func(title string, sentences []string) {
		if len(sentences) > 0 {
			parts = append(append(parts, title), sentences...)
		}
	}
	if e.Role == Bystander {
		parts = append(parts, roleTexts[Bystander])
	}
	add("What does not agree:", e.Conflicts)
	add("Likely, but not proved:", e.Causes)
	add("Next:", e.Next)
	add("Missing:", e.Missing)
	return strings.Join(parts, " ")
}
