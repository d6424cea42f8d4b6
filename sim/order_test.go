package sim_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"swsim/cpe"
	"swsim/sim"
)

// writeFiles takes names and texts in turn, and puts them in one folder.
func writeFiles(t *testing.T, files ...string) (paths []string) {
	t.Helper()
	dir := t.TempDir()
	for ; len(files) > 0; files = files[2:] {
		paths = append(paths, filepath.Join(dir, files[0]))
		if err := os.WriteFile(paths[len(paths)-1], []byte(files[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

// transcript runs such files, and returns all that a user would see.
func transcript(t *testing.T, config sim.Config, files ...string) (string, *sim.Result) {
	t.Helper()
	paths := writeFiles(t, files...)
	var text bytes.Buffer
	config.Stdout, config.Stderr = &text, &text
	result, err := sim.RunFiles(t.Context(), paths, config)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings.Sorted() {
		fmt.Fprintf(&text, "%d %s %s %s %#x\n", f.Pos.Line, f.Severity, f.Code, f.Message, f.CPEs)
	}
	return strings.ReplaceAll(text.String(), filepath.Dir(paths[0]), ""), result
}

const lateRace = `#include <stdio.h>
int to[5000], hits[5000];
int main(void) {
  int step, last = 0;
  while (scanf("%d", &step) == 1) {
    FILE *log = fopen("log", "a");
    fprintf(log, "%d\n", step);
    fclose(log);
    printf("step %d\n", step);
    fprintf(stderr, "after %d\n", last);
    for (int i = 0; i < 5000; i++) to[i] = i * step % 5000;
#pragma acc parallel loop
    for (int i = 0; i < 5000; i++) hits[to[i]] = i;
    last = hits[step];
  }
}
`

func TestAbortIsNotNoticed(t *testing.T) {
	dir := t.TempDir()
	got, result := transcript(t, sim.Config{Order: sim.OutOfOrder, Stdin: strings.NewReader("3 7 2 11"),
		Files: sim.Sandbox{Dir: dir, Writable: []string{dir}}}, "late.c", lateRace)
	// Only step 2 is no permutation. Its iterations 1 and 2501 store to hits[2], in that order.
	const want = "step 3\nafter 0\nstep 7\nafter 1\nstep 2\nafter 1\nstep 11\nafter 2501\n13 error race"
	if !strings.HasPrefix(got, want) || len(result.Findings.Findings) != 1 || result.Statistics != (cpe.Statistics{Committed: 3, Aborted: 1}) {
		t.Errorf("with %+v:\n%s\nwant one abort in four, and\n%s", result.Statistics, got, want)
	}
	if log, _ := os.ReadFile(filepath.Join(dir, "log")); string(log) != "3\n7\n2\n11\n" {
		t.Errorf("the program's file holds %q", log)
	}
}

const kernelHost = `#include <athread.h>
#include <stdio.h>
extern void SLAVE_FUN(kernel)(void *);
double grid[2][64][32];
long count;
int main(void) {
  double sum = 0;
  for (int i = 0; i < 4096; i++) grid[i / 2048][i / 32 % 64][i % 32] = i % 13;
  athread_init();
  for (int step = 0; step < 3; step++) {
    athread_spawn(kernel, &step);
    athread_join();
    for (int i = 0; i < 4096; i++) sum += grid[i / 2048][i / 32 % 64][i % 32] * (i % 7);
    printf("%.17g %ld\n", sum, count);
  }
}
`

// randomKernel returns CPE code whose CPEs share rows of a grid. With careful set,
// barriers stand wherever they are needed.
func randomKernel(r *rand.Rand, careful bool) string {
	text := `#include <slave.h>
#include <stdio.h>
#include <string.h>
extern double grid[2][64][32];
extern long count;
__thread_local double own[32];
void slave_kernel(int *step) {
  int id = athread_get_id(-1);
  volatile int reply;
  double stack[32] = {1}, *heap = ldm_malloc(256);
  memset(heap, 0, 256);
`
	var written, read [2]bool // since the last barrier; read is by another CPE than the row's own
	for range 4 + r.IntN(8) {
		plane, shift, buffer := r.IntN(2), r.IntN(2)*r.IntN(64), []string{"own", "stack", "heap"}[r.IntN(3)]
		statement, reads, writes := "", false, false
		switch r.IntN(10) {
		case 0, 1:
			statement, reads = fmt.Sprintf("reply = 0; athread_get(PE_MODE, grid[%d][(id + %d) %% 64], %s, 256, (void *)&reply, 0, 0, 0); while (reply != 1);", plane, shift, buffer), true
		case 2, 3:
			statement, writes = fmt.Sprintf("reply = 0; athread_put(PE_MODE, %s, grid[%d][id], 128, (void *)&reply, 8, 8); while (reply != 1);", buffer, plane), true
		case 4:
			statement, reads = fmt.Sprintf("for (int i = 0; i < 32; i++) %s[i] += grid[%d][(id + %d) %% 64][i * %d %% 32];", buffer, plane, shift, 1+r.IntN(2)), true
		case 5:
			statement, writes = fmt.Sprintf("for (int i = 0; i < 32; i++) grid[%d][id][i] = %s[i] / 2 + id;", plane, buffer), true
		case 6:
			statement = fmt.Sprintf(`if (id %% 29 == *step) printf("%%d %%g\n", id, %s[3]);`, buffer)
		case 7:
			statement = fmt.Sprintf("for (int k = 0; k < id %% 3 * 20000; k++) for (int i = 0; i < 32; i++) %s[i] *= 0.99999;", buffer)
		case 8:
			statement, reads, shift = fmt.Sprintf("for (int i = 0; i < 600; i++) own[5] += grid[%d][(id + i * i) %% 64][i * i * i %% 32];", plane), true, 1
		default:
			statement = `{ long old; asm volatile("faal %0, 0(%1)" : "=r"(old) : "r"(&count) : "memory"); own[3] += old; }`
		}
		reads = reads && shift != 0
		if (reads && written[plane] || writes && read[plane]) && (careful || r.IntN(2) == 0) {
			text, written, read = text+"  athread_syn(ARRAY_SCOPE, 0xffff);\n", [2]bool{}, [2]bool{}
		}
		written[plane], read[plane] = written[plane] || writes, read[plane] || reads
		text += fmt.Sprintf("  if (*step >= %d) { %s }\n", r.IntN(2)*r.IntN(3), statement)
	}
	return text + "  ldm_free(heap, 256);\n}\n"
}

func TestKernelsDoNotDependOnHostCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	racy, committed := 0, 0
	kernels := 8 * *batches
	if testing.Short() {
		kernels = 20
	}
	for seed := range uint64(kernels) {
		r := rand.New(rand.NewPCG(seed, 2))
		careful := seed%2 == 0
		kernel := randomKernel(r, careful)
		want, inOrder := transcript(t, sim.Config{Order: sim.InOrder, Seed: seed}, "host.c", kernelHost, "slave.c", kernel)
		runtime.GOMAXPROCS(1 + r.IntN(5))
		got, result := transcript(t, sim.Config{Order: sim.OutOfOrder, Seed: seed}, "host.c", kernelHost, "slave.c", kernel)
		isClean := len(inOrder.Findings.Findings) == 0
		if !isClean {
			racy++
		}
		gathers := strings.Contains(kernel, "i * i") // which is taken to read the plane that is written too
		mustCommit := careful && !gathers && !strings.Contains(kernel, "printf") && !strings.Contains(kernel, "faal")
		aborted := result.Statistics.Aborted > 0
		if got != want || careful && !isClean || !isClean && !aborted || mustCommit && aborted {
			t.Fatalf("seed %d, with %+v:\n%s\nin order:\n%s\nfor\n%s", seed, result.Statistics, got, want, kernel)
		}
		committed += result.Statistics.Committed
	}
	if racy == 0 || committed == 0 {
		t.Errorf("%d kernels race and %d spawns ran in parallel, so one of the cases is not tested", racy, committed)
	}
}

// The first steps are alike, so their verdict is kept. The last differs in one CPE's row.
func TestRaceAfterRepeatedPhases(t *testing.T) {
	const kernel = `#include <slave.h>
extern double grid[2][64][32];
void slave_kernel(int *step) {
  int id = athread_get_id(-1);
  double row[32] = {id};
  volatile int reply = 0;
  athread_put(PE_MODE, row, grid[0][*step == 2 && id == 40 ? 41 : id], 256, (void *)&reply, 0, 0);
  while (reply != 1);
}`
	got, result := transcript(t, sim.Config{Order: sim.OutOfOrder}, "host.c", kernelHost, "slave.c", kernel)
	if !strings.Contains(got, "7 error race") || len(result.Findings.Findings) != 1 {
		t.Errorf("want one race at line 7, got\n%s", got)
	}
}
