package fio

import (
	"strings"

	"swsim/internal/rt/fortranrt/format"
)

func (s *Statement) startTransfer() {
	if s.Parent != nil {
		s.joinParent()
	} else if s.Internal == nil {
		s.selectUnit()
		s.checkConnection()
		s.seekRecord()
	} else if s.Editing == Unformatted {
		fail(optionConflict, "Internal file cannot be accessed by UNFORMATTED data transfer")
	}
	if s.Editing == Unformatted {
		s.transfer = s.startUnformatted()
		return
	}
	s.modes = format.Modes{Plus: s.option("sign") == "PLUS", BlankZero: s.option("blank") == "ZERO", DecimalComma: s.option("decimal") == "COMMA"}
	if s.Parent != nil && s.Options == nil {
		s.modes = s.Parent.modes
	}
	if round := s.option("round"); round != "" {
		s.modes.Rounding = round[0]
	}
	switch {
	case s.Editing == Formatted:
		s.transfer = s.startFormatted()
	case s.Editing == Namelist && s.verb == Read:
		s.readNamelist()
	case s.Editing == Namelist:
		s.writeNamelist()
	case s.verb == Read:
		s.transfer = s.startListInput()
	default:
		s.transfer = &listOutput{record: s.firstRecord()}
	}
}

// unitNumber returns the unit of a READ or WRITE, which may be written as *.
func (s *Statement) unitNumber(verb Verb) int64 {
	switch {
	case s.HasUnit:
		return s.Unit
	case verb == Read:
		return inputUnit
	}
	return outputUnit
}

func (s *Statement) selectUnit() {
	s.Unit = s.unitNumber(s.verb)
	if s.unit = s.system.units[s.Unit]; s.unit == nil {
		s.unit = s.implicitUnit(s.Editing != Unformatted)
	}
	if s.unit.formIsOpen && s.Editing == Unformatted {
		s.unit.options["form"] = "UNFORMATTED"
	}
	s.unit.formIsOpen, s.unit.moved = false, true
}

func (s *Statement) implicitUnit(formatted bool) *unit {
	if s.Unit < 0 {
		fail(badUnit, "Unit number is negative and unit was not already opened with OPEN(NEWUNIT=...)")
	}
	options := Options{}
	if !formatted {
		options["form"] = "UNFORMATTED"
	}
	return s.system.connect(s.Unit, "", options, 0)
}

func (s *Statement) checkConnection() {
	switch u := s.unit; {
	case s.verb == Read && u.options["action"] == "WRITE":
		fail(badAction, "Cannot read from file opened for WRITE")
	case s.verb == Write && u.options["action"] == "READ":
		fail(badAction, "Cannot write to file opened for READ")
	case s.Editing == Namelist && !u.isFormatted():
		fail(optionConflict, "Namelist formatting for unit connected with FORM='UNFORMATTED'")
	case s.Editing != Unformatted && !u.isFormatted():
		fail(optionConflict, "Format present for UNFORMATTED data transfer")
	case s.Editing == Unformatted && u.isFormatted():
		fail(optionConflict, "Missing format for FORMATTED data transfer")
	case u.isDirect() && !s.HasRec:
		fail(missingOption, "Direct access data transfer requires record number")
	case !u.isDirect() && s.HasRec:
		fail(optionConflict, "Record number not allowed for %s access data transfer", strings.ToLower(u.options["access"]))
	case !u.isStream() && s.HasPos:
		fail(badOption, "POS=specifier not allowed, Try OPEN with ACCESS='stream'")
	case u.pastEnd:
		fail(optionConflict, "Sequential READ or WRITE not allowed after EOF marker, possibly use REWIND or BACKSPACE")
	}
}

func (s *Statement) seekRecord() {
	switch u := s.unit; {
	case s.HasRec && (s.Rec <= 0 || s.Rec > 1<<62/u.recl):
		fail(badOption, "Record number must be positive")
	case s.HasRec:
		u.nextRecord = s.Rec
	case s.HasPos && s.Pos <= 0:
		fail(badOption, "POS=specifier must be positive")
	case s.HasPos:
		u.leaveRecord()
		u.seek(s.Pos - 1)
	}
}
