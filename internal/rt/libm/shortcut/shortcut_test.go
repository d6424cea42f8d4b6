package shortcut

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tetratelabs/wazero"

	"swsim/internal/compile/wasm"
	"swsim/internal/memory"
	"swsim/internal/rt/libm"
)

const tableSpace = memory.ObjectTable - memory.MathTables

// gaveUp is what a compiled shortcut returns in place of calling Go.
const gaveUp = 0x7ff8_0000_dead_0000

// compiled returns the shortcut of a call as native code. That for pairs gets the
// arguments of the call before in one lane, and of this one in the other, by turns.
func compiled(t *testing.T, call Call, inPairs bool) func(x, y float64) uint64 {
	module, value := &wasm.Module{MemoryPages: tableSpace >> 16}, coder{inPairs: inPairs}.typeOf(wasm.F64)
	code := wasm.NewCode(value, value)
	New(module, 0).Write(code, call, inPairs)
	coder{code, inPairs}.constant(wasm.F64, gaveUp)
	index := module.Declare(module.Signature([]wasm.Type{value, value}, []wasm.Type{value}))
	module.Define(index, code)
	ctx := context.Background()
	runtime := wazero.NewRuntime(ctx)
	t.Cleanup(func() { _ = runtime.Close(ctx) })
	instance, err := runtime.Instantiate(ctx, module.Encode(module.Whole(map[string]uint32{"f": index}, nil)))
	if err != nil {
		t.Fatal(err)
	}
	f, lanes := instance.ExportedFunction("f"), map[bool]int{false: 1, true: 2}[inPairs]
	args, stack, lane := make([]uint64, 2*lanes), make([]uint64, 2*lanes), 0
	return func(x, y float64) uint64 {
		lane = (lane + 1) % lanes
		args[lane], args[lanes+lane] = math.Float64bits(x), math.Float64bits(y)
		copy(stack, args)
		if err := f.CallWithStack(ctx, stack); err != nil {
			t.Fatalf("at %x, %x: %v", x, y, err)
		}
		return stack[lane]
	}
}

// A span is a range of arguments.
type span struct{ low, high float64 }

func (s span) draw(random *rand.Rand) float64 { return s.low + (s.high-s.low)*random.Float64() }

// usual has, for each shortcut, ranges in which it should seldom give up.
var usual = map[Call][][2]span{
	{Name: "exp"}:   {{{-1, 1}}, {{-707, 707}}, {{-1e4, -747}}},
	{Name: "exp2"}:  {{{-1, 1}}, {{-1020, 1020}}},
	{Name: "exp10"}: {{{-1, 1}}, {{-300, 300}}},
	{Name: "log"}:   {{{0, 3}}, {{0.99, 1.01}}, {{1 - 1e-9, 1 + 1e-9}}, {{0, 1e300}}},
	{Name: "log2"}:  {{{0, 3}}, {{0.98, 1.02}}, {{0, 1e-300}}},
	{Name: "log10"}: {{{0, 3}}, {{0.99, 1.01}}, {{0, 1e300}}, {{0, 1e-300}}},
	{Name: "pow"}:   {{{0, 40}, {-9, 9}}, {{0.99, 1.01}, {-100, 100}}, {{-9, 9}, {5, 5}}, {{-9, 9}, {-6, -6}}, {{0, 0}, {1, 9}}},
	Power(0.5):      {{{0, 9}}},
	Power(-1):       {{{-9, 9}}},
	Power(3):        {{{-9, 9}}},
	Power(4):        {{{-9, 9}}},
	{Name: "sin"}:   {{{-7, 7}}, {{-0.05, 0.05}}, {{3.1, 3.2}}, {{-1.6e7, 1.6e7}}},
	{Name: "cos"}:   {{{-7, 7}}, {{1.5, 1.6}}, {{-1.6e7, 1.6e7}}},
	{Name: "tan"}:   {{{-7, 7}}, {{-0.05, 0.05}}, {{1.5, 1.6}}, {{-1.6e7, 1.6e7}}},
	{Name: "asin"}:  {{{-1, 1}}, {{-0.02, 0.02}}, {{0.999, 1}}},
	{Name: "acos"}:  {{{-1, 1}}, {{0.999, 1}}},
	{Name: "atan"}:  {{{-3, 3}}, {{-0.02, 0.02}}, {{0, 1e9}}},
	{Name: "atan2"}: {{{-9, 9}, {-9, 9}}, {{0, 0}, {-9, 9}}},
	{Name: "erf"}:   {{{-7, 7}}, {{-1, 1}}, {{-0.03, 0.03}}},
	{Name: "erfc"}:  {{{-9, 1}}, {{0, 5}}},
	{Name: "hypot"}: {{{-9, 9}, {-9, 9}}},
	{Name: "fmod"}:  {{{-9, 9}, {-9, 9}}, {{0, 6e7}, {1, 2}}},
	{Name: "fmin"}:  {{{-9, 9}, {-9, 9}}},
	{Name: "fmax"}:  {{{-9, 9}, {-9, 9}}},
	{Name: "round"}: {{{-9, 9}}, {{0, 1e16}}},
}

// edges are arguments at which functions or their shortcuts change their ways.
func edges() (list []float64) {
	for _, x := range []float64{0, 5e-324, 0x1p-1022, 0x1p-900, 0x1p-200, 0x1p-150, 0x1p-28, 0.1, 0.3, 0.5, 1, math.Pi / 2, 2, 2.5, 3,
		math.Pi, 6, 8, 10, 308, 708, 709.78, 745, 746, 1000, 1023, 1075, 0x1p24, 0x1p26, 0x1p52, 0x1p53, 0x1p64, 0x1p150, 0x1p200,
		math.MaxFloat64, math.Inf(1), math.Float64frombits(0x7ff8_1234_5678_0000), math.Float64frombits(0x7ff0_1234_5678_0000)} {
		for _, x := range []float64{x, math.Nextafter(x, 0), math.Nextafter(x, math.Inf(1))} {
			list = append(list, x, -x)
		}
	}
	return list
}

func TestShortcutsAgreeWithGo(t *testing.T) {
	t.Run("single", func(t *testing.T) { testShortcuts(t, false, 0.02) })
	t.Run("pairs", func(t *testing.T) { testShortcuts(t, true, 0.55) }) // the two may take different ways
}

func testShortcuts(t *testing.T, inPairs bool, mostLeft float64) {
	const samples = 20_000
	for call, ranges := range usual {
		t.Run(fmt.Sprint(call.Name, "/", call.exponent), func(t *testing.T) {
			shortcut, random := compiled(t, call, inPairs), rand.New(rand.NewPCG(3, 4))
			function := libm.Binary[call.Name]
			if f := libm.Unary[call.Name]; f != nil {
				function = func(x, _ float64) float64 { return f(x) }
			}
			answers := func(x, y float64) bool {
				if call.exponent != 0 {
					y = call.exponent
				}
				got := shortcut(x, y)
				if got != gaveUp && got != math.Float64bits(function(x, y)) {
					t.Fatalf("at %x, %x: got %x, want %x", x, y, math.Float64frombits(got), function(x, y))
				}
				return got != gaveUp
			}
			for _, spans := range ranges {
				left := 0
				for range samples {
					if !answers(spans[0].draw(random), spans[1].draw(random)) {
						left++
					}
				}
				if t.Logf("%v: leaves %.2f%% to Go", spans, 100*float64(left)/samples); float64(left) > mostLeft*samples {
					t.Errorf("it gives up too often on %v", spans)
				}
			}
			for range samples {
				answers(math.Float64frombits(random.Uint64()), math.Float64frombits(random.Uint64()))
				scaled := func() float64 { return math.Ldexp(span{-1, 1}.draw(random), random.IntN(40)-20) }
				answers(scaled(), scaled())
				answers(float64(random.IntN(1<<random.IntN(24)))*(math.Pi/2)+scaled()*0x1p-30, 1)
			}
			edges := edges()
			for _, x := range edges {
				for _, y := range edges {
					answers(x, y) // so that a pair has it in both lanes
					if answers(x, y); libm.Unary[call.Name] != nil {
						break
					}
				}
			}
		})
	}
}

func TestTablesFit(t *testing.T) {
	if len(usual) != len(shortcuts)+len(fixedPowers) {
		t.Fatal("some shortcut is not tested")
	}
	all := New(new(wasm.Module), 0)
	for call := range usual {
		all.Write(wasm.NewCode(wasm.F64, wasm.F64), call, false)
	}
	if all.free > tableSpace {
		t.Errorf("the tables take %d bytes", all.free)
	}
}
