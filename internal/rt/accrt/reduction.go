package accrt

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

type reduction struct {
	abi.Reduction
	partials [cpe.CPEs][]byte
	replaced [cpe.CPEs][]byte // by Identity
	total    [][]byte         // the partials that were last taken
}

func reductionOf(c *cpe.Core) *reduction {
	r := recordOf(c, stateOf(c.Group).reductions)
	if r.Size <= 0 || r.Size > 8 && r.Kind != ir.Complex || r.Size > 16 || c.Int(2)%r.Size != 0 {
		refuse(c, "%d bytes cannot be reduced as elements of %d", c.Int(2), r.Size)
	}
	return r
}

func identity(c *cpe.Core) {
	r := reductionOf(c)
	data := c.Write(c.Ptr(1), c.Int(2))
	r.replaced[c.ID] = append(r.replaced[c.ID][:0], data...)
	for element := range slices.Chunk(data, int(r.Size)) {
		r.setIdentity(element)
	}
}

func contribute(c *cpe.Core) {
	if r := reductionOf(c); stateOf(c.Group).running.order != abi.Rounds || c.ID == 0 {
		r.partials[c.ID] = append(r.partials[c.ID][:0], c.Read(c.Ptr(1), c.Int(2))...)
	}
}

func contributeAll(c *cpe.Core) {
	r := reductionOf(c)
	data := c.Read(c.Ptr(1), c.Int(2))
	size := len(data) / cpe.CPEs
	for id := range r.partials {
		r.partials[id] = append(r.partials[id][:0], data[id*size:][:size]...)
	}
}

// take moves the partial results to total, in CPE order.
func (r *reduction) take() {
	r.total = r.total[:0]
	for id := range r.partials {
		if partial := r.partials[id]; len(partial) > 0 {
			r.total, r.partials[id] = append(r.total, partial), partial[:0]
		}
	}
}

func combine(c *cpe.Core) {
	r := reductionOf(c)
	c.Read(c.Ptr(1), c.Int(2))
	r.take()
	data := c.Write(c.Ptr(1), c.Int(2))
	if c.Room(c.Ptr(1)) >= c.Int(2) {
		r.checkStart(c, data)
	}
	r.fold(data)
}

// checkStart reports the elements of the host's variable that are unset, and that some CPE has a term for.
// They then start from the identity, so that one cause does not lead to further findings.
func (r *reduction) checkStart(c *cpe.Core, data []byte) {
	var identity [16]byte
	for at := int64(0); at < int64(len(data)) && r.Size >= 4; at += r.Size {
		element := data[at:][:r.Size]
		if !memory.IsUnsetWord(binary.LittleEndian.Uint32(element)) {
			continue
		}
		origin := c.IntOrigin(getInt(element[:4]))
		origin = cmp.Or(origin, c.IntegerOrigin(c.Ptr(1).Add(at), r.Size))
		r.setIdentity(identity[:r.Size])
		hasTerm := slices.ContainsFunc(r.total, func(partial []byte) bool {
			return !bytes.HasPrefix(partial[min(at, int64(len(partial))):], identity[:r.Size])
		})
		if origin != 0 && hasTerm {
			c.UseUnset(origin, "the result of this reduction")
			copy(element, identity[:])
		}
	}
}

func allReduce(c *cpe.Core) {
	r := reductionOf(c)
	if c.Stage == 0 {
		contribute(c)
	}
	if stateOf(c.Group).running.await(c, func() {
		r.take()
		clear(r.partials[:])
	}) {
		data := c.Write(c.Ptr(1), c.Int(2))
		copy(data, r.replaced[c.ID])
		r.fold(data)
	}
}

func (r *reduction) fold(into []byte) {
	size := int(r.Size)
	for _, partial := range r.total {
		for at := 0; at+size <= min(len(into), len(partial)); at += size {
			r.apply(into[at:at+size], partial[at:at+size])
		}
	}
}

func (r *reduction) setIdentity(element []byte) {
	clear(element)
	isFloat, unused := r.Kind == ir.Real || r.Kind == ir.Complex, 64-8*len(element)
	if r.Kind == ir.Complex {
		element = element[:len(element)/2]
	}
	switch op := r.Operator; {
	case op == "*" || op == "&&" || op == ".eqv.":
		if isFloat {
			putFloat(element, 1)
		} else {
			putInt(element, 1)
		}
	case op == "max" && isFloat:
		putFloat(element, math.Inf(-1))
	case op == "min" && isFloat:
		putFloat(element, math.Inf(1))
	case op == "max" && r.Kind == ir.Int:
		putInt(element, math.MinInt64>>unused)
	case op == "min" && r.Kind == ir.Int:
		putInt(element, math.MaxInt64>>unused)
	case op == "min" && r.Kind == ir.Logical:
		putInt(element, 1)
	case op == "min" || op == "&":
		copy(element, bytes.Repeat([]byte{0xff}, len(element)))
	}
}

// apply sets x to x op y.
func (r *reduction) apply(x, y []byte) {
	switch r.Kind {
	case ir.Complex:
		half := len(x) / 2
		a, b := complex(getFloat(x[:half]), getFloat(x[half:])), complex(getFloat(y[:half]), getFloat(y[half:]))
		switch {
		case r.Operator == "+":
			a += b
		case b != 1: // an idle CPE must not turn an infinity into a NaN
			a *= b
		}
		putFloat(x[:half], real(a))
		putFloat(x[half:], imag(a))
	case ir.Real:
		putFloat(x, arithmetic(r.Operator, getFloat(x), getFloat(y)))
	case ir.Int:
		unused := 64 - 8*len(x)
		putInt(x, integer(r.Operator, getInt(x)<<unused>>unused, getInt(y)<<unused>>unused))
	case ir.Logical:
		putInt(x, truth[int64](integer(r.Operator, getInt(x), getInt(y)) != 0))
	default:
		putInt(x, int64(integer(r.Operator, uint64(getInt(x)), uint64(getInt(y)))))
	}
}

type number interface{ int64 | uint64 | float64 }

func truth[T number](holds bool) T {
	if holds {
		return 1
	}
	return 0
}

func arithmetic[T number](operator string, a, b T) T {
	switch operator {
	case "*":
		return a * b
	case "max":
		return max(a, b)
	case "min":
		return min(a, b)
	case "&&":
		return truth[T](a != 0 && b != 0)
	case "||":
		return truth[T](a != 0 || b != 0)
	case ".eqv.":
		return truth[T]((a != 0) == (b != 0))
	case ".neqv.":
		return truth[T]((a != 0) != (b != 0))
	}
	return a + b
}

func integer[T int64 | uint64](operator string, a, b T) T {
	switch operator {
	case "&":
		return a & b
	case "|":
		return a | b
	case "^":
		return a ^ b
	}
	return arithmetic(operator, a, b)
}

func getInt(b []byte) int64 {
	if len(b) == 8 {
		return int64(binary.LittleEndian.Uint64(b))
	}
	var word [8]byte
	copy(word[:], b)
	return int64(binary.LittleEndian.Uint64(word[:]))
}

func putInt(b []byte, n int64) {
	if len(b) == 8 {
		binary.LittleEndian.PutUint64(b, uint64(n))
		return
	}
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], uint64(n))
	copy(b, word[:])
}

func getFloat(b []byte) float64 {
	if len(b) == 4 {
		return float64(math.Float32frombits(uint32(getInt(b))))
	}
	return math.Float64frombits(uint64(getInt(b)))
}

func putFloat(b []byte, x float64) {
	if len(b) == 4 {
		putInt(b, int64(math.Float32bits(float32(x))))
	} else {
		putInt(b, int64(math.Float64bits(x)))
	}
}
