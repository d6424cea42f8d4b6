package fio

import (
	"cmp"
	"fmt"
	"strings"

	"swsim/internal/rt/fortranrt/format"
)

// A Verb is a kind of statement.
type Verb string

const (
	Read      Verb = "read"
	Write     Verb = "write"
	Open      Verb = "open"
	Close     Verb = "close"
	Inquire   Verb = "inquire"
	IOLength  Verb = "iolength"
	Rewind    Verb = "rewind"
	Backspace Verb = "backspace"
	Endfile   Verb = "endfile"
	Flush     Verb = "flush"
)

// Verbs lists every Verb.
var Verbs = []Verb{Read, Write, Open, Close, Inquire, IOLength, Rewind, Backspace, Endfile, Flush}

// Editing says how a transfer converts its items.
type Editing uint8

const (
	Unformatted Editing = iota
	Formatted
	ListDirected
	Namelist
)

// Specifiers are what a statement says besides its items.
type Specifiers struct {
	Unit             int64
	HasUnit, NewUnit bool
	Internal         *InternalFile
	File             string
	Editing          Editing
	Format           string
	Group            string
	Members          []*Member
	Rec, Pos, Recl   int64
	HasRec, HasPos   bool
	HasRecl          bool
	Options          Options
}

// An InternalFile is a character variable that is used as a unit.
type InternalFile struct {
	Length, Records int64
	// Record returns the memory of a record, counted from 0.
	Record func(n int64) []byte
	next   int64
}

// A Statement is one statement in progress.
type Statement struct {
	Specifiers
	system      *System
	verb        Verb
	unit        *unit // nil for an internal file
	modes       format.Modes
	transfer    transfer
	items       int
	transferred int64 // for size= and iolength=
	err         *Error
}

// A transfer is the part of a READ or WRITE that depends on its Editing.
type transfer interface {
	item(Item)
	end()
}

// Begin returns a statement that is ready for its specifiers.
func (sys *System) Begin() *Statement { return &Statement{system: sys} }

// SetUnit sets unit=.
func (s *Statement) SetUnit(number int64) { s.Unit, s.HasUnit = number, true }

// SetOption sets one of the OptionNames.
func (s *Statement) SetOption(keyword, value string) {
	if s.Options == nil {
		s.Options = Options{}
	}
	s.Options[keyword] = strings.ToUpper(strings.TrimRight(value, " "))
}

// Verb returns what the statement was started with.
func (s *Statement) Verb() Verb { return s.verb }

// Status returns iostat as it stands.
func (s *Statement) Status() Status {
	if s.err == nil {
		return 0
	}
	return s.err.Status
}

// Subject names the unit and its file, for messages.
func (s *Statement) Subject() string {
	switch {
	case s.Internal != nil:
		return "a character variable"
	case s.unit != nil && s.unit.name != "":
		return fmt.Sprintf("unit %d (%s)", s.Unit, s.unit.name)
	case s.NewUnit:
		return "a new unit"
	}
	return fmt.Sprintf("unit %d", s.Unit)
}

// attempt runs a step unless an earlier one has failed, and keeps its failure.
func (s *Statement) attempt(step func()) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			s.err = r
		default:
			panic(r)
		}
	}()
	if s.err == nil {
		step()
	}
}

// Start carries out the statement, as far as it can without its items.
func (s *Statement) Start(verb Verb) {
	s.verb = verb
	s.attempt(func() {
		if s.Options != nil {
			s.Options.validate(verb)
		}
		switch verb {
		case Read, Write:
			s.startTransfer()
		case Open:
			s.open()
		case Close:
			s.close()
		case Inquire:
			s.inquire()
		case Rewind, Backspace, Endfile, Flush:
			s.position()
		}
	})
}

// Transfer reads or writes count adjacent elements, which fill data.
func (s *Statement) Transfer(t Type, data []byte, count int) {
	s.attempt(func() {
		if block, ok := s.transfer.(*unformatted); ok && !block.swaps {
			block.item(Item{t, data})
			return
		}
		for i := 0; i < count && s.transfer != nil; i++ {
			size := len(data) / count
			s.items++
			s.transfer.item(Item{t, data[i*size : (i+1)*size]})
		}
	})
}

// Measure counts an item of inquire(iolength=).
func (s *Statement) Measure(size int64) { s.transferred += size }

// End finishes the statement, and returns why it failed, or nil.
func (s *Statement) End() *Error {
	if s.transfer != nil {
		s.attempt(s.transfer.end)
	}
	if u := s.unit; u != nil && u.file == nil {
		failure := s.err
		s.err = nil
		s.attempt(u.flush)
		s.err = cmp.Or(failure, s.err)
	}
	return s.err
}

// option returns the statement's value of an option, or else the unit's.
func (s *Statement) option(keyword string) string {
	if value := s.Options[keyword]; value != "" || s.unit == nil {
		return value
	}
	return s.unit.options[keyword]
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

func (s *Statement) startTransfer() {
	if s.Internal == nil {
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

func (s *Statement) selectUnit() {
	if !s.HasUnit {
		if s.Unit = outputUnit; s.verb == Read {
			s.Unit = inputUnit
		}
	}
	if s.unit = s.system.units[s.Unit]; s.unit == nil {
		s.unit = s.implicitUnit(s.Editing != Unformatted)
	}
	if s.unit.formIsOpen && s.Editing == Unformatted {
		s.unit.options["form"] = "UNFORMATTED"
	}
	s.unit.formIsOpen, s.unit.moved = false, true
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

// failAtEnd reports the end of the file, and leaves a sequential one past it.
func (u *unit) failAtEnd() {
	u.pastEnd = !u.isStream() && u.file != nil
	failAtEnd()
}

// readDirect returns the next record of a direct-access file.
func (u *unit) readDirect() []byte {
	start := (u.nextRecord - 1) * u.recl
	if start >= u.size {
		fail(badOption, "Non-existing record number")
	}
	u.seek(start)
	u.nextRecord++
	data := make([]byte, min(u.recl, u.size-start))
	return data[:u.read(data)]
}

// writeDirect writes the next record of a direct-access file, filled to its length.
func (u *unit) writeDirect(data []byte, fill byte) {
	checkRecordSize(u.recl)
	for int64(len(data)) < u.recl {
		data = append(data, fill)
	}
	u.seek((u.nextRecord - 1) * u.recl)
	u.nextRecord++
	u.write(data)
}
