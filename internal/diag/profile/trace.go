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

// MaxLaunches and SpansOfACPE are the numbers of events that are kept for pictures.
const MaxLaunches, SpansOfACPE = 4000, 64

// An EventKind says what an Event is.
type EventKind uint8

const (
	Launch  EventKind = iota // on the MPE's track
	Running                  // a CPE's part in one
	DataWait
	CoreWait
	Transfer // on the track of the CPE's DMA
)

// An Event is a span of time.
type Event struct {
	Kind              EventKind
	Rank, Group, Core int
	Name              string
	Pos               source.Pos
	Start, Cycles     int64
	Bytes             int64
}

func (p *Profile) record(c *cpe.Core, e Event) {
	e.Rank, e.Group, e.Core = c.Process.Rank, c.Group.Number, c.ID
	k := p.launches[c.Group].kernel
	switch {
	case e.Kind == Launch && e.Rank == 0 && len(p.Launches) < MaxLaunches:
		p.Launches = append(p.Launches, e)
	case e.Kind == Running && k.Launches == 1:
		k.FirstLaunch = append(k.FirstLaunch, e)
	case e.Kind != Launch && k.Launches == 1 && k.spans[c.ID] < SpansOfACPE:
		k.spans[c.ID]++
		k.FirstLaunch = append(k.FirstLaunch, e)
	}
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
func (e *Event) track() (int, string) {
	switch {
	case e.Kind == Launch:
		return 1, "MPE"
	case e.Kind == Transfer:
		return 3 + 2*e.Core, fmt.Sprintf("CPE %02d DMA", e.Core)
	}
	return 2 + 2*e.Core, fmt.Sprintf("CPE %02d", e.Core)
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
		process := e.Rank + 1
		track, name := e.track()
		if e.Group > 0 {
			track += e.Group * tracksPerGroup
			name = fmt.Sprint("group ", e.Group, " ", name)
		}
		if key := [2]int{process, 0}; !named[key] {
			named[key] = true
			write(traceEvent{Phase: "M", Name: "process_name", Process: process, Args: traceArgs{Name: fmt.Sprintf("rank %d (estimated times)", e.Rank)}})
		}
		// Perfetto takes thread numbers to be unique across processes.
		thread := e.Rank*p.Chip.Groups*tracksPerGroup + track
		if key := [2]int{process, track}; !named[key] {
			named[key] = true
			write(traceEvent{Phase: "M", Name: "thread_name", Process: process, Thread: thread, Args: traceArgs{Name: name}})
		}
		// Whole nanoseconds keep rounding from making neighbouring spans overlap.
		at := func(cycle int64) int64 { return int64(float64(cycle) * perCycle * 1e3) }
		start, end := at(e.Start), at(e.Start+e.Cycles)
		write(traceEvent{"X", e.Name, process, thread, float64(start) / 1e3, float64(end-start) / 1e3, traceArgs{At: e.Pos.FileLine(), Bytes: e.Bytes}})
	}
	out.WriteString("]}\n")
	return out.Flush()
}
