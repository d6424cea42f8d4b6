package decoder

import (
	"fmt"
	"slices"
	"strings"
)

// A Side is the kind of core that something ran on.
type Side string

const (
	MPE Side = "mpe"
	CPE Side = "cpe"
)

func (s Side) name() string { return strings.ToUpper(string(s)) }

// A Role is an event's part in the failure of its job.
type Role string

const (
	FirstCause Role = "first-cause"
	LaterFault Role = "later-fault" // a fault of its own, which the first may or may not have caused
	Bystander  Role = "bystander"
)

// An Event is one failure, however many ranks had it.
type Event struct {
	Kind    Kind
	Side    Side // empty if the event belongs to neither
	Role    Role
	Summary string // one line, lower case, no full stop

	Input string // where it first appears
	Line  int
	Job   string
	Count int   // how often it appears
	Ranks []int // sorted
	Nodes []int // sorted

	Signal     int    // 0 if none is given
	CPEs       CPESet // those at fault
	Odd        CPESet // those that stand apart in the table of PCs
	Access     string // read, write, faa, updt+ or updt-
	Address    *uint64
	Source     Location // a place that the text itself names
	Spawned    *PCGroup
	PCs        []PCGroup
	Backtrace  []PCGroup
	Exceptions []Exception
	Blocked    []Blocked

	Facts     []string // what the text proves
	Conflicts []string // where it contradicts itself, or the executable
	Causes    []string // what is likely
	Next      []string
	Missing   []string

	symbols      Symbols
	otherBuild   bool   // symbols do not fit the dump, so nothing is concluded from them
	rank, node   int    // of this one appearance, or unknown
	identity     string // what tells it from other events with its summary
	secondary    bool   // it can be the mere result of a failure elsewhere
	aftermath    string // what to say instead, if it only ends an event that is known
	dump, notice bool   // it is a libspc dump, or the line that announces one
}

// key is the same for two appearances of one failure.
func (e *Event) key() string { return fmt.Sprint(e.Summary, e.CPEs.List(), e.identity, e.Conflicts) }

// A PCGroup is a PC and the CPEs, if any, that are there.
type PCGroup struct {
	PC   uint64
	CPEs CPESet
	Location
	Place string // the PC's place in words
}

// An Exception is one of the exceptions in an event.
type Exception struct {
	Kind    Kind
	Meaning string
	CPEs    CPESet
}

// Blocked is the CPEs that wait in one operation of register communication.
type Blocked struct {
	Operation string // GETC, GETR or PUT
	CPEs      CPESet
}

// maxSentences bounds each list of an event, for a tree of very many stacks.
const maxSentences = 40

func addSentence(list *[]string, format string, args ...any) {
	sentence := fmt.Sprintf(format, args...)
	if len(*list) == maxSentences {
		sentence = "There is more, which is left out here."
	}
	sentence = capitalize(sentence)
	if len(*list) <= maxSentences && !slices.Contains(*list, sentence) {
		*list = append(*list, sentence)
	}
}

// capitalize expects a sentence of ours, which starts in ASCII.
func capitalize(sentence string) string { return strings.ToUpper(sentence[:1]) + sentence[1:] }

func (e *Event) fact(format string, args ...any)     { addSentence(&e.Facts, format, args...) }
func (e *Event) conflict(format string, args ...any) { addSentence(&e.Conflicts, format, args...) }
func (e *Event) cause(format string, args ...any)    { addSentence(&e.Causes, format, args...) }
func (e *Event) step(format string, args ...any)     { addSentence(&e.Next, format, args...) }
func (e *Event) missing(format string, args ...any)  { addSentence(&e.Missing, format, args...) }

func nodeName(node int) string { return fmt.Sprintf("vn%06d", node) }
