package libm

import (
	"maps"
	"slices"
)

// numbered holds every function in the order of their names, for generated code.
var numbered []numberedFunction

type numberedFunction struct {
	name   string
	unary  func(float64) float64
	binary func(float64, float64) float64
}

func numberFunctions() {
	names := slices.AppendSeq(slices.Collect(maps.Keys(Unary)), maps.Keys(Binary))
	slices.Sort(names)
	for _, name := range names {
		numbered = append(numbered, numberedFunction{name, Unary[name], Binary[name]})
	}
}

// Number returns the number by which Apply knows a function, or -1.
func Number(name string) int {
	return slices.IndexFunc(numbered, func(f numberedFunction) bool { return f.name == name })
}

// Apply calls a function by its number. A function of one argument ignores y.
func Apply(number uint32, x, y float64) float64 {
	f := &numbered[number]
	if f.unary != nil {
		return f.unary(x)
	}
	return f.binary(x, y)
}
