package race

// Atomic is Access for an atomic access that orders nothing. It conflicts only with accesses whose sites are not
// atomic, and takes care not to displace those: after x = 0 and an atomic update in one iteration, the next
// iteration's update must still meet the plain store.
func (d *Detector) Atomic(t *Thread, s *Shadow, span Span, site uint32, write bool, isAtomic []bool) (Conflict, bool) {
	d.enter(t, s)
	d.makeEager(s)
	var conflict Conflict
	found := false
	for r := range s.runs(span) {
		if s.writes == nil {
			s.writes = s.newCells()
		}
		if s.reads == nil {
			s.reads = s.newCells()
		}
		for i := r.lo; i < r.hi; i += r.step {
			if other := d.firstPlain(t, s.writes[i], isAtomic); other != 0 && !found {
				conflict, found = d.describe(other, i*s.grain, true), true
			}
			if other := d.firstPlain(t, s.reads[i], isAtomic); write && other != 0 && !found {
				conflict, found = d.describe(other, i*s.grain, false), true
			}
			cells := s.reads
			if write {
				cells, s.written = s.writes, true
			}
			if old := cells[i]; old < d.firstLive() || old&isSet == 0 && old.time() != t.Now() && !d.unordered(t, old) {
				cells[i] = t.cell(site)
			}
		}
	}
	return conflict, found
}

// firstPlain returns the first access in a cell that is not atomic, and not ordered before t.
func (d *Detector) firstPlain(t *Thread, c cell, isAtomic []bool) cell {
	for c >= d.firstLive() {
		var one cell
		one, c = d.split(c)
		if !isAtomic[one.site()] && d.unordered(t, one) {
			return one
		}
	}
	return 0
}
