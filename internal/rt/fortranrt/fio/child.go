package fio

import "cmp"

// internalUnit is the unit that a procedure of the user gets for an internal file.
const internalUnit = -2

// A Child is what a procedure for user-defined input or output is told about its item.
type Child struct {
	Unit   int64
	Type   string // "LISTDIRECTED", or "DT" and its string
	Values []int
}

// StartChild moves to an item that has a procedure of the user. It returns nil if the
// statement has failed, or if its format has no DT there, so that the components go one by one.
func (s *Statement) StartChild() *Child {
	s.attempt(func() {
		child := &Child{Unit: s.Unit, Type: "LISTDIRECTED"}
		if s.Internal != nil {
			child.Unit = internalUnit
		}
		switch t := s.transfer.(type) {
		case *formatted:
			d := t.nextData(true)
			if d.Kind != "DT" {
				t.pending = d
				return
			}
			child.Type = "DT" + d.Text
			child.Values = d.Values
		case *listOutput:
			t.putString(" ")
			t.afterBareString = false
		case *listInput:
			if !t.reachChild() {
				return
			}
		}
		s.items++
		s.child = child
	})
	return s.child
}

// reachChild moves to the text of an item, and reports false if the list has ended.
func (t *listInput) reachChild() bool {
	if !t.ended {
		t.skipSeparator()
		t.ended = t.peek() == '/'
	}
	t.afterValue = true
	return !t.ended
}

// Child returns the item that StartChild has reached, until EndChild.
func (s *Statement) Child() *Child { return s.child }

// EndChild takes the outcome of the procedure.
func (s *Statement) EndChild(status Status, message string) {
	s.child = nil
	if status != 0 && s.err == nil {
		s.err = &Error{Status: status, Message: cmp.Or(message, "The procedure for an item has failed")}
	}
}

// Adopts reports whether a READ or WRITE inside the procedure for an item of s is its child.
func (s *Statement) Adopts(inner *Statement, verb Verb) bool {
	if s.child == nil || inner.Internal != nil || verb != Read && verb != Write {
		return false
	}
	return inner.unitNumber(verb) == s.child.Unit
}

func (s *Statement) joinParent() {
	parent := s.Parent
	s.unit = parent.unit
	s.Unit = parent.Unit
	s.Internal = parent.Internal
	switch {
	case s.verb != parent.verb:
		fail(badAction, "A child statement must transfer in the direction of its parent")
	case (s.Editing == Unformatted) != (parent.Editing == Unformatted):
		fail(optionConflict, "A child statement must be formatted if and only if its parent is")
	case s.Editing == Namelist:
		fail(optionConflict, "A namelist in a child statement is not supported")
	}
}

// lend returns the record for a child statement to go on with.
func (r *record) lend(child *Statement) *record {
	lent := *r
	lent.Statement = child
	lent.childStart = r.column
	if lent.isSpent {
		lent.load()
	}
	return &lent
}

func (r *record) takeBack(lent *record) {
	owner, childStart := r.Statement, r.childStart
	*r = *lent
	r.Statement = owner
	r.childStart = min(childStart, lent.childStart)
}

// A borrowed transfer adds to the unformatted record of a parent, which ends it.
type borrowed struct{ transfer }

func (borrowed) end() {}
