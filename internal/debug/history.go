package debug

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"swsim/cpe"
	"swsim/internal/check/compare"
	"swsim/internal/compile/exe"
	"swsim/internal/debug/snapshot"
	"swsim/internal/diag"
	"swsim/internal/host/bridge"
	"swsim/internal/host/journal"
	"swsim/internal/host/native"
	"swsim/internal/replay"
	"swsim/sim"
)

const (
	// A checkpoint is due after minInterval of running, or after costFactor times
	// as long as the last one took.
	minInterval = 50 * time.Millisecond
	costFactor  = 4
	// Past these limits checkpoints are thinned, most of all far from the present.
	maxCheckpoints     = 48
	maxCheckpointBytes = 400 << 20
)

// A history is all that is needed to reach any moment again.
type history struct {
	recorder      snapshot.Recorder
	checkpoints   []*checkpoint  // in order; the first is the start, or follows native code
	interventions []intervention // in order
	launches      []launchRecord // in order
	unsaved, cost time.Duration
	restartCost   time.Duration // of the checkpoints that have followed native code
	begun         time.Time
	wanted        bool // a checkpoint, as soon as the running core can pause
}

// A checkpoint is the state after one moment, and before the next.
type checkpoint struct {
	moment int64
	states []coreState
	data   *snapshot.Snapshot
	stacks sim.Stacks
}

// An intervention is what the user did at a moment.
type intervention struct {
	moment int64
	apply  func()
	// assigned is the state of the cores then, if the user assigned a variable.
	assigned []coreState
}

var fixedTypes = []reflect.Type{
	reflect.TypeFor[exe.Image](), reflect.TypeFor[exe.Site](), reflect.TypeFor[exe.Point](),
	reflect.TypeFor[cpe.Library](), reflect.TypeFor[cpe.Function](), reflect.TypeFor[replay.Program](), reflect.TypeFor[replay.Call](),
	reflect.TypeFor[compare.Plan](), reflect.TypeFor[compare.Construct](), reflect.TypeFor[world](), reflect.TypeFor[journal.Journal](), reflect.TypeFor[journal.DiskFile](),
	reflect.TypeFor[bridge.Program](), reflect.TypeFor[bridge.Output](), reflect.TypeFor[native.Process](),
}

// isFixed keeps snapshots to the job's own data. Of other people's types that is
// only buffers and generators.
func isFixed(t reflect.Type) bool {
	switch path := t.PkgPath(); path {
	case "", "bufio", "bytes", "strings", "math/rand", "math/rand/v2":
		return false
	case "swsim/internal/ir", "swsim/internal/diag/source":
		return t.Kind() == reflect.Struct && t.Name() != "Pos"
	default:
		return !strings.HasPrefix(path, "swsim/") && t.Kind() == reflect.Struct || slices.Contains(fixedTypes, t)
	}
}

func (s *Session) startHistory() {
	s.history.recorder = snapshot.Recorder{Root: s.state, Fixed: isFixed}
	for _, m := range s.Job.Ranks {
		saved := snapshot.Memory{Bytes: m.Memory.Bytes, Used: m.Group.UsedMemory}
		if s.hosts != nil {
			saved = besideHost(m)
		}
		s.history.recorder.Memories = append(s.history.recorder.Memories, saved)
	}
	s.history.begun = time.Now()
	s.checkpoint()
	s.history.cost = 0 // most of it was touching pages for the first time
}

func (h *history) isDue() bool { return h.wanted || h.unsaved >= max(minInterval, costFactor*h.cost) }

func (h *history) findCheckpoint(moment int64) (int, bool) {
	return slices.BinarySearchFunc(h.checkpoints, moment, func(c *checkpoint, moment int64) int { return cmp.Compare(c.moment, moment) })
}

// before returns the last checkpoint from which a moment can be reached.
func (h *history) before(moment int64) *checkpoint {
	i, _ := h.findCheckpoint(moment)
	return h.checkpoints[max(i-1, 0)]
}

func (s *Session) checkpoint() {
	h, begun := &s.history, time.Now()
	h.unsaved, h.wanted = 0, false
	i, exists := h.findCheckpoint(s.state.now)
	if exists || !s.mayCheckpoint() {
		return
	}
	s.disarmWatches()
	saved := &checkpoint{s.state.now, slices.Clone(s.state.states), h.recorder.Take(), s.debuggee.SaveStacks()}
	s.rearmWatches()
	h.checkpoints, h.cost = slices.Insert(h.checkpoints, i, saved), time.Since(begun)
	h.thin(saved.moment)
	if len(h.checkpoints) == 1 {
		h.restartCost += h.cost
	}
}

func (h *history) thin(now int64) {
	for len(h.checkpoints) > 3 {
		var size int64
		worst, least := 0, math.Inf(1)
		for i := 1; i < len(h.checkpoints); i++ {
			c := h.checkpoints[i]
			size += c.data.Size
			gap := h.checkpoints[min(i+1, len(h.checkpoints)-1)].moment - h.checkpoints[i-1].moment
			if worth := float64(gap) / math.Abs(float64(now-c.moment)); worth < least {
				worst, least = i, worth
			}
		}
		if len(h.checkpoints) <= maxCheckpoints && size <= maxCheckpointBytes {
			return
		}
		h.checkpoints = slices.Delete(h.checkpoints, worst, worst+1)
	}
}

func (s *Session) restore(c *checkpoint) {
	s.history.recorder.Restore(c.data)
	s.debuggee.RestoreStacks(c.stacks)
	s.history.unsaved, s.history.wanted = 0, false
	for _, w := range s.watches() {
		w.touch = touch{}
	}
}

// travel goes to a moment that has been reached before.
func (s *Session) travel(moment int64) {
	if s.restore(s.history.before(moment)); moment > 0 {
		s.pursue(context.Background(), &pursuit{until: moment})
	}
}

// firstAfter returns the index of the first intervention later than a moment.
func (h *history) firstAfter(moment int64) int {
	if n := len(h.interventions); n == 0 || h.interventions[n-1].moment <= moment {
		return n
	}
	i, _ := slices.BinarySearchFunc(h.interventions, moment+1, func(v intervention, moment int64) int { return cmp.Compare(v.moment, moment) })
	return i
}

func (h *history) nextIntervention(now int64) int64 {
	if i := h.firstAfter(now); i < len(h.interventions) {
		return h.interventions[i].moment
	}
	return math.MaxInt64
}

// intervene repeats what the user did at the present moment, if anything.
func (s *Session) intervene() bool {
	h, now := &s.history, s.state.now
	due := h.interventions[h.firstAfter(now-1):h.firstAfter(now)]
	for _, v := range due {
		v.apply()
	}
	return len(due) > 0
}

// record changes the run from the present moment on, and forgets the old future.
func (s *Session) record(v intervention) {
	h := &s.history
	v.moment = s.state.now
	h.forget(h.firstAfter(v.moment), v.moment)
	h.interventions = append(h.interventions, v)
	v.apply()
}

// forget drops the interventions from an index on, and the checkpoints from a moment on.
func (h *history) forget(index int, moment int64) {
	stale, _ := h.findCheckpoint(moment)
	later, _ := h.findLaunch(moment)
	if h.launches = h.launches[:later]; later > 0 && moment-h.launches[later-1].start < launchMoments {
		h.launches[later-1].faithful = true
	}
	h.interventions, h.checkpoints = h.interventions[:index], slices.Delete(h.checkpoints, stale, len(h.checkpoints))
}

// undoAssignments drops the future from its first assignment on, so that going
// back past one takes it back.
func (s *Session) undoAssignments() {
	h := &s.history
	for i := h.firstAfter(s.state.now); i < len(h.interventions); i++ {
		if v := h.interventions[i]; v.assigned != nil {
			h.forget(i, v.moment)
			s.world.forgetAfter(v.assigned)
		}
	}
}

// steer makes some cores run ahead of the others, or with none ends that.
func (s *Session) steer(follows bool, cores ...*cpe.Core) {
	cores = slices.Clone(cores)
	s.record(intervention{apply: func() { s.state.steering = steering{cores: cores, follows: follows} }})
}

// Restart takes the program back to before its start, and forgets its run.
// Breakpoints and watchpoints stay.
func (s *Session) Restart() error {
	if h := &s.history; s.hosts == nil {
		s.restore(h.checkpoints[0])
		h.forget(0, 1)
		s.world.forgetAfter(s.state.states)
	} else if err := s.restartHosts(); err != nil {
		return err
	}
	s.findings, s.trail, s.last, s.focus = diag.List{}, nil, Stop{}, s.Job.Ranks[0].Group.Cores[cpe.MPE]
	s.findings.Merge(&s.built)
	for _, b := range s.breakpoints {
		b.Hits = 0
	}
	return nil
}
