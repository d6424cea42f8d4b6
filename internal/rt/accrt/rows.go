package accrt

import (
	"slices"

	"swsim/internal/memory"
)

// A row is where one pointer of an area leads.
type row struct {
	pointer memory.Pointer
	object  *memory.Object
}

// maxRows limits the pointers of one area that are followed.
const maxRows = 1 << 20

// rowsOf returns the rows of an area.
func (s *inspector) rowsOf(i int) []row {
	if i < 0 || i >= len(s.areas) {
		return nil
	}
	a := &s.areas[i]
	if a.located {
		return a.rows
	}
	a.located = true
	if a.Stored {
		s.followSlots(a)
	} else if s.hasArguments(a.From, 3) {
		s.addRow(a, s.core.Ptr(firstArgument+a.From))
	} else {
		s.lose(a)
	}
	return a.rows
}

func (s *inspector) addRow(a *area, p memory.Pointer) {
	if p.IsNull() {
		return
	}
	// A pointer made from an integer may lead to any object. Its guess is trusted until one has been wrong.
	isKnown := p.ID() != 0 || p.Guess() != 0 && !s.core.Process.HasWrongGuess
	if o := s.core.ObjectOf(p); o == nil || !isKnown || p.IsLocal() {
		s.lose(a)
	} else {
		a.rows = append(a.rows, row{p, o})
	}
}

// followSlots finds the rows of an area whose pointers are stored in another.
func (s *inspector) followSlots(a *area) {
	const pointerSize = 8
	holders := s.rowsOf(a.From)
	var offsets []int64
	var listed []*footprint
	for i := range a.Footprints {
		slot := s.footprint(a.Footprints[i].Slot)
		switch {
		case slot == nil || slot.anywhere:
			s.lose(a)
		case slot.isEmpty() || slices.ContainsFunc(listed, slot.hasSameStarts):
		case !slot.starts(func(offset int64) bool { offsets = append(offsets, offset); return len(offsets) <= 8*maxRows }):
			s.lose(a)
			return
		default:
			listed = append(listed, slot)
		}
	}
	slices.Sort(offsets)
	offsets = slices.Compact(offsets)
	if len(offsets)*len(holders) > maxRows || a.From >= 0 && a.From < len(s.areas) && s.areas[a.From].lost {
		s.lose(a)
		return
	}
	for _, holder := range holders {
		for _, offset := range offsets {
			if bytes := s.hold(holder, span{offset, offset + pointerSize - 1}); bytes != nil {
				s.addRow(a, memory.Pointer(getInt(bytes)))
			}
		}
	}
}
