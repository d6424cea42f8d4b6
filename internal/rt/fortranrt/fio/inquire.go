package fio

import (
	"cmp"
	"os"
	"strings"
)

// The keywords that INQUIRE answers with a number or a logical, and with a string.
var (
	NumberInquiries = strings.Fields("exist opened named number recl nextrec pos size pending")
	StringInquiries = strings.Fields("name access sequential direct stream form formatted unformatted blank position " +
		"action read write readwrite delim pad decimal round sign encoding asynchronous convert")
)

func (s *Statement) inquire() {
	if s.HasUnit {
		s.unit = s.system.units[s.Unit]
		return
	}
	for _, u := range s.system.units {
		isFile := u.file != nil && s.system.isSameFile(u.name, s.File)
		if isFile && (s.unit == nil || u.number < s.unit.number) {
			s.unit = u
		}
	}
}

// isSameFile reports whether two names, which are "" for no file, lead to one file.
func (sys *System) isSameFile(a, b string) bool {
	if a == "" || b == "" || a == b {
		return a != "" && a == b
	}
	first, err := sys.host.Stat(a)
	if err != nil {
		return false
	}
	second, err := sys.host.Stat(b)
	return err == nil && (first == second || os.SameFile(first, second)) // a file in memory is its own description
}

// Number answers one of the NumberInquiries.
func (s *Statement) Number(keyword string) int64 {
	u := s.unit
	switch {
	case keyword == "size" && s.verb != Inquire:
		return s.transferred
	case u == nil:
		return s.unconnectedNumber(keyword)
	}
	switch keyword {
	case "exist", "opened":
		return 1
	case "named":
		return Truth(u.name != "")
	case "number":
		return u.number
	case "recl":
		if u.isStream() {
			return -2
		}
		return u.recl
	case "nextrec":
		return u.nextRecord * Truth(u.isDirect())
	case "pos":
		if r := u.unfinished; r != nil && !r.writing {
			return r.start + int64(r.column) + 1
		}
		return u.pos + 1
	case "size":
		return u.size
	}
	return 0
}

func (s *Statement) unconnectedNumber(keyword string) int64 {
	switch keyword {
	case "exist", "size":
		if s.HasUnit {
			break
		}
		info, err := s.system.host.Stat(s.File)
		if keyword == "exist" {
			return Truth(err == nil)
		} else if err == nil {
			return info.Size()
		}
	case "named":
		return Truth(!s.HasUnit)
	case "opened", "nextrec", "pending":
		return 0
	}
	if keyword == "exist" {
		return Truth(s.Unit >= 0)
	}
	return -1
}

func yesOrNo(b bool) string {
	if b {
		return "YES"
	}
	return "NO"
}

// String answers one of the StringInquiries. It returns false if the variable stays as it is.
func (s *Statement) String(keyword string) (string, bool) {
	u, word := s.unit, strings.ToUpper(keyword)
	switch {
	case keyword == "name" && u != nil:
		return u.name, u.name != ""
	case keyword == "name":
		return s.File, !s.HasUnit
	case u == nil && (optionValues[keyword] == nil || keyword == "encoding"):
		return "UNKNOWN", true
	case u == nil:
		return "UNDEFINED", true
	}
	switch keyword {
	case "sequential", "direct", "stream":
		return yesOrNo(u.options["access"] == word), true
	case "formatted", "unformatted":
		return yesOrNo(u.options["form"] == word), true
	case "read", "write", "readwrite":
		return yesOrNo(strings.Contains(u.options["action"], word)), true
	case "position":
		return u.positionName(), true
	case "blank", "delim", "pad", "decimal", "round", "sign":
		if !u.isFormatted() {
			return "UNDEFINED", true
		}
	}
	return cmp.Or(u.options[keyword], "NONE"), true
}

func (u *unit) positionName() string {
	switch {
	case u.isDirect():
		return "UNDEFINED"
	case !u.moved:
		return u.options["position"]
	case u.pos == 0:
		return "REWIND"
	case u.pos == u.size:
		return "APPEND"
	}
	return "UNSPECIFIED"
}
