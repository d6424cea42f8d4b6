package fio

import (
	"strings"
)

// position carries out REWIND, BACKSPACE, ENDFILE and FLUSH.
func (s *Statement) position() {
	if s.unit = s.system.units[s.Unit]; s.unit == nil && s.verb == Endfile {
		s.unit = s.implicitUnit(true)
		s.unit.formIsOpen = true
	}
	switch u := s.unit; {
	case s.verb == Flush && !s.HasUnit:
		s.system.flushAll()
	case u == nil && s.verb == Rewind:
	case u == nil:
		fail(badUnit, "Unit is not connected")
	case s.verb == Flush:
		u.flush()
	case u.isDirect() && s.verb == Endfile:
		fail(optionConflict, "Cannot perform ENDFILE on a file opened for DIRECT access")
	case u.isDirect():
		fail(optionConflict, "Cannot %s a file opened for DIRECT access", strings.ToUpper(string(s.verb)))
	case s.verb == Rewind:
		u.rewind()
	case s.verb == Backspace:
		u.backspace()
	case u.options["action"] == "READ":
		fail(badAction, "Cannot write to file opened for READ")
	default:
		u.finishRecord()
		u.truncate()
		u.pastEnd, u.moved = !u.isStream(), true
	}
}

func (u *unit) rewind() {
	u.finishRecord()
	u.seek(0)
	u.flush()
	u.pastEnd, u.moved = false, true
}

func (u *unit) backspace() {
	u.finishRecord()
	u.moved = true
	switch {
	case u.pastEnd:
		u.pastEnd = false
	case u.pos == 0:
	case u.isFormatted():
		u.backLine()
	case u.isStream():
		fail(optionConflict, "Cannot BACKSPACE an unformatted stream file")
	default:
		end := u.pos
		u.seek(max(0, end-markerSize))
		u.seek(max(0, end-2*markerSize-u.readMarker()))
	}
}
