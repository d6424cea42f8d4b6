//go:build linux && amd64

package cgen

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"swsim/internal/compile/codegen"
	"swsim/internal/compile/wasm"
	"swsim/internal/host/foreign"
)

var (
	loads  = map[wasm.Type]wasm.Op{wasm.I32: wasm.I32Load, wasm.I64: wasm.I64Load, wasm.F32: wasm.F32Load, wasm.F64: wasm.F64Load, wasm.V128: wasm.V128Load}
	stores = map[wasm.Type]wasm.Op{wasm.I32: wasm.I32Store, wasm.I64: wasm.I64Store, wasm.F32: wasm.F32Store, wasm.F64: wasm.F64Store, wasm.V128: wasm.V128Store}
)

// The memory of the test has three operands, and then the result of each instruction.
const slotSize, firstResult = 16, 3

// apply writes one operator on the operands in memory.
func apply(c *wasm.Code, op wasm.Op, operands []wasm.Type, slot int) {
	c.I32(0)
	for i, t := range operands {
		c.I32(0)
		c.Memory(loads[t], int64(i*slotSize))
		if i == 1 && (op >= wasm.I32DivS && op <= wasm.I32RemU) { // neither 0 nor -1, which would trap
			c.I32(6)
			c.Op(wasm.I32Shl)
			c.I32(3)
			c.Op(wasm.I32Or)
		} else if i == 1 && (op >= wasm.I64DivS && op <= wasm.I64RemU) {
			c.I64(6)
			c.Op(wasm.I64Shl)
			c.I64(3)
			c.Op(wasm.I64Or)
		}
	}
	if operators()[op].hasLane {
		c.Lane(op, 1)
	} else {
		c.Op(op)
	}
	c.Memory(stores[operators()[op].result], int64(slot*slotSize))
}

func moduleOf(c *wasm.Code) (*wasm.Module, wasm.Part) {
	m := &wasm.Module{MemoryPages: 1}
	f := m.Declare(m.Signature(c.Locals(), nil))
	m.Define(f, c)
	return m, m.Whole(map[string]uint32{"f": f}, nil)
}

// operandsOf finds the types of an operator's operands by asking wazero.
func operandsOf(t *testing.T, runtime wazero.Runtime, op wasm.Op) []wasm.Type {
	count := operators()[op].operands
	for _, last := range slices.Sorted(maps.Keys(loads)) {
		for _, first := range []wasm.Type{last, wasm.V128} {
			types := append([]wasm.Type{first}, slices.Repeat([]wasm.Type{last}, count-1)...)
			c := wasm.NewCode(wasm.I32, wasm.I32)
			apply(c, op, types, firstResult)
			m, part := moduleOf(c)
			if _, err := runtime.CompileModule(t.Context(), m.Encode(part)); err == nil {
				return types
			}
		}
	}
	t.Fatalf("the instruction %#x takes no operands that were tried", op)
	return nil
}

// oddWord returns bits that are often at an edge, as integers or as floats.
func oddWord(r *rand.Rand) uint64 {
	doubles := []float64{0, 1, 2.5, 0.5, 1 << 31, 1<<31 - 0.5, 1 << 63, 1e300, 5e-324, math.Inf(1), r.NormFloat64()}
	x := math.Copysign(doubles[r.IntN(len(doubles))], r.NormFloat64())
	pair := func(half uint32) uint64 { return uint64(half)<<32 | uint64(half) }
	words := []uint64{math.Float64bits(x), pair(math.Float32bits(float32(x))), r.Uint64(), r.Uint64N(70), -r.Uint64N(3),
		0x7ff0<<48 | r.Uint64()&^(0x7ff0<<48), pair(0x7f80<<16 | r.Uint32())}
	return words[r.IntN(len(words))]
}

// Each operator gives the bits that wazero does, NaNs and all.
func TestOperatorsAgreeWithWazero(t *testing.T) {
	runtime := wazero.NewRuntime(t.Context())
	defer runtime.Close(t.Context())
	ops := slices.Sorted(maps.Keys(operators()))
	c := wasm.NewCode(wasm.I32, wasm.I32)
	for i, op := range ops {
		apply(c, op, operandsOf(t, runtime, op), firstResult+i)
	}
	// These move parts of the results, in both directions and at many sizes.
	end := int64(firstResult+len(ops)) * slotSize
	for i, size := range []int64{0, 3, 21, 600} {
		area := end + int64(i)*4096
		for _, move := range [][2]int64{{area, 0}, {area + 5, area}, {area + 2, area + 9}} {
			c.I32(move[0])
			c.I32(move[1])
			c.I32(size)
			c.Copy()
		}
		c.I32(area + 1024)
		c.I32(0x17a)
		c.I32(size)
		c.Fill()
	}
	m, part := moduleOf(c)
	instance, err := runtime.Instantiate(t.Context(), m.Encode(part))
	if err != nil {
		t.Fatal(err)
	}
	want, _ := instance.Memory().Read(0, 1<<16)
	source, err := Translate(&codegen.Unit{Functions: part.Functions})
	if err != nil {
		t.Fatal(err)
	}
	for _, compiler := range []string{"gcc", "clang"} {
		t.Run(compiler, func(t *testing.T) {
			run := compiled(t, compiler, source)
			r := rand.New(rand.NewPCG(1, 1))
			for range 5000 {
				for at := 0; at < firstResult*slotSize; at += 8 {
					binary.LittleEndian.PutUint64(want[at:], oddWord(r))
				}
				got := slices.Clone(want)
				run(got)
				if _, err := instance.ExportedFunction("f").Call(t.Context(), 0, 0); err != nil {
					t.Fatal(err)
				}
				for i, op := range ops {
					if at := (firstResult + i) * slotSize; !bytes.Equal(got[at:at+slotSize], want[at:at+slotSize]) {
						t.Fatalf("%#x of %x gives %x, and in wazero %x", op, want[:firstResult*slotSize], got[at:at+slotSize], want[at:at+slotSize])
					}
				}
				if !bytes.Equal(got, want) {
					t.Fatal("a copy or a fill differs")
				}
			}
		})
	}
}

// An instruction that is added to package wasm needs a translation, or its functions stay slow.
func TestEveryInstructionIsTranslated(t *testing.T) {
	source, err := os.ReadFile("../wasm/op.go")
	if err != nil {
		t.Fatal(err)
	}
	_, plain, _ := strings.Cut(string(source), "Select ")
	for _, match := range regexp.MustCompile(`(\w+) +Op = (\w+)`).FindAllStringSubmatch(plain, -1) {
		code, _ := strconv.ParseUint(match[2], 0, 16)
		_, isOperator := operators()[wasm.Op(code)]
		if _, isAccess := accesses[wasm.Op(code)]; !isOperator && !isAccess {
			t.Errorf("%s has no translation", match[1])
		}
	}
}

// compiled also shows that the prelude draws no warning.
func compiled(t *testing.T, compiler string, source []byte) func(memory []byte) {
	if _, err := exec.LookPath(compiler); err != nil || !foreign.IsSupported() {
		t.Skip("needs the compiler, and a processor with AVX2")
	}
	path := filepath.Join(t.TempDir(), "unit.o")
	command := exec.Command(compiler, slices.Concat(Flags, []string{"-Wall", "-Werror", "-o", path})...)
	command.Stdin = bytes.NewReader(source)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	object, err := foreign.Load(contents)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(object.Close)
	stack, err := foreign.NewStack(nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Close)
	return func(memory []byte) {
		stack.Call(object.Function(Body), memory, 0, 0, func(r *foreign.Request) uint64 {
			t.Fatalf("it makes the request %d", r.Kind)
			return 0
		})
	}
}
