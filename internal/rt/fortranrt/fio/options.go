package fio

import (
	"maps"
	"slices"
	"strings"
)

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
