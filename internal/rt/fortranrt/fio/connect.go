package fio

import (
	"cmp"
	"strings"
)

func (s *Statement) open() {
	sys := s.system
	if s.NewUnit {
		for s.Unit = firstNewUnit; sys.units[s.Unit] != nil; {
			s.Unit--
		}
	} else if s.Unit < 0 && sys.units[s.Unit] == nil {
		fail(badOption, "Bad unit number in OPEN statement")
	}
	switch {
	case s.HasRecl && s.Recl <= 0:
		fail(badOption, "RECL parameter is non-positive in OPEN statement")
	case s.Options["status"] == "SCRATCH" && s.File != "":
		fail(badOption, "FILE parameter must not be present in OPEN statement")
	}
	if u := sys.units[s.Unit]; u != nil {
		if s.File == u.name || s.File == "" && s.Options["status"] != "SCRATCH" {
			s.reopen(u)
			return
		}
		sys.disconnect(u, false)
	}
	if s.Options["access"] == "DIRECT" && !s.HasRecl {
		fail(missingOption, "Missing RECL parameter in OPEN statement")
	}
	s.unit = sys.connect(s.Unit, s.File, s.Options, s.Recl)
}

// reopen changes the modes of a connection.
func (s *Statement) reopen(u *unit) {
	if status := s.Options["status"]; status == "NEW" || status == "REPLACE" {
		fail(badOption, "Cannot change STATUS parameter in OPEN statement")
	}
	for _, fixed := range [][2]string{{"access", "ACCESS"}, {"form", "FORM"}, {"action", "ACTION"}} {
		if given := s.Options[fixed[0]]; given != "" && given != "APPEND" && given != u.options[fixed[0]] {
			fail(badOption, "Cannot change %s parameter in OPEN statement", fixed[1])
		}
	}
	for _, mode := range []string{"blank", "decimal", "delim", "pad", "round", "sign"} {
		u.options[mode] = cmp.Or(s.Options[mode], u.options[mode])
	}
	if s.unit = u; u.file == nil {
		return
	}
	if s.Options["position"] == "REWIND" {
		u.rewind()
	} else if s.Options["position"] == "APPEND" || s.Options["access"] == "APPEND" {
		u.finishRecord()
		u.seek(u.size)
		u.options["position"], u.moved = "APPEND", false
	}
}

func (s *Statement) close() {
	if u := s.system.units[s.Unit]; u != nil {
		s.system.disconnect(u, s.Options["status"] == "DELETE")
	}
}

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
