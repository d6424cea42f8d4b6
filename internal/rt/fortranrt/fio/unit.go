package fio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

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

// Options are specifiers whose values are words, by keyword. Values are in capitals.
type Options map[string]string

// optionValues holds what each option may be. The first is the default.
var optionValues = map[string][]string{
	"access":       {"SEQUENTIAL", "DIRECT", "STREAM", "APPEND"},
	"action":       {"READWRITE", "READ", "WRITE"},
	"advance":      {"YES", "NO"},
	"asynchronous": {"NO", "YES"},
	"blank":        {"NULL", "ZERO"},
	"convert":      {"NATIVE", "LITTLE_ENDIAN", "BIG_ENDIAN", "SWAP"},
	"decimal":      {"POINT", "COMMA"},
	"delim":        {"", "NONE", "APOSTROPHE", "QUOTE"},
	"encoding":     {"DEFAULT", "UTF-8"},
	"form":         {"FORMATTED", "UNFORMATTED"},
	"pad":          {"YES", "NO"},
	"position":     {"ASIS", "REWIND", "APPEND"},
	"round":        {"PROCESSOR_DEFINED", "UP", "DOWN", "ZERO", "NEAREST", "COMPATIBLE"},
	"sign":         {"PROCESSOR_DEFINED", "PLUS", "SUPPRESS"},
	"status":       {"UNKNOWN", "OLD", "NEW", "REPLACE", "SCRATCH", "KEEP", "DELETE"},
}

// OptionNames returns the keywords of the Options.
func OptionNames() []string { return slices.Sorted(maps.Keys(optionValues)) }

func (o Options) validate(verb Verb) {
	for _, keyword := range slices.Sorted(maps.Keys(o)) {
		value := o[keyword]
		isClosing := value == "KEEP" || value == "DELETE"
		if !slices.Contains(optionValues[keyword], value) || keyword == "status" && isClosing != (verb == Close) {
			fail(badOption, "Bad %s parameter in %s statement", strings.ToUpper(keyword), strings.ToUpper(string(verb)))
		}
	}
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
	return &System{host: host, formats: map[string]*format.Format{}, units: map[int64]*unit{
		inputUnit:  newUnit(inputUnit, "stdin", &stream{source: stdin}, Options{"action": "READ"}),
		outputUnit: newUnit(outputUnit, "stdout", &stream{sink: stdout}, Options{"action": "WRITE"}),
		errorUnit:  newUnit(errorUnit, "stderr", &stream{sink: stderr}, Options{"action": "WRITE"}),
	}}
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

// connect opens a file as a unit.
func (sys *System) connect(number int64, name string, given Options, recl int64) *unit {
	var file File
	var err error
	action := given["action"]
	if given["status"] == "SCRATCH" {
		name = ""
		file, err = sys.host.Scratch()
	} else {
		name = cmp.Or(name, fmt.Sprintf("fort.%d", number))
		file, action, err = sys.openFile(name, given["status"], action)
	}
	if err != nil {
		failToOpen(name, err)
	}
	u := newUnit(number, name, newStream(file), given)
	u.options["action"], u.recl = cmp.Or(action, "READWRITE"), cmp.Or(recl, defaultRecl)
	if u.options["position"] == "APPEND" {
		u.seek(u.size)
	}
	sys.units[number] = u
	return u
}

// openFile opens a file for an action, or if none is given, for as much as is allowed.
func (sys *System) openFile(name, status, action string) (File, string, error) {
	flag := map[string]int{"OLD": 0, "NEW": os.O_EXCL | os.O_CREATE, "REPLACE": os.O_TRUNC | os.O_CREATE, "UNKNOWN": os.O_CREATE}[cmp.Or(status, "UNKNOWN")]
	if action == "READ" {
		file, err := sys.host.Open(name, os.O_RDONLY)
		return file, action, err
	}
	file, err := sys.host.Open(name, os.O_RDWR|flag)
	if err != nil && action == "" && flag&(os.O_EXCL|os.O_TRUNC) == 0 {
		if file, readErr := sys.host.Open(name, os.O_RDONLY); readErr == nil || status == "OLD" {
			return file, "READ", readErr
		}
	}
	return file, action, err
}

func failToOpen(name string, err error) {
	status, reason := systemError, cmp.Or(errors.Unwrap(err), err).Error()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		status, reason = noSuchFile, "No such file or directory"
	case errors.Is(err, fs.ErrExist):
		status, reason = fileExists, "File exists"
	case errors.Is(err, fs.ErrPermission):
		status = notPermitted
	}
	panic(&Error{status, fmt.Sprintf("Cannot open file '%s': %s", name, reason), err})
}

func (sys *System) disconnect(u *unit, remove bool) {
	delete(sys.units, u.number)
	if u.file == nil {
		u.leaveRecord()
		u.flush()
		return
	}
	defer func() { check(u.file.Close()) }()
	u.finishRecord()
	u.flush()
	if remove && u.name != "" {
		check(sys.host.Remove(u.name))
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
