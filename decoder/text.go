package decoder

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// maxExplained is how many events the text explains in full.
const maxExplained = 20

// An entry is a failure as the text shows it: once, however many jobs had it.
type entry struct {
	Event
	jobs []string
}

func (r *Report) entries() []*entry {
	var entries []*entry
	byKey := map[string]*entry{}
	for _, e := range r.Events {
		key := e.key() + string(e.Role)
		first := byKey[key]
		if first == nil {
			first = &entry{Event: *e}
			first.Ranks = slices.Clone(e.Ranks)
			first.Nodes = slices.Clone(e.Nodes)
			first.Facts = slices.Clone(e.Facts)
			byKey[key] = first
			entries = append(entries, first)
		} else {
			first.repeat(e)
		}
		first.jobs = append(first.jobs, e.Job)
	}
	for _, e := range entries {
		e.Ranks = sortedSet(e.Ranks)
		e.Nodes = sortedSet(e.Nodes)
	}
	return entries
}

func (e *entry) repeat(again *Event) {
	e.Count += again.Count
	e.Ranks = append(e.Ranks, again.Ranks...)
	e.Nodes = append(e.Nodes, again.Nodes...)
	for _, fact := range again.Facts {
		e.fact("%s", fact)
	}
}

// nameJobs returns "job 7", "in each of 3 jobs (jobs 7-9)", or "" for one job without a number.
func (e *entry) nameJobs() string {
	var numbers []int
	for _, id := range e.jobs {
		if n := parseNumber(id); n != unknown {
			numbers = append(numbers, n)
		}
	}
	switch {
	case len(e.jobs) == 1 && e.Job == "":
		return ""
	case len(e.jobs) == 1:
		return "job " + e.Job
	case numbers == nil:
		return fmt.Sprintf("in each of %d jobs", len(e.jobs))
	}
	return fmt.Sprintf("in each of %d jobs (%s)", len(e.jobs), numbered("job", sortedSet(numbers), strconv.Itoa))
}

// WriteText writes the report for people.
func (r *Report) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	entries := r.entries()
	for i, e := range entries {
		if i > 0 && i <= maxExplained {
			fmt.Fprintln(out)
		}
		if i == maxExplained {
			fmt.Fprintf(out, "The other %d in brief (--format json explains them all):\n", len(entries)-i)
		}
		fmt.Fprintf(out, "%s:%d: %s [%s]\n", e.Input, e.Line, e.Summary, e.Kind)
		if where := e.where(); where != "" {
			fmt.Fprintf(out, "  %s\n", where)
		}
		if i >= maxExplained {
			continue
		}
		alone := e.Role == FirstCause && (i+1 == len(entries) || entries[i+1].Role == FirstCause)
		if !alone {
			fmt.Fprintf(out, "  %s\n", roleTexts[e.Role])
		}
		e.writeBody(out)
	}
	if r.Omitted > 0 {
		fmt.Fprintf(out, "\n%d more failures are left out: the limit is %d distinct ones.\n", r.Omitted, MaxEvents)
	}
	return out.Flush()
}

var roleTexts = map[Role]string{
	FirstCause: "First cause: the earliest failure of this job in the text. Start here.",
	LaterFault: "Later fault: it may follow from the first cause, or be separate.",
	Bystander:  "Bystander: probably only a result of the first cause.",
}

// Where says in which job, ranks and nodes the event happened.
func (e *Event) Where() string { return (&entry{*e, []string{e.Job}}).where() }

// where says in which jobs, ranks and nodes the failure happened.
func (e *entry) where() string {
	var parts []string
	if jobs := e.nameJobs(); jobs != "" {
		parts = append(parts, jobs)
	}
	if e.Count > 1 && e.Kind != Killed {
		parts = append(parts, fmt.Sprintf("%d times", e.Count))
	}
	if e.Ranks != nil {
		parts = append(parts, numbered("rank", e.Ranks, strconv.Itoa))
	}
	if e.Nodes != nil {
		parts = append(parts, numbered("node", e.Nodes, nodeName))
	}
	return strings.Join(parts, "; ")
}

func (e *Event) writeBody(w io.Writer) {
	list := func(title string, sentences []string) {
		if len(sentences) > 0 {
			fmt.Fprintf(w, "\n  %s\n  - %s\n", title, strings.Join(sentences, "\n  - "))
		}
	}
	list("What does not agree", e.Conflicts)
	list("What the text shows", e.Facts)
	if len(e.PCs) > 1 || len(e.PCs) == 1 && e.PCs[0].CPEs.Len() > 1 {
		e.writeCluster(w)
	}
	if e.Backtrace != nil {
		fmt.Fprintf(w, "\n  Backtrace, innermost first\n")
	}
	for _, frame := range e.Backtrace {
		fmt.Fprintf(w, "    %s\n", strings.TrimSpace(fmt.Sprintf("%#x  %v", frame.PC, frame.Location)))
	}
	list("Likely, but not proved", e.Causes)
	list("What to do next", e.Next)
	list("Missing from the text", e.Missing)
}

// groupLabels has a label for each of up to 64 groups.
const groupLabels = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789@#"

// writeCluster draws the 8x8 cluster with one label for each PC.
func (e *Event) writeCluster(w io.Writer) {
	fmt.Fprintf(w, "\n  The cluster, by PC (* at fault, ! blocked on register communication, . not given)\n")
	fmt.Fprintf(w, "           +0 +1 +2 +3 +4 +5 +6 +7\n")
	for row := 0; row < NumCPEs; row += clusterSide {
		var cells strings.Builder
		for cpe := row; cpe < row+clusterSide; cpe++ {
			cells.WriteString(e.cell(cpe))
		}
		fmt.Fprintf(w, "    CPE %2d %s\n", row, strings.TrimRight(cells.String(), " "))
	}
	fmt.Fprintln(w)
	for i, g := range e.PCs {
		who := fmt.Sprintf("%d CPEs", g.CPEs.Len())
		if g.CPEs.Len() <= 2 {
			who = g.CPEs.String()
		}
		fmt.Fprintf(w, "    %c  %#x  %-11s  %s\n", groupLabels[i], g.PC, who, g.Place)
	}
}

func (e *Event) cell(cpe int) string {
	cell := []byte(" . ")
	for i, g := range e.PCs {
		if g.CPEs.Has(cpe) {
			cell[1] = groupLabels[i]
		}
	}
	for _, b := range e.Blocked {
		if b.CPEs.Has(cpe) {
			cell[2] = '!'
		}
	}
	if e.CPEs.Has(cpe) {
		cell[2] = '*'
	}
	return string(cell)
}
