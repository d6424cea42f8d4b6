package sim

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/ir/link"
	"swsim/internal/memory"
	"swsim/internal/rt"
	"swsim/internal/rt/libm"
)

var wildRuns = flag.Int("wild", 0, "runs of every runtime function on each kind of core in TestWildArguments; 0 for a quick sample")

// wildCaller calls the runtime functions that the test chooses, on either kind of
// core. The test also chooses each argument, from numbers and from these pointers.
const wildCaller = `
long wild_function(void), wild_argument(void *, void *, void *, void *, void *, void *);
%[2]s
static long shared[64];
static void nothing(void) {}
void %[1]s(void *freed) {
	long local[64] = {0}, a[14];
	for (long f; (f = wild_function()) >= 0;) {
		for (int i = 0; i < 14; i++)
			a[i] = wild_argument(shared, local, freed, "%%s%%n%%*d", "w+", nothing);
		switch (f) {
%[3]s
		}
	}
}
`

const wildMain = `
#include <stdlib.h>
#include <athread.h>
void on_mpe(void *), slave_on_cpe(void *);
int main(int argc, char **argv) {
	void *freed = malloc(64);
	free(freed);
	athread_init();
	if (argc == 1)
		on_mpe(freed);
	else
		__real_athread_spawn(slave_on_cpe, freed);
	athread_join();
}
`

var wildNumbers = []int64{0, 0, 0, 1, 1, 1, 2, 3, 4, 8, 8, 16, 63, 64, 65, 512, -1, -1, -8, 1 << 16, 1 << 31, 1<<31 - 1, -1 << 31, 1<<32 - 1, 1 << 40, 1 << 61,
	math.MaxInt64, math.MinInt64, memory.SharedSegment + memory.ObjectTable, memory.PrivateStart, 5<<memory.AddressBits + 64}

func buildWildCaller(t *testing.T, names []string, wild cpe.Library) *Program {
	var declarations, calls strings.Builder
	for i, name := range names {
		fmt.Fprintf(&declarations, "long f%d() __asm__(%q);\n", i, name)
		fmt.Fprintf(&calls, "case %d: f%[1]d(a[0],a[1],a[2],a[3],a[4],a[5],a[6],a[7],a[8],a[9],a[10],a[11],a[12],a[13]); break;\n", i)
	}
	var paths []string
	for _, file := range [][2]string{
		{"main.c", wildMain},
		{"mpe.c", fmt.Sprintf(wildCaller, "on_mpe", &declarations, &calls)},
		{"cpe.c", "#include <slave.h>\n" + fmt.Sprintf(wildCaller, "on_cpe", &declarations, &calls)},
	} {
		paths = append(paths, filepath.Join(t.TempDir(), file[0]))
		if err := os.WriteFile(paths[len(paths)-1], []byte(file[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var diags diag.List
	options := new(build.Options)
	options.Slaves = paths[2:]
	inputs, err := build.Read(paths, options, &diags)
	if err != nil {
		t.Fatal(err)
	}
	isRuntime := func(name string) bool { return rt.Defines(name) || wild.Functions[name] != nil }
	prog := link.Link(build.Compile(inputs, options, &diags), link.Options{IsRuntime: isRuntime}, &diags)
	program, err := Compile(prog, Config{Libraries: []cpe.Library{wild}}, &diags)
	if program == nil {
		for _, f := range diags.Findings[:min(10, len(diags.Findings))] {
			t.Log(f.Pos, f.Message)
		}
		t.Fatal(err)
	}
	t.Cleanup(func() { program.Close() })
	return program
}

// Whatever a program passes to a runtime function, the result is a finding and
// never a failure of swsim.
func TestWildArguments(t *testing.T) {
	var names []string
	for _, library := range rt.Libraries() {
		names = append(names, slices.Sorted(maps.Keys(library.Functions))...)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		double := strings.TrimRight(strings.TrimPrefix(name, "__"), "fl") // these take only numbers
		return libm.Unary[name] != nil || libm.Unary[double] != nil || libm.Binary[double] != nil
	})
	if *wildRuns == 0 { // a caller of them all takes long to compile
		sample := []string{"MPI_Init", "__swsim_atomic"}
		for group := range slices.Chunk(names, 24) {
			sample = append(sample, group[0])
		}
		names = sample
	}
	var random *rand.Rand
	var script []int
	var trace strings.Builder
	wild := cpe.Library{Functions: map[string]cpe.Function{
		"wild_function": func(c *cpe.Core) {
			next := -1
			if len(script) > 0 {
				next, script = script[0], script[1:]
				fmt.Fprintf(&trace, "\n%s calls %s", c, names[next])
			}
			c.ReturnInt(int64(next))
		},
		"wild_argument": func(c *cpe.Core) {
			value := wildNumbers[random.IntN(len(wildNumbers))]
			switch pointer := int64(c.Ptr(random.IntN(c.NumArgs()))); random.IntN(8) {
			case 0:
				value += pointer
			case 1:
				value = pointer
			case 2, 3:
				value = int64(c.Ptr(random.IntN(2)))
			}
			fmt.Fprintf(&trace, " %#x", value)
			c.ReturnInt(value)
		},
	}}
	program := buildWildCaller(t, names, wild)
	for i, name := range names {
		for run := range max(2**wildRuns, 4) {
			random = rand.New(rand.NewPCG(uint64(i), uint64(run)))
			script = []int{i, i, min(i+random.IntN(8), len(names)-1)}
			if strings.HasPrefix(strings.ToLower(name), "mpi_") {
				script = slices.Insert(script, 0, slices.Index(names, "MPI_Init"))
			}
			trace.Reset()
			config := Config{Args: []string{"a.out", "cpe"}[:1+run%2], Chip: []cpe.Chip{SW26010, SW26010Pro}[run/2%2], Libraries: []cpe.Library{wild}}
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			_, err := program.Run(ctx, config)
			cancel()
			if err != nil {
				t.Errorf("%s: %v%s", name, err, &trace)
				break
			}
			if trace.Len() == 0 {
				t.Fatal("the program called nothing")
			}
		}
	}
}
