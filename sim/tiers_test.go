package sim_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"swsim/internal/compile/cc"
	"swsim/internal/proggen"
	"swsim/sim"
)

// eagerCompiler compiles every function that it can before its first call.
func eagerCompiler(t *testing.T, name, cache string) *sim.Compiler {
	compiler := cc.New(name, cache)
	if compiler == nil {
		t.Skipf("needs %s, on Linux with AVX2", name)
	}
	compiler.Eager = true
	t.Cleanup(func() { compiler.Close(t.Context()) })
	return compiler
}

func TestCompiledCodeChangesNoResult(t *testing.T) {
	for seed := range max(*batches/2, 2) {
		r := rand.New(rand.NewPCG(uint64(seed), 3))
		for kind, files := range map[string][]string{
			"Fortran": {"p.f90", proggen.Fortran(seed, 1)},
			"C":       {"p.c", proggen.C(seed, 1)},
			"kernel":  {"host.c", kernelHost, "slave.c", randomKernel(r, seed%2 == 0)},
		} {
			t.Run(fmt.Sprint(kind, seed), func(t *testing.T) {
				compiler := eagerCompiler(t, []string{"gcc", "clang"}[seed%2], t.TempDir())
				want, _ := transcript(t, sim.Config{}, files...)
				got, _ := transcript(t, sim.Config{Compiler: compiler}, files...)
				if loaded, err := compiler.Outcome(); got != want || loaded == 0 || err != nil {
					t.Errorf("with %d compiled functions (%v):\n%s\nwithout:\n%s", loaded, err, got, want)
				}
			})
		}
	}
}

// crossing has calls in each direction between the back ends: a recursive function stays with wazero.
const crossing = `#include <stdio.h>
float a[100];
double sum(int n, float scale) { double s = 0; for (int i = 0; i < n; i++) s += a[i] * scale; if (n < 0) printf("?"); return s; }
double halves(int n) { return n < 2 ? 0 : sum(n, 0.5f) + halves(n / 2); }
double (*volatile pointer)(int, float) = sum;
int main(void) {
  for (int i = 0; i < 100; i++) a[i] = i;
  double total = 0;
  for (int step = 0; step < 5000; step++) total += halves(4) + pointer(3, 2);
  printf("%.1f\n", total);
  return sum(101, 1) < 0;
}
`

func TestCallsBetweenBackEnds(t *testing.T) {
	cache := t.TempDir()
	check := func(when string, compiler *sim.Compiler, isCompiled bool) {
		t.Helper()
		got, _ := transcript(t, sim.Config{Compiler: compiler}, "p.c", crossing)
		if !strings.HasPrefix(got, "47500.0\n3 error out-of-bounds") { // 5000 * (3 + 0.5 + 6)
			t.Errorf("%s:\n%s", when, got)
		}
		if loaded, err := compiler.Outcome(); (loaded > 0) != isCompiled {
			t.Errorf("%s, %d functions are compiled: %v", when, loaded, err)
		}
	}
	check("at first", eagerCompiler(t, "gcc", cache), true)
	reader := eagerCompiler(t, "gcc", cache)
	reader.Eager = false
	check("from the cache", reader, true)

	files, _ := filepath.Glob(filepath.Join(cache, "*.o"))
	for _, file := range files {
		if err := os.Truncate(file, 100); err != nil {
			t.Fatal(err)
		}
	}
	check("with a damaged cache", eagerCompiler(t, "gcc", cache), true)
	check("with a compiler that fails", eagerCompiler(t, "false", cache), false)
}

// On a CPE, LDM ends a recursion in compiled code as it does in any other.
func TestCompiledRecursionAndPointers(t *testing.T) {
	files := []string{"host.c", `#include <athread.h>
#include <stdio.h>
extern void SLAVE_FUN(kernel)(void *);
long sums[64];
int main(void) {
  athread_init();
  for (int depth = 100; depth < 1000000; depth *= 1000) {
    athread_spawn(kernel, &depth);
    athread_join();
    printf("%ld\n", sums[63]);
  }
}
`, "slave.c", `#include <slave.h>
extern long sums[64];
static long twice(long n) { return 2 * n; }
static long (*volatile pointer)(long) = twice;
static long descend(long n) { return n == 0 ? 0 : pointer(n) + descend(n - 1); }
void kernel(int *depth) { for (int i = 0; i < 50; i++) sums[_MYID] = descend(*depth); }
`}
	want, _ := transcript(t, sim.Config{}, files...)
	got, _ := transcript(t, sim.Config{Compiler: eagerCompiler(t, "gcc", t.TempDir())}, files...)
	if got != want || !strings.HasPrefix(got, "10100\n") || !strings.Contains(got, "ldm-overflow") {
		t.Errorf("with the compiler:\n%s\nwithout:\n%s", got, want)
	}
}

// So many routines start on plain code. One of them, and a region, then turn out to be hot.
func TestPlainCodeIsReplaced(t *testing.T) {
	const routines, steps = 400, 3000
	var text strings.Builder
	text.WriteString("#include <stdio.h>\nlong a[1000], b[1000];\n")
	for i := range routines {
		fmt.Fprintf(&text, "void f%d(int n) { static int calls; if (++calls < 0) f%[1]d(0); for (int i = 0; i < n; i++) a[i] += i; }\n", i)
	}
	text.WriteString("void spread(int n) {\n#pragma acc parallel loop\nfor (int i = 0; i < n; i++) b[i] += a[i];\n}\nint main(void) {\n")
	for i := range routines {
		fmt.Fprintf(&text, "f%d(2);\n", i)
	}
	fmt.Fprintf(&text, "spread(1); for (int s = 0; s < %d; s++) { f%d(1000); spread(1000); }\n", steps, routines-1)
	fmt.Fprintf(&text, "printf(\"%%ld %%ld\\n\", a[1], b[2]); f%d(1001); }\n", routines-1)
	got, _ := transcript(t, sim.Config{}, "p.c", text.String())
	want := fmt.Sprintf("%d %d\n%d error out-of-bounds", routines+steps, steps*(steps+1), routines+2)
	if !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
