package race

// Knows reports whether a tick of an actor's, as Now gave it, is ordered before
// what t does next.
func (d *Detector) Knows(t *Thread, actor int, time uint64) bool {
	return time <= d.floor || time <= t.clock[actor]
}
