package fortranrt

import (
	"errors"
	"fmt"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/host/vfs"
	"swsim/internal/memory"
	"swsim/internal/rt/fortranrt/fio"
)

// statementCycles is the virtual time that an I/O statement takes.
const statementCycles = 2000

// The bits of _f_spec_catch.
const (
	catchesError = 1 << iota
	catchesEndOfFile
	catchesEndOfRecord
)

// ioState is the units of one rank, and the statements that its cores are in.
type ioState struct {
	system *fio.System
	active [cpe.MaxCores][]*statement
}

var ioSlot = cpe.NewSlot[ioState]()

type statement struct {
	*fio.Statement
	catches       int64
	message       memory.Pointer // of iomsg=
	messageLength int64
}

// current returns the innermost statement that c is in.
func current(c *cpe.Core) *statement {
	active := ioSlot.Of(&c.Process.Slots).active[c.Number]
	if len(active) == 0 {
		fatal(c, c.Site.Callee+" is called outside an I/O statement")
	}
	return active[len(active)-1]
}

func statementFunctions() functions {
	all := functions{"_f_io_begin": begin, "_f_io_end": end}
	for _, verb := range fio.Verbs {
		all["_f_io_"+string(verb)] = func(c *cpe.Core) { start(c, verb) }
	}
	for _, keyword := range fio.NumberInquiries {
		all["_f_inquire_"+keyword] = func(c *cpe.Core) { c.ReturnInt(current(c).Number(keyword)) }
	}
	for _, keyword := range fio.StringInquiries {
		all["_f_inquire_"+keyword] = func(c *cpe.Core) {
			if answer, ok := current(c).String(keyword); ok {
				fio.Assign(buffer(c, 0), answer)
			}
		}
	}
	return all
}

func begin(c *cpe.Core) {
	state := ioSlot.Of(&c.Process.Slots)
	if state.system == nil {
		state.system = fio.NewSystem(host{c.Process.Files}, c.Job.Config.Stdin, c.Job.Config.Stdout, c.Job.Config.Stderr)
	}
	state.active[c.Number] = append(state.active[c.Number], &statement{Statement: state.system.Begin()})
	c.Spend(statementCycles)
}

func start(c *cpe.Core, verb fio.Verb) {
	s := current(c)
	for _, outer := range ioSlot.Of(&c.Process.Slots).active[c.Number] {
		if outer.Adopts(s.Statement, verb) {
			s.Parent = outer.Statement
		}
	}
	s.Start(verb)
}

func end(c *cpe.Core) {
	s, active := current(c), &ioSlot.Of(&c.Process.Slots).active[c.Number]
	*active = (*active)[:len(*active)-1]
	if err := s.End(); err != nil {
		s.handle(c, err)
	}
	c.ReturnInt(int64(s.Status()))
}

func (s *statement) handle(c *cpe.Core, err *fio.Error) {
	needs, specifier := int64(catchesError), "err="
	switch {
	case err.Status == fio.EndOfFile && s.Verb() == fio.Read:
		needs, specifier = catchesEndOfFile, "end="
	case err.Status == fio.EndOfRecord && s.Verb() == fio.Read:
		needs, specifier = catchesEndOfRecord, "eor="
	}
	f := diag.Finding{Code: diag.Runtime,
		Message: fmt.Sprintf("%s fails on %s: %s", strings.ToUpper(string(s.Verb())), s.Subject(), asClause(err.Message)),
		Fix:     fmt.Sprintf("remove the cause, or handle the failure with iostat= or %s", specifier)}
	// The real machine would have allowed what the sandbox forbids, so the program must not mistake it for its own failure.
	if errors.Is(err.Cause, vfs.ErrForbidden) {
		f.Fix = ""
		c.Trap(f, cpe.Fault{})
	} else if s.catches&needs == 0 {
		c.Trap(f, cpe.Fault{})
	}
	fio.Assign(c.Write(s.message, s.messageLength), err.Message)
}

// asClause makes one of gfortran's messages part of a sentence.
func asClause(message string) string {
	if first, _, _ := strings.Cut(message, " "); first != strings.ToUpper(first) {
		return strings.ToLower(message[:1]) + message[1:]
	}
	return message
}

func closeUnits(m *cpe.Group) {
	if system := ioSlot.Of(&m.Process.Slots).system; system != nil {
		if err := system.Close(); err != nil {
			m.Job.Findings.Errorf(diag.Runtime, m.Cores[cpe.MPE].Pos(), "a file could not be completed at the end of the program: %s", asClause(err.Message))
		}
	}
}

// host gives package fio the machine's files.
type host struct{ vfs.Files }

func (h host) Open(name string, flag int) (fio.File, error) { return h.Files.Open(name, flag) }
func (h host) Scratch() (fio.File, error)                   { return h.Files.Scratch() }
