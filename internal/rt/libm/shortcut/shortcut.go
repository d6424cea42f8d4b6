// Package shortcut writes the common functions of libm in WebAssembly, since a call
// of Go from generated code costs several times their work.
//
// A shortcut estimates its result to about 61 bits, and answers only if everything
// within its error bound rounds to the same double. It leaves the other arguments,
// under one in a hundred, and all unusual ones to libm. So no result depends on
// which of the two gave it.
package shortcut

import (
	"encoding/binary"
	"math"
	"sync"

	"swsim/internal/compile/wasm"
)

// A Call selects a shortcut.
type Call struct {
	Name     string
	exponent float64 // a key of fixedPowers, or 0
}

// Power returns the call of pow with a constant exponent.
func Power(y float64) Call {
	if fixedPowers[y] == nil {
		y = 0
	}
	return Call{"pow", y}
}

// A shortcut returns the result for x and, if the function has one, y.
type shortcut func(w writer, x, y float) float

func unary(s func(writer, float) float) shortcut {
	return func(w writer, x, _ float) float { return s(w, x) }
}

var (
	fixedPowers = map[float64]shortcut{0.5: unary(writer.powerOfHalf), -1: unary(writer.reciprocal), 3: smallPower(3), 4: smallPower(4)}

	shortcuts = map[string]shortcut{
		"exp": unary(writer.exp), "exp2": unary(writer.exp2), "exp10": unary(writer.exp10), "pow": writer.pow,
		"log": unary(writer.log), "log2": unary(writer.log2), "log10": unary(writer.log10),
		"sin": unary(writer.sin), "cos": unary(writer.cos), "tan": unary(writer.tan),
		"asin": unary(writer.asin), "acos": unary(writer.acos), "atan": unary(writer.atan), "atan2": writer.atan2,
		"erf": unary(writer.erf), "erfc": unary(writer.erfc),
		"hypot": writer.hypot, "fmod": writer.fmod, "fmin": writer.fmin, "fmax": writer.fmax, "round": unary(writer.round),
	}
)

// A Set writes the shortcuts of one module, and adds the tables that they use.
type Set struct {
	module *wasm.Module
	free   int64
	places map[*table]int64
}

// New starts the shortcuts of a module, with their tables from an address on.
func New(module *wasm.Module, tables int64) *Set {
	return &Set{module, tables, map[*table]int64{}}
}

// Write starts a function of two doubles, or of two pairs, with the shortcut for a call,
// if there is one. That returns the result, or else runs on into the code that follows.
func (s *Set) Write(code *wasm.Code, call Call, inPairs bool) {
	write := shortcuts[call.Name]
	if call.exponent != 0 {
		write = fixedPowers[call.exponent]
	}
	if write != nil {
		w := writer{s, coder{code, inPairs}, code.Block(wasm.None)}
		w.result(write(w, variable(0), variable(1)))
		code.End()
	}
}

// A table has rows of doubles, which are computed when a program first needs them.
type table struct {
	columns int
	bytes   func() []byte
}

func newTable(rows, columns int, row func(j int) []float64) *table {
	return &table{columns, sync.OnceValue(func() []byte {
		bytes := make([]byte, 0, 8*rows*columns)
		for j := range rows {
			for _, x := range row(j) {
				bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(x))
			}
		}
		return bytes
	})}
}

func (s *Set) place(t *table) int64 {
	if _, placed := s.places[t]; !placed {
		const cacheLine = 64
		s.places[t] = s.free
		s.module.Data(s.free, t.bytes())
		s.free += int64(len(t.bytes())+cacheLine-1) &^ (cacheLine - 1)
	}
	return s.places[t]
}
