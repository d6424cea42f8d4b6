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
	Aliases          map[string]string // other names that input may use for members
	Rec, Pos, Recl   int64
	HasRec, HasPos   bool
	HasRecl          bool
	Options          Options
	Parent           *Statement // whose item this READ or WRITE transfers, for a procedure of the user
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
	current     *record // of a formatted transfer
	child       *Child  // the item that a procedure of the user is transferring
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
	if s.Parent != nil && s.current != nil {
		s.Parent.current.takeBack(s.current)
		s.Parent.transferred += s.transferred
	}
	if u := s.unit; u != nil && (u.file == nil || u.isPipe) {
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
