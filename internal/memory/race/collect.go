package race

// minReaderLimit is the number of reader sets that are never worth collecting.
const minReaderLimit = 1 << 16

// collectReaders drops the reader sets that no cell refers to. A kernel that stays alive
// is one phase, and would otherwise pile them up for as long as it runs.
func (d *Detector) collectReaders() {
	old := d.readers
	d.mostReaders = max(d.mostReaders, len(old))
	d.readers = nil
	moved := make([]cell, len(old))
	var keep func(c cell) cell
	keep = func(c cell) cell {
		if c&isSet == 0 || c < d.firstLive() {
			return c
		}
		i := c.time() - d.floor - 1
		if moved[i] == 0 {
			moved[i] = d.prepend(old[i].head, keep(old[i].rest))
		}
		return moved[i]
	}
	cells := 0
	for _, s := range d.eager {
		for i, c := range s.reads {
			s.reads[i] = keep(c)
		}
		cells += len(s.reads)
	}
	d.readerLimit = 2*len(d.readers) + cells/8
}
