// Package fio carries out Fortran's input and output statements as gfortran
// does, with the same bytes, iostat values and messages.
//
// A System holds the units of one program. A Statement is given its Specifiers,
// is started with a verb, transfers items, and ends. Items are plain bytes, and
// files come from a Host, so the package knows nothing of the machine.
//
// A formatted statement works on one record at a time, in memory. An error
// unwinds to the exported method that was called, and later calls do nothing.
package fio

import (
	"encoding/binary"
	"fmt"
	"math"

	"swsim/internal/rt/fortranrt/format"
	"swsim/internal/rt/fortranrt/quad"
)

// MaxRecord is the longest record, in bytes, that can be read or written.
const MaxRecord = 1 << 30

// A Type is the intrinsic type of an item.
type Type uint8

const (
	Integer Type = iota + 1
	Logical
	Real
	Complex
	Character
)

func (t Type) String() string {
	return [...]string{"", "INTEGER", "LOGICAL", "REAL", "COMPLEX", "CHARACTER"}[t]
}

// An Item is the memory of one scalar.
type Item struct {
	Type Type
	Data []byte
}

func (it Item) bits() uint64 {
	var word [8]byte
	copy(word[:], it.Data)
	return binary.LittleEndian.Uint64(word[:])
}

// Int returns the value of an integer.
func (it Item) Int() int64 {
	unused := 64 - 8*min(len(it.Data), 8)
	return int64(it.bits()) << unused >> unused
}

// Float returns the value of a real.
func (it Item) Float() float64 {
	if len(it.Data) == 4 {
		return float64(math.Float32frombits(uint32(it.bits())))
	}
	return math.Float64frombits(it.bits())
}

// real returns a real of any size, for editing.
func (it Item) real() format.Real {
	if len(it.Data) == quad.Size {
		return format.Quad(quad.Load(it.Data))
	}
	return format.Float(it.Float(), len(it.Data))
}

// readReal stores the real in a field, and reports whether there is one.
func (it Item) readReal(modes format.Modes, field []byte, places int) bool {
	if len(it.Data) == quad.Size {
		x, ok := modes.ReadQuad(field, places)
		if ok {
			copy(it.Data, x.Bytes())
		}
		return ok
	}
	x, ok := modes.ReadReal(field, places, len(it.Data))
	if ok {
		it.SetReal(x)
	}
	return ok
}

// parts returns the two halves of a complex item.
func (it Item) parts() (re, im Item) {
	half := len(it.Data) / 2
	return Item{Real, it.Data[:half]}, Item{Real, it.Data[half:]}
}

// SetInteger stores an integer or a logical.
func (it Item) SetInteger(n int64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], uint64(n))
	copy(it.Data, word[:])
}

// SetReal stores a real.
func (it Item) SetReal(x float64) {
	if len(it.Data) == 4 {
		it.SetInteger(int64(math.Float32bits(float32(x))))
	} else {
		it.SetInteger(int64(math.Float64bits(x)))
	}
}

// Assign copies a string as Fortran does: cut, or padded with blanks.
func Assign[T string | []byte](dst []byte, src T) {
	for i := copy(dst, src); i < len(dst); i++ {
		dst[i] = ' '
	}
}

// Truth returns the value of a logical.
func Truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// A Status is a value of iostat. Those below 5000 are the system's error numbers.
type Status int32

const (
	EndOfRecord    Status = -2
	EndOfFile      Status = -1
	noSuchFile     Status = 2
	notPermitted   Status = 13
	fileExists     Status = 17
	systemError    Status = 5000
	optionConflict Status = 5001
	badOption      Status = 5002
	missingOption  Status = 5003
	badUnit        Status = 5005
	badFormat      Status = 5006
	badAction      Status = 5007
	badValue       Status = 5010
	overflow       Status = 5011
	directTooLong  Status = 5015
	shortRecord    Status = 5016
	corruptFile    Status = 5017
)

// An Error is why a statement failed.
type Error struct {
	Status  Status
	Message string
	Cause   error // from the Host, or nil
}

func fail(status Status, format string, args ...any) {
	panic(&Error{Status: status, Message: fmt.Sprintf(format, args...)})
}

func failAtEnd() { fail(EndOfFile, "End of file") }

func check(err error) {
	if err != nil {
		panic(&Error{systemError, err.Error(), err})
	}
}
