package fio

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"slices"

	"swsim/internal/rt/fortranrt/format"
)

// A Host provides files. Its errors are those of package os.
type Host interface {
	Open(name string, flag int) (File, error)
	Scratch() (File, error)
	Remove(name string) error
	Stat(name string) (fs.FileInfo, error)
}

// The preconnected units.
const (
	errorUnit  = 0
	inputUnit  = 5
	outputUnit = 6
)

const (
	firstNewUnit = -10
	defaultRecl  = 1<<31 - 1
)

// A System is the units of one program.
type System struct {
	host    Host
	units   map[int64]*unit
	formats map[string]*format.Format
	console map[string]*unit // the preconnected units, by the paths that lead to their streams
}

// A unit is a connection to a file.
type unit struct {
	formIsOpen bool // ENDFILE connected it, and the first transfer decides its form

	*stream
	number  int64
	name    string  // "" for a scratch file
	options Options // every one that has a default
	recl    int64

	nextRecord int64 // of direct access
	pastEnd    bool  // after the end-of-file record
	moved      bool  // since position= placed it
	unfinished *record
}

func newUnit(number int64, name string, s *stream, given Options) *unit {
	u := &unit{stream: s, number: number, name: name, options: Options{}, recl: defaultRecl, nextRecord: 1}
	for keyword, values := range optionValues {
		u.options[keyword] = cmp.Or(given[keyword], values[0])
	}
	if u.options["access"] == "APPEND" {
		u.options["access"], u.options["position"] = "SEQUENTIAL", "APPEND"
	}
	if given["form"] == "" && u.options["access"] != "SEQUENTIAL" {
		u.options["form"] = "UNFORMATTED"
	}
	return u
}

func (u *unit) isDirect() bool    { return u.options["access"] == "DIRECT" }
func (u *unit) isStream() bool    { return u.options["access"] == "STREAM" }
func (u *unit) isFormatted() bool { return u.options["form"] == "FORMATTED" }

// NewSystem returns a system with the three standard streams connected.
func NewSystem(host Host, stdin io.Reader, stdout, stderr io.Writer) *System {
	sys := &System{host: host, formats: map[string]*format.Format{}, units: map[int64]*unit{
		inputUnit:  newUnit(inputUnit, "stdin", &stream{source: stdin}, Options{"action": "READ"}),
		outputUnit: newUnit(outputUnit, "stdout", &stream{sink: stdout}, Options{"action": "WRITE"}),
		errorUnit:  newUnit(errorUnit, "stderr", &stream{sink: stderr}, Options{"action": "WRITE"}),
	}}
	sys.console = map[string]*unit{"/dev/stdin": sys.units[inputUnit], "/dev/stdout": sys.units[outputUnit], "/dev/stderr": sys.units[errorUnit]}
	return sys
}

// Close closes every unit, and returns the first failure.
func (sys *System) Close() (first *Error) {
	for _, number := range slices.Sorted(maps.Keys(sys.units)) {
		s := sys.Begin()
		s.SetUnit(number)
		s.Start(Close)
		first = cmp.Or(first, s.End())
	}
	return first
}

func (sys *System) flushAll() {
	for _, number := range slices.Sorted(maps.Keys(sys.units)) {
		sys.units[number].flush()
	}
}

// finishRecord leaves a record that a non-advancing statement stopped in.
func (u *unit) finishRecord() {
	if r := u.unfinished; r != nil && r.writing && !u.isStream() {
		r.text = append(r.text, '\n')
	}
	u.leaveRecord()
}

// leaveRecord writes what a non-advancing statement has held back.
func (u *unit) leaveRecord() {
	r := u.unfinished
	if u.unfinished = nil; r != nil && r.writing && r.margin < len(r.text) {
		r.writeOut(len(r.text))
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
