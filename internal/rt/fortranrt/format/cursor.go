package format

// A Cursor walks a format, expanding its repeat counts.
type Cursor struct {
	format *Format
	frames []frame
}

type frame struct {
	items []Descriptor
	next  int
	done  int // repetitions of items[next]
}

// Start returns a cursor at the beginning of f.
func (f *Format) Start() *Cursor { return &Cursor{f, []frame{{items: f.items}}} }

// Next returns the next descriptor, or nil at the end of the format. The start
// of a group is a descriptor that does nothing, so that every call is short.
func (c *Cursor) Next() *Descriptor {
	for {
		top := &c.frames[len(c.frames)-1]
		if top.next < len(top.items) {
			d := &top.items[top.next]
			if top.done++; top.done == d.repeat {
				top.next, top.done = top.next+1, 0
			}
			if d.Kind == group {
				c.frames = append(c.frames, frame{items: d.items})
			}
			return d
		}
		if len(c.frames) == 1 {
			return nil
		}
		c.frames = c.frames[:len(c.frames)-1]
	}
}

// Revert goes back from the end to the last outermost group, for a further record.
func (c *Cursor) Revert() { c.frames[0].next = c.format.reversion }

// Modes are the settings that control descriptors change.
type Modes struct {
	Scale        int
	Plus         bool
	BlankZero    bool
	DecimalComma bool
	Rounding     byte // 'U'p, 'D'own, to 'Z'ero, 'C'ompatible; any other means to nearest
}

// Apply obeys d if it sets a mode.
func (m *Modes) Apply(d *Descriptor) {
	switch d.Kind {
	case "P":
		m.Scale = d.W
	case "S", "SS", "SP":
		m.Plus = d.Kind == "SP"
	case "BN", "BZ":
		m.BlankZero = d.Kind == "BZ"
	case "DC", "DP":
		m.DecimalComma = d.Kind == "DC"
	case "RC", "RD", "RN", "RP", "RU", "RZ":
		m.Rounding = d.Kind[1]
	}
}

// Point returns the decimal symbol.
func (m Modes) Point() byte {
	if m.DecimalComma {
		return ','
	}
	return '.'
}

// Separator returns what parts values in a list.
func (m Modes) Separator() byte {
	if m.DecimalComma {
		return ';'
	}
	return ','
}
