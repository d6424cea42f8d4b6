package decoder

import (
	"cmp"
	"io"
	"slices"

	"swsim/internal/host/lazy"
)

// Limits that keep memory bounded on a log of any size.
const (
	MaxEvents    = 1000    // distinct events; further ones are only counted
	MaxRepeats   = 10000   // events that an earlier job had too; likewise
	MaxProcesses = 1 << 20 // ranks and nodes that are listed, over all events
)

// A Report is the explanation of everything that a Decoder read.
type Report struct {
	Events   []*Event // job by job in the order of the text, with bystanders last
	Omitted  int      // appearances of events past MaxEvents and MaxRepeats
	Programs []uint64 // the distinct values of Crash.Program, for dumps that swsim wrote
}

// A Decoder explains crash output from one or more inputs.
type Decoder struct {
	symbols   Symbols
	jobs      []*job // those with events
	job       *job
	seen      map[string]bool // the keys of the events of all jobs
	repeats   int
	processes int
	omitted   int
	programs  []uint64
}

// A job is the events between two of the scheduler's boundaries.
type job struct {
	id             string
	events         []*Event
	byKey          map[string]*Event
	byRank, byNode map[int]*Event // the latest event of each
}

// New returns a Decoder that names addresses with symbols, which may be nil.
func New(symbols Symbols) *Decoder {
	return &Decoder{symbols: symbols, job: new(job), seen: map[string]bool{}}
}

var spotFileName = lazy.Regexp(`(\d+)_cg\d+_cpe_spot\.txt$`)

// Read decodes r as a stream. Events cite it by name. The only errors are r's.
func (d *Decoder) Read(name string, r io.Reader) error {
	var host string
	capture(spotFileName, name, &host)
	return parse(r, func(r record, line int) {
		switch r := r.(type) {
		case jobBoundary:
			d.job.id = cmp.Or(d.job.id, r.ended)
			d.startJob(r.next)
		case stamp:
			if !slices.Contains(d.programs, uint64(r)) && len(d.programs) < MaxEvents {
				d.programs = append(d.programs, uint64(r))
			}
		}
		e := &Event{Input: name, Line: line, symbols: d.symbols, rank: unknown, node: parseNumber(host)}
		if r.explain(e); e.Kind != "" {
			d.add(e)
		}
	})
}

func (d *Decoder) startJob(id string) {
	d.job.byKey, d.job.byRank, d.job.byNode = nil, nil, nil
	d.job = &job{id: id}
}

func (d *Decoder) add(e *Event) {
	if e.Job != "" && d.job.id != "" && e.Job != d.job.id {
		d.startJob(e.Job)
	}
	j := d.job
	j.id = cmp.Or(j.id, e.Job)
	if ended := j.endedBy(e); ended != nil {
		ended.fact("%s", e.aftermath)
		if ended.Side == MPE && e.Kind != Killed {
			ended.Signal = cmp.Or(ended.Signal, e.Signal)
		}
		d.place(ended, e.rank, e.node)
		return
	}
	key := e.key()
	stored := j.byKey[key]
	if stored == nil {
		if !d.admit(key) {
			d.omitted++
			return
		}
		if j.events == nil {
			d.jobs = append(d.jobs, j)
			j.byKey, j.byRank, j.byNode = map[string]*Event{}, map[int]*Event{}, map[int]*Event{}
		}
		stored, j.byKey[key], j.events = e, e, append(j.events, e)
	}
	stored.Count++
	d.place(stored, e.rank, e.node)
}

// admit reports whether there is room for an event that is new to its job. A
// failure that a long series of jobs repeats must not crowd out a different one.
func (d *Decoder) admit(key string) bool {
	if d.seen[key] {
		d.repeats++
		return d.repeats <= MaxRepeats
	}
	if len(d.seen) == MaxEvents {
		return false
	}
	d.seen[key] = true
	return true
}

// place records that e happened in a rank and on a node.
func (d *Decoder) place(e *Event, rank, node int) {
	record := func(latest map[int]*Event, list *[]int, n int) {
		if n != unknown && latest[n] != e && d.processes < MaxProcesses {
			latest[n], *list = e, append(*list, n)
			d.processes++
		}
	}
	record(d.job.byRank, &e.Ranks, rank)
	record(d.job.byNode, &e.Nodes, node)
}

// endedBy returns the known event of which e is only the end, if there is one.
func (j *job) endedBy(e *Event) *Event {
	if e.aftermath == "" || j.events == nil {
		return nil
	}
	// A signal that is a fault in itself must match what was reported.
	explains := func(known *Event) bool {
		return known != nil && known.aftermath == "" && (e.secondary || e.Signal == known.Signal ||
			e.Signal == sigAbrt && known.Side == MPE || e.Signal == cpeExceptionSignal && known.Side == CPE || known.Kind == Loader)
	}
	onNode := j.byNode[e.node]
	if known := j.byRank[e.rank]; explains(known) && (onNode != nil || e.node == unknown || known.node == unknown) {
		return known
	}
	if explains(onNode) && onNode.rank == unknown && e.Kind != Killed {
		return onNode
	}
	// What names no process belongs to the event before it.
	last := j.events[len(j.events)-1]
	anonymous := func(e *Event) bool { return e.rank == unknown && e.node == unknown }
	if explains(last) && (anonymous(e) || anonymous(last) && e.Kind != Killed && (len(last.Ranks) < last.Count)) {
		return last
	}
	return nil
}

// Report returns what has been read. Call it once, after the last Read.
func (d *Decoder) Report() *Report {
	r := &Report{Omitted: d.omitted, Programs: d.programs}
	d.replaceNotices()
	for _, j := range d.jobs {
		j.assignRoles()
		for _, e := range j.events {
			e.Job = j.id
		}
		r.Events = append(r.Events, j.events...)
	}
	for _, e := range r.Events {
		e.Ranks = sortedSet(e.Ranks)
		e.Nodes = sortedSet(e.Nodes)
		switch {
		case d.symbols != nil || len(e.PCs) == 0 || e.Role == Bystander:
		case len(d.programs) > 0:
			e.step("swsim wrote this dump: add --source with the files that ran, to turn PCs into functions and lines.")
		default:
			e.step("Add --exe with the executable that ran, or --symbols with its nm listing, to turn PCs into functions and lines.")
		}
	}
	return r
}

// replaceNotices puts dumps in the place of the line that announced them, if
// they were all read too. They come from other files, but belong to its job.
func (d *Decoder) replaceNotices() {
	unclaimed := map[*Event]*job{}
	var dumps []*Event
	for _, j := range d.jobs {
		for _, e := range j.events {
			if e.dump {
				dumps, unclaimed[e] = append(dumps, e), j
			}
		}
	}
	for _, j := range d.jobs {
		for _, notice := range slices.Clone(j.events) {
			if !notice.notice {
				continue
			}
			var matching []*Event
			count := 0
			for _, dump := range dumps {
				if unclaimed[dump] != nil && count < notice.Count && (dump.Kind == notice.Kind || notice.Kind == OtherException) {
					matching, count = append(matching, dump), count+dump.Count
				}
			}
			if count < notice.Count {
				continue
			}
			for _, dump := range matching {
				from := unclaimed[dump]
				from.events = slices.DeleteFunc(from.events, func(e *Event) bool { return e == dump })
				delete(unclaimed, dump)
			}
			if dump := matching[0]; len(matching) == 1 {
				dump.Nodes, dump.Ranks = append(dump.Nodes, notice.Nodes...), append(dump.Ranks, notice.Ranks...)
			}
			at := slices.Index(j.events, notice)
			j.events = slices.Replace(j.events, at, at+1, matching...)
		}
	}
}

// assignRoles takes the earliest fault in the text for the first cause, and
// whatever can follow from a failure elsewhere for a bystander.
func (j *job) assignRoles() {
	if len(j.events) == 0 {
		return
	}
	weakness := func(e *Event) int {
		switch {
		case !e.secondary:
			return 0
		case e.Kind == Killed:
			return 2
		}
		return 1
	}
	slices.SortStableFunc(j.events, func(a, b *Event) int { return weakness(a) - weakness(b) })
	j.events[0].Role = FirstCause
	for _, e := range j.events[1:] {
		if e.Role = LaterFault; e.secondary {
			e.Role, e.Next, e.Missing = Bystander, nil, nil
		}
	}
}
