// Package replay records the calls that a native host makes of simulated code, and runs them again without it.
//
// A Recorder copies, before each call, the objects that the call can reach (capture.go). It saves
// them if the call turns out to be one of the first, or to have a finding.
//
// A replay puts every object back at the address that it had, so no pointer has to be told from
// a number. Recording.Attach gives the program a main that makes the calls, and pins the recorded
// static variables to their old addresses, wherever an edit would have moved them. A player then
// takes the host's place as the owner of the other objects, and compares the results.
package replay

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"swsim/cpe"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// Version is that of the format. A file is a line of fileTitle and the version, and then a Call in
// gob's encoding, compressed by gzip. Fields may be added, but their names and meanings must stay.
const (
	Version   = 1
	fileTitle = "swsim-call"
	suffix    = ".call"
)

// A Call is one call from the host, or all those from a spawn to its join.
type Call struct {
	Rank, Number int // it is the rank's Number-th, from 1
	Machine      Machine
	Steps        []Step
	Objects      []*Object
	Findings     []string // one line for each that it had
	HasReturned  bool
	// HostRanBeside says that the host has had turns while the CPEs worked, which a replay lacks.
	HostRanBeside bool
}

// A Machine is how the job was set up when a call began.
type Machine struct {
	Chip          string
	CPEs, Threads int // that the job had, and that the next spawn was to use
	IsInitialized bool
	StackInMain   bool
	Seed          uint64
}

// A Step is the call of one function.
type Step struct {
	Function, Display string
	IsRuntime         bool
	Args, Results     []Value
}

// A Value is an argument or a result, as Core.Bits gives it. A pointer has no identity.
type Value struct {
	Type     string // as ir.Scalar spells it
	Bits     uint64
	Function string // that it points to, if any
}

// An Object is a variable or a block, before the call and after it.
type Object struct {
	Address, Size   int64
	Name            string
	Global          string // the link name of a static variable
	Members         []Member
	IsLocal         bool // each CPE has one, and Before holds them all in turn
	IsPinned        bool // it is a static variable that a replay keeps at Address
	IsConstant      bool
	IsBlock         bool // of a heap
	HoldsUnset      bool
	Declared, Freed Place
	IsFreed         bool
	// IsOmitted says that there was no room for its bytes.
	IsOmitted bool
	// Before may end with the word after the object: see memory.WithWitness. After is nil if nothing has changed.
	Before, After []byte
	Fixups        []Fixup
}

// A Member is a variable in a static Object.
type Member struct {
	Name         string
	Offset, Size int64
}

// A Place is a position in a source file.
type Place struct {
	File      string
	Line, Col int
}

// A Fixup is a pointer in Before that differs from build to build. With no Function and no
// Local, it is a bare address that must get the identity of its object again.
type Fixup struct {
	Offset   int64
	Function string
	Local    string // the link name of a variable in local memory
	Addend   int64
}

func placeOf(pos source.Pos) Place { return Place{pos.Filename(), int(pos.Line), int(pos.Col)} }

func (p Place) pos() source.Pos {
	if p.File == "" {
		return source.Pos{}
	}
	return (&source.File{Name: p.File}).Pos(p.Line, p.Col)
}

// ID is how the user names a call: its number, after its rank and a colon unless that is 0.
func (c *Call) ID() string {
	if c.Rank == 0 {
		return fmt.Sprint(c.Number)
	}
	return fmt.Sprint(c.Rank, ":", c.Number)
}

func (c *Call) String() string { return fmt.Sprintf("call %s (%s)", c.ID(), c.Steps[0].Display) }

func (c *Call) fileName() string { return fmt.Sprintf("rank%d-%d%s", c.Rank, c.Number, suffix) }

// parseFileName undoes fileName.
func parseFileName(name string) (c *Call, ok bool) {
	c = new(Call)
	_, err := fmt.Sscanf(name, "rank%d-%d", &c.Rank, &c.Number)
	return c, err == nil && c.fileName() == name
}

func (c *Call) encode() ([]byte, error) {
	var data bytes.Buffer
	fmt.Fprintln(&data, fileTitle, Version)
	packer, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed) // the level is valid
	err := errors.Join(gob.NewEncoder(packer).Encode(c), packer.Close())
	return data.Bytes(), err
}

var errDamaged = errors.New("it is damaged")

// maxCallSize limits what one file may unpack to.
const maxCallSize = 2 * MaxSizeMB << 20

func readCall(path string) (*Call, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := bufio.NewReader(file)
	var version int
	if _, err := fmt.Fscanf(reader, fileTitle+" %d\n", &version); err != nil {
		return nil, errors.New("it is not a recorded call")
	}
	if version != Version {
		return nil, fmt.Errorf("it has version %d of the format, and this swsim reads only %d", version, Version)
	}
	unpacker, err := gzip.NewReader(reader)
	if err != nil {
		return nil, errDamaged
	}
	call := new(Call)
	data := io.LimitReader(unpacker, maxCallSize)
	if gob.NewDecoder(data).Decode(call) != nil || !call.isSound() {
		return nil, errDamaged
	}
	if _, err := io.Copy(io.Discard, data); err != nil { // the checksum comes last
		return nil, errDamaged
	}
	return call, nil
}

func (c *Call) isSound() bool {
	for _, step := range c.Steps {
		values := slices.Concat(step.Args, step.Results)
		if len(values) > cpe.MaxArgs || slices.ContainsFunc(values, func(v Value) bool { return v.scalar() == ir.Void }) {
			return false
		}
	}
	return len(c.Steps) > 0 && !slices.ContainsFunc(c.Objects, func(o *Object) bool { return !o.isSound() })
}

func (o *Object) isSound() bool {
	size := int64(len(o.Before))
	for _, fixup := range o.Fixups {
		if fixup.Offset < 0 || fixup.Offset > size-8 {
			return false
		}
	}
	if o.IsLocal {
		return o.IsOmitted || size == cpe.CPEs*o.Size
	}
	place := o.Address - memory.SharedSegment
	isPlaced := place >= memory.StackBottom && o.Size >= 0 && o.Size < memory.Size-8-place
	hasBytes := size >= o.Size && size <= o.Size+8 && (o.After == nil || int64(len(o.After)) == o.Size)
	return isPlaced && (hasBytes || size == 0 && o.After == nil && (o.IsOmitted || o.IsFreed))
}

func (v Value) scalar() ir.Scalar {
	for s := ir.I32; s <= ir.Ptr; s++ {
		if s.String() == v.Type {
			return s
		}
	}
	return ir.Void
}
