package profile

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"swsim/cpe"
	"swsim/internal/diag/source"
)

// MaxEvents is the number of events that a timeline keeps.
const MaxEvents = 500_000

// An event is a span on a core's track, or with bytes set on that of its DMA.
type event struct {
	rank, group, core int
	name              string
	pos               source.Pos
	start, cycles     int64
	bytes             int64
}

func (p *Profile) record(e event) {
	switch {
	case !p.KeepsEvents:
	case len(p.events) == MaxEvents:
		p.dropped++
	default:
		p.events = append(p.events, e)
	}
}

// Dropped returns the number of events that the timeline leaves out.
func (p *Profile) Dropped() int { return p.dropped }

// A traceEvent is an entry of Chrome's trace format, whose times are in microseconds.
type traceEvent struct {
	Phase    string    `json:"ph"`
	Name     string    `json:"name"`
	Process  int       `json:"pid"`
	Thread   int       `json:"tid"`
	Start    float64   `json:"ts"`
	Duration float64   `json:"dur,omitempty"`
	Args     traceArgs `json:"args"`
}

type traceArgs struct {
	Name  string `json:"name,omitempty"`
	At    string `json:"at,omitempty"`
	Bytes int64  `json:"bytes,omitempty"`
}

const tracksPerGroup = 2*cpe.CPEs + 2

// track returns the number and name of e's track. The MPE comes first, and each
// CPE is followed by its DMA.
func (e *event) track() (int, string) {
	switch {
	case e.core == cpe.MPE:
		return 1, "MPE"
	case e.bytes > 0:
		return 3 + 2*e.core, fmt.Sprintf("CPE %02d DMA", e.core)
	}
	return 2 + 2*e.core, fmt.Sprintf("CPE %02d", e.core)
}

// WriteTrace writes the timeline as JSON that Perfetto opens.
func (p *Profile) WriteTrace(w io.Writer) error {
	// A bufio.Writer keeps its first error for Flush, and these values always encode.
	out := bufio.NewWriter(w)
	encoder, separator := json.NewEncoder(out), ""
	write := func(e traceEvent) {
		out.WriteString(separator)
		separator = ","
		_ = encoder.Encode(e)
	}
	out.WriteString(`{"displayTimeUnit":"ns","traceEvents":[` + "\n")
	named, perCycle := map[[2]int]bool{}, 1e6/p.Chip.Hz
	for _, e := range p.events {
		process := e.rank + 1
		track, name := e.track()
		if e.group > 0 {
			track += e.group * tracksPerGroup
			name = fmt.Sprint("group ", e.group, " ", name)
		}
		if key := [2]int{process, 0}; !named[key] {
			named[key] = true
			write(traceEvent{Phase: "M", Name: "process_name", Process: process, Args: traceArgs{Name: fmt.Sprintf("rank %d (estimated times)", e.rank)}})
		}
		// Perfetto takes thread numbers to be unique across processes.
		thread := e.rank*p.Chip.Groups*tracksPerGroup + track
		if key := [2]int{process, track}; !named[key] {
			named[key] = true
			write(traceEvent{Phase: "M", Name: "thread_name", Process: process, Thread: thread, Args: traceArgs{Name: name}})
		}
		// Whole nanoseconds keep rounding from making neighbouring spans overlap.
		at := func(cycle int64) int64 { return int64(float64(cycle) * perCycle * 1e3) }
		start, end := at(e.start), at(e.start+e.cycles)
		write(traceEvent{"X", e.name, process, thread, float64(start) / 1e3, float64(end-start) / 1e3, traceArgs{At: e.pos.FileLine(), Bytes: e.bytes}})
	}
	out.WriteString("]}\n")
	return out.Flush()
}
