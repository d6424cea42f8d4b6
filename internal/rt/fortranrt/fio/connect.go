package fio

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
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
		keepsFile := s.File == u.name || s.File == "" && s.Options["status"] != "SCRATCH"
		if keepsFile || sys.isSameFile(s.File, u.name) {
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

// connect opens a file as a unit.
func (sys *System) connect(number int64, name string, given Options, recl int64) *unit {
	if standard := sys.console[name]; standard != nil {
		u := newUnit(number, name, standard.stream, given)
		u.options["action"] = standard.options["action"]
		u.recl = cmp.Or(recl, defaultRecl)
		sys.units[number] = u
		return u
	}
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
	access := os.O_RDWR // since BACKSPACE reads
	if info, err := sys.host.Stat(name); action == "WRITE" && err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		access = os.O_WRONLY // which waits for a reader, so that nothing is lost
	}
	file, err := sys.host.Open(name, access|flag)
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
