package libc

import (
	"encoding/binary"
	"fmt"
	"strings"

	"swsim/cpe"
	"swsim/internal/memory"
)

var getoptFunctions = functions{
	"getopt":      func(c *cpe.Core) { c.ReturnInt(nextOption(c, 0)) },
	"getopt_long": func(c *cpe.Core) { c.ReturnInt(nextOption(c, c.Ptr(3))) },
}

// An optionScanner is the state of getopt between calls.
type optionScanner struct {
	optarg, optind, opterr, optopt memory.Pointer // the program's variables; null if it declares none

	index    int64 // optind as the last call left it
	operands int64 // how many of the arguments just before index are not options
	letter   int   // the place in a group such as -abc, or 0
}

// start finds the variables that unistd.h defines, and gives them their first values.
func (o *optionScanner) start(m *cpe.Group) {
	if !m.Job.Image.Runtime["getopt"] && !m.Job.Image.Runtime["getopt_long"] {
		return
	}
	variables := map[string]*memory.Pointer{"optarg": &o.optarg, "optind": &o.optind, "opterr": &o.opterr, "optopt": &o.optopt}
	for _, s := range m.Job.Image.Statics {
		if v := variables[s.Global.Name]; v != nil && s.Global.Size >= 4 {
			if *v = s.ForMPE; (v == &o.optind || v == &o.opterr) && len(s.Global.Init) == 0 {
				binary.LittleEndian.PutUint32(m.Cores[cpe.MPE].Raw(*v, 4), 1)
			}
		}
	}
}

// An optionCall is one call of getopt or getopt_long.
type optionCall struct {
	*optionScanner
	c       *cpe.Core
	count   int64
	letters string
	silent  bool // the letters start with a colon
}

func nextOption(c *cpe.Core, longOptions memory.Pointer) int64 {
	spec := stringArg(c, 2)
	call := optionCall{optionScanner: &stateOf(c).options, c: c, count: c.Int(0), letters: strings.TrimLeft(spec, "+-")}
	call.silent = strings.HasPrefix(call.letters, ":")
	if !call.optind.IsNull() {
		if index := c.LoadInt(call.optind, 4); index != call.index {
			call.index, call.operands, call.letter = index, 0, 0
		}
	}
	call.index = max(call.index, 1)
	storePtr(c, call.optarg, 0)
	result := call.next(longOptions, strings.HasPrefix(spec, "+"))
	storeWords(c, call.optind, 4, call.index)
	return result
}

func (o optionCall) slot(i int64) memory.Pointer     { return o.c.Ptr(1).Add(8 * i) }
func (o optionCall) argument(i int64) memory.Pointer { return loadPtr(o.c, o.slot(i)) }
func (o optionCall) word(i int64) string             { return string(text(o.c, o.argument(i), noLimit)) }

// advance passes the current argument, and moves it before the operands that were skipped.
func (o optionCall) advance() {
	current, first := o.argument(o.index), o.index-o.operands
	if o.operands > 0 {
		o.c.Move(o.slot(first+1), o.slot(first), 8*o.operands)
		storePtr(o.c, o.slot(first), current)
	}
	o.index, o.letter = o.index+1, 0
}

func (o optionCall) next(longOptions memory.Pointer, stopAtOperand bool) int64 {
	for o.index < o.count {
		switch word := o.word(o.index); {
		case word == "--":
			o.advance()
			return o.end()
		case strings.HasPrefix(word, "--") && !longOptions.IsNull():
			return o.long(word, longOptions)
		case len(word) > 1 && word[0] == '-':
			return o.short(word)
		case stopAtOperand:
			return o.end()
		}
		o.index++
		o.operands++
	}
	return o.end()
}

// end leaves optind at the first operand.
func (o optionCall) end() int64 {
	o.index, o.operands = o.index-o.operands, 0
	return -1
}

func (o optionCall) complain(option, result int64, format string, args ...any) int64 {
	storeWords(o.c, o.optopt, 4, option)
	if o.silent {
		return result
	}
	if o.opterr.IsNull() || o.c.LoadInt(o.opterr, 4) != 0 {
		streamAt(o.c, stderrHandle).write(o.c, fmt.Appendf(nil, "%s: %s\n", o.word(0), fmt.Sprintf(format, args...)))
	}
	return '?'
}

// takeValue passes the current argument and sets optarg: to its rest from offset
// on if attached, or else to the next argument if one is required. It returns
// false if that is missing.
func (o optionCall) takeValue(offset int, attached, required bool) bool {
	if attached {
		storePtr(o.c, o.optarg, o.argument(o.index).Add(int64(offset)))
	}
	if o.advance(); attached || !required {
		return true
	}
	return o.index < o.count && o.takeValue(0, true, false)
}

func (o optionCall) short(word string) int64 {
	at := min(o.letter+1, len(word)-1)
	letter, more := word[at], at+1 < len(word)
	_, marks, known := strings.Cut(o.letters, word[at:at+1])
	known = known && letter != ':'
	switch {
	case known && strings.HasPrefix(marks, ":"):
		if !o.takeValue(at+1, more, !strings.HasPrefix(marks, "::")) {
			return o.complain(int64(letter), ':', "option requires an argument -- '%c'", letter)
		}
	case more:
		o.letter = at
	default:
		o.advance()
	}
	if !known {
		return o.complain(int64(letter), '?', "invalid option -- '%c'", letter)
	}
	return int64(letter)
}

// The layout of struct option, and the values of has_arg.
const (
	optionHasArg, optionFlag, optionValue, optionSize = 8, 16, 24, 32
	noArgument, requiredArgument                      = 0, 1
)

// matchLong returns the entries of the table that name selects: one, unless it is ambiguous or unknown.
func (o optionCall) matchLong(name string, table memory.Pointer) (matches []int64) {
	for i := int64(0); ; i++ {
		p := loadPtr(o.c, table.Add(i*optionSize))
		if p.IsNull() {
			return matches
		}
		if full := string(text(o.c, p, noLimit)); full == name {
			return []int64{i}
		} else if strings.HasPrefix(full, name) {
			matches = append(matches, i)
		}
	}
}

func (o optionCall) long(word string, table memory.Pointer) int64 {
	c := o.c
	name, _, attached := strings.Cut(word, "=")
	matches := o.matchLong(name[2:], table)
	if len(matches) != 1 {
		if o.advance(); len(matches) > 1 {
			return o.complain(0, '?', "option '%s' is ambiguous", word)
		}
		return o.complain(0, '?', "unrecognized option '%s'", word)
	}
	entry := table.Add(matches[0] * optionSize)
	hasArg, flag, value := c.LoadInt(entry.Add(optionHasArg), 4), loadPtr(c, entry.Add(optionFlag)), c.LoadInt(entry.Add(optionValue), 4)
	if !o.takeValue(len(name)+1, attached, hasArg == requiredArgument) {
		return o.complain(value, ':', "option '%s' requires an argument", name)
	}
	if attached && hasArg == noArgument {
		return o.complain(value, '?', "option '%s' doesn't allow an argument", name)
	}
	storeWords(c, c.Ptr(4), 4, matches[0])
	if flag.IsNull() {
		return value
	}
	c.StoreInt(flag, 4, value)
	return 0
}
