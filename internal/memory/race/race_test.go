package race

import (
	"math/rand/v2"
	"testing"
)

// An event is an access.
type event struct {
	Span
	write bool
}

func (e event) covers(at int64) bool {
	at -= e.Offset
	return at >= 0 && at/max(e.Stride, e.Size) < e.Count && at%max(e.Stride, e.Size) < e.Size
}

// TestFirstRaceAgreesWithOracle compares the detector with happens-before worked
// out from sets of events, on random accesses and messages.
func TestFirstRaceAgreesWithOracle(t *testing.T) {
	const actors, size = 4, 512
	races, clean := 0, 0
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		var d Detector
		d.Init(0)
		shadow := Shadow{Size: size}
		var events []event
		var past [actors]uint64 // the events that each actor comes after, as bits
	run:
		for len(events) < 64 {
			a, b := r.IntN(actors), r.IntN(actors)
			switch choice := r.IntN(20); {
			case choice == 0:
				d.NewPhase(1<<64 - 1)
				for i := range past {
					past[i] = 1<<len(events) - 1
				}
			case choice < 9:
				d.Threads[b].Acquire(d.Threads[a].Release())
				past[b] |= past[a]
			default:
				unit := int64(1) << r.IntN(5)
				e := event{Bytes(unit*r.Int64N(size/unit-11), unit*(1+r.Int64N(2))), r.IntN(4) == 0}
				if r.IntN(4) == 0 {
					e.Stride, e.Count = 3*unit, 3
				}
				want := false
				for i, other := range events {
					for at := e.Offset; at < e.Offset+9*unit; at++ {
						want = want || e.covers(at) && other.covers(at) && (e.write || other.write) && past[a]>>i&1 == 0
					}
				}
				got := false
				if e.Count > 1 || !d.Quick(&d.Threads[a], &shadow, e.Offset, e.Size, 1, e.write) {
					_, got = d.Access(&d.Threads[a], &shadow, e.Span, 1, e.write, false)
				}
				if got != want {
					t.Fatalf("seed %d, access %d: race is %v, want %v", seed, len(events), got, want)
				}
				if want {
					races++
					break run
				}
				clean++
				past[a], events = past[a]|1<<len(events), append(events, e)
			}
		}
	}
	if races < 1000 || clean < 10*races {
		t.Errorf("%d accesses race and %d do not, so one outcome is hardly tested", races, clean)
	}
}

func TestIterationsAreUnorderedOnOneCore(t *testing.T) {
	var d Detector
	d.Init(0)
	shadow, thread := Shadow{Size: 16}, &d.Threads[0]
	thread.SetIteration(0)
	d.Access(thread, &shadow, Bytes(0, 8), 7, true, false)
	if _, found := d.Access(thread, &shadow, Bytes(0, 8), 8, false, false); found {
		t.Error("an iteration races with itself")
	}
	thread.SetIteration(64)
	if conflict, found := d.Access(thread, &shadow, Bytes(7, 2), 9, false, false); !found || conflict.Site != 7 || conflict.Iteration != 0 || conflict.Offset != 7 {
		t.Errorf("got %+v, %v; want a conflict at byte 7 with site 7 in iteration 0", conflict, found)
	}
	thread.SetIteration(-1)
	if _, found := d.Access(thread, &shadow, Bytes(0, 16), 10, true, false); found {
		t.Error("the code after a loop races with its own core's iterations")
	}
}

func TestPollingOrdersOnlyWhatPrecededTheFlag(t *testing.T) {
	var d Detector
	d.Init(0)
	data, flag := Shadow{Size: 8}, Shadow{Size: 8}
	other, setter, poller := &d.Threads[0], &d.Threads[1], &d.Threads[2]
	d.Access(setter, &flag, Bytes(0, 8), 1, true, false)
	setter.Signal()
	d.Access(other, &data, Bytes(0, 8), 2, true, false)
	setter.Acquire(other.Release())
	write, _ := d.LastWrite(&flag, 0)
	d.Observe(poller, write.Actor, write.Time)
	if _, found := d.Access(poller, &data, Bytes(0, 8), 3, false, false); !found {
		t.Error("the flag passes on what its setter learnt afterwards")
	}
}
