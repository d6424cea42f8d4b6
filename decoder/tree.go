package decoder

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/host/lazy"
)

var treeFormats = [][]format{
	opening(func() block { return &stackTree{sets: map[string]string{}} }, "T0 -> ", "-0- ", "-1- ", "([0/"),
}

// A stackTree is the merged call stacks of all the cores of a job.
type stackTree struct {
	sets   map[string]string // "T1" to its members: "0-35" for MPEs, "0.0-35.63" for CPEs
	path   []treeFrame       // from the root to the latest frame
	leaves []treeLeaf
	total  int // cores under the top frames
	found  int // cores in leaves
	ended  bool
}

type treeFrame struct {
	depth int
	Location
}

// A treeLeaf is a stack at whose top some cores stand.
type treeLeaf struct {
	path  []treeFrame
	count int
	set   string
}

// treeRule is a part of the line that ends a tree.
const treeRule = "====="

// maxLeaves bounds the stacks, and the sets of cores, that are kept of a tree.
const maxLeaves = 1000

var (
	setLine  = lazy.Regexp(`\b(T\d+) -> ([\d.,\- ]+)$`)
	rootLine = lazy.Regexp(`(?:^| )-0- \S`)
	treeLine = lazy.Regexp(`(?:^| )-(\d+)- (.*?)(?: at (\S+):(\d+))? \(\[(\d+)/(\d+)\](?: (T\d+))?`)
)

func (t *stackTree) take(l line) bool {
	if t.ended || !l.hasKeyword && !strings.Contains(l.text, "([") && !strings.Contains(l.text, " -> ") && !strings.Contains(l.text, treeRule) {
		return false
	}
	if m := setLine().FindStringSubmatch(l.text); m != nil {
		if t.path != nil || len(t.sets) >= maxLeaves {
			return false
		}
		t.sets[m[1]] = m[2]
		return true
	}
	m := treeLine().FindStringSubmatch(l.text)
	if m == nil {
		t.ended = t.path != nil && strings.Contains(l.text, treeRule)
		return t.ended || t.path == nil && rootLine().MatchString(l.text)
	}
	frame := treeFrame{parseNumber(m[1]), Location{Symbol: m[2], File: m[3], Line: max(0, parseNumber(m[4]))}}
	t.path = slices.DeleteFunc(t.path, func(f treeFrame) bool { return f.depth >= frame.depth })
	if len(t.path) == 0 {
		t.total += parseNumber(m[6])
	}
	t.path = append(t.path[:min(len(t.path), maxFrames)], frame)
	if count := parseNumber(m[5]); count > 0 && len(t.leaves) < maxLeaves {
		t.leaves = append(t.leaves, treeLeaf{slices.Clone(t.path), count, m[7]})
		t.found += count
	}
	return true
}

func (l treeLeaf) top() string { return l.path[len(l.path)-1].Symbol }

func (l treeLeaf) index(match func(symbol string) bool) int {
	return slices.IndexFunc(l.path, func(f treeFrame) bool { return match(f.Symbol) })
}

func isMPI(symbol string) bool {
	return strings.HasPrefix(strings.TrimPrefix(strings.ToUpper(symbol), "P"), "MPI_")
}

func isAllocator(symbol string) bool {
	return strings.HasSuffix(symbol, "alloc") || strings.HasSuffix(symbol, "free")
}

func isSignalFrame(symbol string) bool { return strings.Contains(symbol, "signal handler called") }

// callChain names the last few frames of a path, innermost first.
func callChain(path []treeFrame) string {
	const maxShown = 6
	var names []string
	for _, f := range slices.Backward(path[max(0, len(path)-maxShown):]) {
		names = append(names, f.String())
	}
	return strings.Join(names, ", called from ")
}

// who names the cores of a leaf.
func (t *stackTree) who(l treeLeaf) (name string, side Side) {
	members := t.sets[l.set]
	switch {
	case strings.Contains(members, ".") || strings.HasPrefix(l.path[0].Symbol, cpePrefix):
		return fmt.Sprintf("%d %s", l.count, plural(l.count, "CPE", "CPEs")), CPE
	case members == "":
		return fmt.Sprintf("%d %s", l.count, plural(l.count, "rank", "ranks")), MPE
	}
	return plural(l.count, "rank ", "ranks ") + members, MPE
}

func (t *stackTree) explain(e *Event) {
	if t.path == nil {
		return
	}
	e.Side, e.Kind, e.Summary = MPE, Hang, "a merged stack tree of the job, with no crash in it"
	leaves := t.leaves
	if t.found < t.total {
		e.missing("The rest of the tree: the stacks of %d of its %d cores.", t.total-t.found, t.total)
		if last := (treeLeaf{path: t.path, count: 1}); last.index(isSignalFrame) >= 0 && (leaves == nil || !slices.Equal(leaves[len(leaves)-1].path, t.path)) {
			leaves = append(leaves, last)
		}
	}
	var waiting, busy []treeLeaf
	busyCPEs := false
	for _, l := range leaves {
		who, side := t.who(l)
		who += plural(l.count, " is", " are")
		switch call := l.index(isMPI); {
		case l.index(isSignalFrame) >= 0:
			t.explainCrash(e, l)
		case isIdleLoop(l.top()):
			e.fact("%s idle, waiting for a kernel (%s).", who, l.top())
		case call >= 0:
			waiting = append(waiting, l)
			e.fact("%s waiting in %s.", who, callChain(l.path[:call+1]))
		default:
			busy, busyCPEs = append(busy, l), busyCPEs || side == CPE
			e.fact("%s in %s.", who, callChain(l.path))
		}
	}
	switch {
	case e.Kind != Hang && waiting != nil:
		e.cause("The ranks that wait in MPI are bystanders: they wait for the one that crashed.")
	case e.Kind != Hang || t.found < t.total:
	case busyCPEs:
		e.Side, e.Summary = CPE, "a merged stack tree of the job, with CPEs still inside a kernel"
		e.cause("If the job hangs, those CPEs wait for a DMA reply, a barrier or a message that never comes.")
		e.step("Run the program under swsim run, which reports a deadlock and says who waits for what.")
	case busy != nil && waiting != nil:
		e.cause("The ranks in MPI wait for those outside it, so look at those first.")
	case waiting != nil:
		t.explainAllWaiting(e, waiting)
	}
	if e.Kind == Hang {
		e.step("A tree shows one moment. Take another: if it is the same, the job hangs and is not just slow.")
	}
	e.identity = strings.Join(e.Facts, "")
}

func (t *stackTree) explainAllWaiting(e *Event, waiting []treeLeaf) {
	e.Summary = "every rank is waiting in MPI, and nothing has crashed"
	if l := waiting[0]; len(waiting) == 1 {
		call := l.index(isMPI)
		e.Summary = fmt.Sprintf("all %d ranks are waiting in %s, and nothing has crashed", l.count, l.path[call].Symbol)
		e.Ranks, e.Source = expandRanks(t.sets[l.set]), l.path[max(0, call-1)].Location
	}
	e.cause("An MPI deadlock: a send or receive has no partner with the same rank, tag and communicator. No CPE code is running.")
	e.step("Compare the sends and receives that each rank posts before that call.")
}

func (t *stackTree) explainCrash(e *Event, l treeLeaf) {
	who, side := t.who(l)
	handler := l.index(isSignalFrame)
	before, after := treeLeaf{path: l.path[:handler]}, treeLeaf{path: l.path[handler:]}
	where := "a function that is cut off"
	if handler > 0 {
		where = before.top()
		e.fact("%s got a signal in %s.", who, callChain(before.path))
	}
	e.fact("Its signal handler has not returned, and is in %s.", callChain(after.path))
	if i := before.index(isAllocator); i >= 0 {
		where = before.path[i].Symbol
		e.cause("The heap was damaged earlier: a write past an allocated block (by the MPE, or by a CPE's DMA), a double free, or a use after free.")
		if after.index(isAllocator) >= 0 {
			e.cause("The handler allocates memory while the interrupted %s holds the allocator's lock. So it blocks forever, and the job hangs with no message.", where)
		}
		e.step("Look for the stray write, not at %s: use swsim run, or valgrind on an x86 build.", where)
	}
	if e.Kind == Hang {
		e.Side, e.Kind, e.Summary = side, Signal, fmt.Sprintf("%s crashed in %s, and hangs in the signal handler", who, where)
		if side == MPE {
			e.Ranks = expandRanks(t.sets[l.set])
		}
		e.missing("Which signal it was: the tree does not say.")
	}
}

// expandRanks lists a set such as "0-3,8", up to a size that is of use in a report.
func expandRanks(set string) (ranks []int) {
	const maxListed = 4096
	for run := range strings.FieldsFuncSeq(set, func(r rune) bool { return r == ',' || r == ' ' }) {
		first, last, isRange := strings.Cut(run, "-")
		if !isRange {
			last = first
		}
		for rank := parseNumber(first); rank != unknown && rank <= parseNumber(last); rank++ {
			if len(ranks) == maxListed {
				return nil
			}
			ranks = append(ranks, rank)
		}
	}
	return ranks
}
