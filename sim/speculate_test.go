package sim_test

import (
	"context"
	"runtime"
	"strings"
	"testing"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/sim"
)

// An orderCase is a program whose result shows the order of its CPEs, or what an aborted
// speculation has left behind, unless one of the machine's guards holds.
type orderCase struct {
	name string
	// kernel is the body of an athread kernel, which is spawned for steps 0 to 2. before and
	// between are what the MPE does before each spawn, and between that and the join.
	kernel, before, between string
	// file and source are a whole program, in place of those.
	file, source string
	config       sim.Config

	independent, committed, aborted int
	want                            string // in the transcript
}

const orderHost = `#include <athread.h>
#include <stdio.h>
extern void SLAVE_FUN(kernel)(void *);
extern __thread volatile int mailbox;
long out[64], shared[64], rows[64][1024];
volatile int flag;
int main(void) {
  athread_init();
  for (int step = 0; step < 3; step++) {
    long sum = 0, now;
    BEFORE
    athread_spawn(kernel, &step);
    BETWEEN
    athread_join();
    for (int i = 0; i < 64; i++) sum = sum * 3 + out[i] + 5 * shared[i];
    for (int i = 0; i < 65536; i++) sum += rows[i / 1024][i % 1024] * (i % 11);
    asm volatile("rtc %0" : "=r"(now));
    printf("%ld at %ld\n", sum, now);
  }
}
`

// In the kernel, ABORT aborts the speculation of step 1, once every other CPE has run.
// IS_EARLY and IS_LATE race: they tell CPE 63 whether it runs before CPE 0 or after.
const orderKernel = `#include <slave.h>
#include <dma.h>
#include <stdio.h>
#include <string.h>
#define ABORT if (step == 1 && id == 0) puts("abort");
#define IS_EARLY (id == 0 ? shared[0] = 1, 0 : id == 63 && !shared[0])
#define IS_LATE (!IS_EARLY && id == 63)
#define GET(from, to, size) { volatile int reply = 0; athread_get(PE_MODE, from, to, size, (void *)&reply, 0, 0, 0); while (reply != 1); }
#define PUT(from, to, size, gap, block) { volatile int reply = 0; athread_put(PE_MODE, from, to, size, (void *)&reply, gap, block); while (reply != 1); }
extern long out[64], shared[64], rows[64][1024];
extern volatile int flag;
__thread_local long buffer[128], *block;
__thread_local volatile int mailbox, done;
__thread long private_count;
static void lend(int waits) {
  long own[4] = {0};
  block = own;
  if (waits > 1) lend(waits - 1);
  if (waits) athread_syn(ARRAY_SCOPE, 0xffff);
}
void slave_kernel(int *argument) {
  int id = athread_get_id(-1), step = *argument;
  BODY
}
`

// discarded leaves its result in LDM, so that the array is watched in its second region.
const discarded = `program p
  real :: a(256, 40), b(256)
  integer :: to(256), i
  a = 1
  to = [(257 - i, i = 1, 256)]
  !$acc parallel loop copyin(a)
  do i = 1, 256
    a(i, :4) = 2
    b(to(i)) = a(i, 1)
  end do
  !$acc parallel loop
  do i = 1, 256
    USE
  end do
end`

// endless has a region that is proved if it has one iteration. Its accesses to main memory
// take much virtual time and little real time.
const endless = `#include <mpi.h>
int to[2] = {0, 1}, far[512], sums[2];
int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1) return 1 / to[0];
#pragma acc parallel loop
  for (int i = 0; i < COUNT; i++) { int s = i; while (s == 0) for (int k = 0; k < 512; k++) s += far[k]; sums[to[i]] = s; }
}`

var pro = sim.Config{Chip: sim.SW26010Pro}

var orderCases = []orderCase{
	// What commits.
	{name: "own data", kernel: `out[id] += id;`, committed: 3},
	{name: "barriers", kernel: `for (int k = 0; k < 5; k++) { out[id] += shared[63 - id]; athread_syn(ARRAY_SCOPE, 0xffff); shared[id] += out[63 - id] + id; athread_syn(ARRAY_SCOPE, 0xffff); }`, committed: 3},
	{name: "long kernel", kernel: `if (id < 2) for (long k = 0; k < 12000000; k++) buffer[k % 128] += k; out[id] = buffer[5];`, committed: 3},
	{name: "MPE at work elsewhere", kernel: `out[id]++;`, between: `shared[3]++;`, committed: 3},

	// What validation finds.
	{name: "race", kernel: `out[id] = id; if (step == 1) shared[id] = out[63 - id];`, committed: 2, aborted: 1, want: "error race"},
	{name: "race before a barrier", kernel: `shared[id / 2] = id; athread_syn(ARRAY_SCOPE, 0xffff);`, aborted: 3, want: "error race"},
	{name: "race with the MPE", kernel: `out[id] = shared[3];`, between: `shared[3]++;`, aborted: 3, want: "error race"},
	{name: "race across a barrier of a row", kernel: `out[id] = id; athread_syn(ROW_SCOPE, 0xff); shared[id] = out[63 - id];`, aborted: 3, want: "error race"},
	{name: "barrier of a row", kernel: `athread_syn(ROW_SCOPE, 0xff);`, aborted: 3},
	{name: "race with a put in flight at a barrier", aborted: 3, want: "error race",
		kernel: `done = 0; athread_put(PE_MODE, buffer, &out[id], 8, (void *)&done, 0, 0); athread_syn(ARRAY_SCOPE, 0xffff); shared[id] = out[63 - id]; while (done != 1);`},
	{name: "race that would hang", aborted: 3, want: "error race",
		kernel: `if (id == 0) out[0] = step + 1; if (id == 63) { long by = out[0] - step; for (double t = 0; t < 1; t += by) buffer[3]++; }`},
	{name: "barrier that some leave out", kernel: `if (id > 0) athread_syn(ARRAY_SCOPE, 0xffff);`, aborted: 1, want: "error deadlock"},
	{name: "reply that never comes", kernel: `while (done != 1);`, aborted: 1, want: "error deadlock"},

	// What must happen in order.
	{name: "output", kernel: `if (id % 40 == 0) printf("%d\n", id);`, aborted: 3, want: "0\n40\n"},
	{name: "atomic", kernel: `long old; asm volatile("faal %0, 0(%1)" : "=r"(old) : "r"(shared) : "memory"); out[id] = old;`, aborted: 3},
	{name: "atomic directive", kernel: "\n#pragma acc atomic\nshared[id]++;", aborted: 3},
	{name: "finding", kernel: `int unset[2]; if (unset[id % 2] > 0) out[id] = 1;`, aborted: 3, want: "uninitialized"},
	{name: "finding with no access", kernel: `ldm_malloc(1 << 20);`, aborted: 3, want: "NULL on CPE 0"},
	{name: "old finding on a new CPE", kernel: `if (id == step * 2 / 3) out[id] = shared[64 + id];`, committed: 1, aborted: 2, want: "0x3"},
	{name: "hazard on a new CPE", committed: 1, aborted: 2, want: "dma-hazard",
		kernel: `done = 0; athread_get(PE_MODE, shared, buffer, 8, (void *)&done, 0, 0, 0); if (id == step * 2 / 3) out[id] = buffer[0]; while (done != 1);`},
	{name: "fault after an old finding", kernel: `memset(out, 0, step == 0 ? 1000 : 1L << 40);`, aborted: 2},
	{name: "overrun", kernel: `if (id == 5) rows[id][1024 + step] += 1;`, aborted: 3},
	{name: "signal", kernel: `mailbox = id + 1; if (id == 9) PUT((void *)&mailbox, &out[id], 4, 0, 0)`, aborted: 3},
	{name: "get after a wait that has timed out", committed: 1, aborted: 2,
		kernel: `if (step == 0 && id == 0) for (int k = 0; k < 5 && !mailbox; k++) GET((void *)&flag, (void *)&mailbox, 4) if (step > 0) GET(shared, buffer, 8)`},
	{name: "broadcast", aborted: 1,
		kernel: `done = 0; athread_syn(ARRAY_SCOPE, 0xffff); if (id == 0) { athread_get(BCAST_MODE, shared, buffer, 8, (void *)&done, 0xff, 0, 0); while (done != 1); } athread_syn(ARRAY_SCOPE, 0xffff);`},
	{name: "broadcast that starts the tracking of LDM", aborted: 1,
		kernel: `if (id == 1) buffer[0] = 1; if (id == 63) { athread_get(BCAST_MODE, shared, buffer, 8, (void *)&done, 0xff, 0, 0); while (done != 1); }`},
	{name: "collective get", kernel: `CRTS_dma_bcast_coll(buffer, shared, 8); out[id] = buffer[0];`, before: `shared[0]++;`, config: pro, aborted: 3},
	{name: "status of a bus", kernel: `long empty; asm volatile("rcsr %0, 0x34" : "=r"(empty)); out[id] = empty;`, aborted: 3},
	{name: "unset stride", committed: 2, aborted: 1, want: "stride of this descriptor",
		kernel: `dma_desc d; done = 0; dma_set_size(&d, 8); dma_set_op(&d, DMA_GET); dma_set_mode(&d, PE_MODE); dma_set_reply(&d, &done); dma(d, (long)shared, (long)buffer); while (done != 1);`},
	{name: "store that the MPE can reach", kernel: `mailbox = id;`, before: `out[0] = h2ldm(mailbox, 3, 0);`, aborted: 3},
	{name: "poll that the MPE can reach", kernel: `while (mailbox == 77);`, before: `out[0] = h2ldm(mailbox, 3, 0);`, aborted: 3},
	{name: "freeing an older block", kernel: `if (step == 0) { block = ldm_malloc(64); *block = id; } if (step == 1) { out[id] = *block; ldm_free(block, 64); }`, committed: 2, aborted: 1},

	// What is faster in order.
	{name: "list that does not end", kernel: `if (id == 0) for (long k = 0; k < 200000; k++) rows[0][k * k % 1021] = k;`, aborted: 3},
	{name: "pointer made from an integer", kernel: `long *p = (long *)((long)out & 0xffffffffff); for (int k = 0; k < 5000; k++) p[id + k * k % 1] += k;`, committed: 3},
	{name: "pointer with the bits of an integer", aborted: 3,
		kernel: `union { long n; long *p; } u = {(long)out}; for (int k = 0; k < 5000; k++) u.p[id + k * k % 1] += k;`},
	{name: "such a pointer of the MPE", before: `{ union { long n; long *p; } u = {(long)shared}; out[0] += *u.p; }`, aborted: 3,
		kernel: `union { long n; long *p; } u = {(long)shared}; long *p = u.p; for (int k = 0; k < 5000; k++) buffer[0] += p[k * k % 3];`},

	// What an abort must undo.
	{name: "arrivals at a barrier", aborted: 3, want: "error race",
		kernel: `if (id == 63) shared[0] = step + 1; if (id > 0 || shared[0] == step) athread_syn(ARRAY_SCOPE, 0xffff); out[id] = step;`},
	{name: "list of blocks", committed: 2, aborted: 1,
		kernel: `if (step == 0) { long *gap = ldm_malloc(64); ldm_malloc(64); block = ldm_malloc(64); ldm_free(gap, 64); }
			if (step == 1) out[id] = (long)ldm_malloc(64) & 0xffff; ABORT`},
	{name: "single stores", kernel: `for (int k = 0; k < 600; k++) rows[id][k * k % 1024] += k; ABORT`, committed: 2, aborted: 1},
	{name: "stores to a small object", kernel: `for (int k = 0; k < 60; k++) rows[id][k]++; for (int k = 0; k < 3; k++) out[id ^ (k * k & 0)]++; ABORT`, committed: 2, aborted: 1},
	{name: "loops", kernel: `for (int k = 0; k < 1024; k++) rows[id][k] += k; ABORT`, committed: 2, aborted: 1},
	{name: "puts", kernel: `GET(rows[id], buffer, 1024) for (int k = 0; k < 128; k++) buffer[k] += k; PUT(buffer, rows[id], 1024, 0, 0) ABORT`, committed: 2, aborted: 1},
	{name: "puts with wide gaps", kernel: `buffer[0] = buffer[1] = rows[40][id] + 1; PUT(buffer, &rows[0][id], 16, 40 * 8192 - 8, 8) ABORT`, committed: 2, aborted: 1},
	{name: "statics", kernel: `buffer[100] += id; private_count += 2; out[id] = buffer[100] + private_count; ABORT`, committed: 2, aborted: 1},
	{name: "blocks of LDM", kernel: `long *p = ldm_malloc(64); out[id] = (long)p & 0xffff; athread_syn(ARRAY_SCOPE, 0xffff); ABORT ldm_free(p, 64);`, committed: 2, aborted: 1},
	{name: "flags that were cleared", aborted: 1, committed: 2, want: "uninitialized",
		kernel: `if (step == 0) block = ldm_malloc(1024); if (step == 1) { if (IS_LATE) { memcpy(buffer, block + 32, 512); if (buffer[9] > 0) out[id] = 1; } memset(block, 0, 1024); ABORT }`},
	{name: "flags that were set", aborted: 1, committed: 2, before: `printf("%d\n", 0x7ffd0001);`,
		kernel: `long unset[1]; if (step == 1 && IS_EARLY) { memcpy(buffer, unset, 8); memcpy(&private_count, unset, 8); memcpy(&out[id], unset, 8); }
			if (step == 2 && (buffer[0] > 0 || private_count > 0)) out[id] = 1; ABORT`},
	{name: "transfers in flight", committed: 2, aborted: 1,
		kernel: `out[id] = buffer[0]; done = 0; athread_get(PE_MODE, rows[id], buffer, 1024, (void *)&done, 0, 0, 0); athread_syn(ARRAY_SCOPE, 0xffff); ABORT while (done != 1);`},
	{name: "stack variables", committed: 2, aborted: 1, want: "has returned",
		kernel: `if (step == 0) lend(0); if (step == 1 && IS_EARLY) lend(1); if (step == 1 && id == 63) out[id] = *block; ABORT`},

	// Regions.
	{name: "array that needs no tracking", file: "a.c", committed: 1, aborted: 1, want: "2 2", source: `#include <stdio.h>
int to[5000], hits[5000], count[5000];
int main(void) {
  for (int step = 1; step < 3; step++) {
    for (int i = 0; i < 5000; i++) to[i] = i * step % 5000;
#pragma acc parallel loop
    for (int i = 0; i < 5000; i++) { count[i]++; for (int k = 0; k < 40; k++) hits[to[i]] += k; }
  }
  printf("%d %d %d\n", count[0], count[4999], hits[4998]);
}`},
	{name: "pieces in LDM", file: "a.f90", committed: 1, aborted: 1, source: `subroutine bump(column)
  real :: column(1024)
  column = column + 1
end
program p
  real :: a(1024, 256)
  integer :: to(256), hits(256), i, step
  a = 0
  do step = 1, 2
    to = [(mod(i * step, 256) + 1, i = 1, 256)]
    !$acc parallel loop copy(a)
    do i = 1, 256
      call bump(a(:, i))
      hits(to(i)) = i
    end do
  end do
  print *, sum(a)
end`},
	{name: "race that would hang a region", file: "a.c", aborted: 1, want: "error race", source: `int from[64] = {[63] = 1};
double by[65] = {1}, turns[64];
int main(void) {
#pragma acc parallel loop
  for (int i = 0; i < 64; i++) {
    double step = by[from[i]];
    for (double t = 0; t < 1; t += step) turns[i]++;
    by[i + 1] = step;
  }
}`},
	{name: "overrun in a proved region", file: "a.c", independent: 1, want: "6 5", source: `#include <stdio.h>
int a[65][4], seen[64];
int main(void) {
#pragma acc parallel loop
  for (int i = 0; i < 64; i++) {
    a[i][0] = i + 2;
    seen[i] = a[i][4 * (i == 3)];
  }
  printf("%d %d\n", seen[3], a[3][0]);
}`},
	{name: "findings in a proved region", file: "a.c", independent: 1, want: "in iteration i=1 (CPE 1)", source: `double a[64], b[64];
int main(void) {
  for (int i = 0; i < 64; i++) b[i] = 1 - i % 2;
#pragma acc parallel loop
  for (int i = 0; i < 64; i++) a[i] = 1 / b[i];
}`},
	{name: "result left in LDM", file: "a.f90", aborted: 1, want: "copy-discarded", source: strings.Replace(discarded, "USE", "b(to(i)) = a(to(i), 1)", 1)},
	{name: "result left in LDM, and overwritten", file: "a.f90", aborted: 1, source: strings.Replace(discarded, "USE", "a(to(i), 1) = 3", 1)},
	{name: "result left in LDM, beside a loop", file: "a.f90", aborted: 1, source: strings.Replace(discarded, "USE", "b(to(i)) = sum(a(i, 5:))", 1)},
	{name: "piece that is not assigned", file: "a.f90", aborted: 1, want: "copy-unwritten", source: `program p
  real :: a(4096), b(4096)
  integer :: to(4096), i
  to = [(4097 - i, i = 1, 4096)]
  !$acc parallel loop copyout(a)
  do i = 1, 4096
    if (i > 9) a(i) = 2
    b(to(i)) = 3
  end do
end`},
	{name: "unset piece that is written back", file: "a.c", aborted: 2, want: "64 64", source: `#include <stdio.h>
double a[64][512], seen[64];
int to[64], hits[64];
double first(int i) { return a[i][0]; }
int main(void) {
  for (int step = 0; step < 2; step++) {
    int ones = 0;
    for (int i = 0; i < 64; i++) { a[i][0] = 1; to[i] = step ? 0 : i; }
#pragma acc parallel loop copyout(a)
    for (int i = 0; i < 64; i++) { seen[i] = first(i); for (int k = 0; k < 9000; k++) hits[to[i]] += k; if (step > 5) a[i][0] = 2; }
    for (int i = 0; i < 64; i++) ones += seen[i] == 1;
    printf("%d ", ones);
  }
}`},
	{name: "piece that does not fit", file: "a.f90", aborted: 1, want: "ldm-overflow", source: `program p
  real :: a(20000, 64), b(64)
  integer :: to(64), i
  to = [(65 - i, i = 1, 64)]
  !$acc parallel loop copy(a)
  do i = 1, 64
    b(to(i)) = sum(a(:, i))
  end do
end`},
	{name: "endless region beside a rank that ends the job", file: "a.c", config: sim.Config{Ranks: 2}, aborted: 1, want: "divides",
		source: strings.Replace(endless, "COUNT", "2", 1)},
	{name: "endless proved region beside a rank that ends the job", file: "a.c", config: sim.Config{Ranks: 2}, independent: 1, want: "divides",
		source: strings.Replace(endless, "COUNT", "1", 1)},
	{name: "endless iteration beside one that ends the job", file: "a.c", independent: 1, want: "divides", source: `int a[2] = {1, 0}, far[2][512];
int main(void) {
#pragma acc parallel loop
  for (int i = 0; i < 2; i++) while (1 / a[i]) for (int k = 0; k < 512; k++) far[i][k]++;
}`},
	{name: "output of other ranks", file: "a.c", config: sim.Config{Ranks: 2}, committed: 1, source: `#include <mpi.h>
#include <stdio.h>
int to[64];
double sums[64];
int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 64; i++) to[i] = 63 - i;
  if (rank == 0) {
#pragma acc parallel loop
    for (int i = 0; i < 64; i++) { double s = 0; for (int k = 0; k < (i == 0) * 9000000; k++) s += k; sums[to[i]] = s; }
    puts("joined");
  }
  for (int step = 0; step < 30 * rank; step++) {
    for (int k = 0; k < 1000000; k++) sums[0] += k;
    printf("%d\n", step);
  }
  MPI_Finalize();
}`},
}

func (c orderCase) files() []string {
	if c.source != "" {
		return []string{c.file, c.source}
	}
	host := strings.NewReplacer("BEFORE", c.before, "BETWEEN", c.between).Replace(orderHost)
	kernel := strings.Replace(orderKernel, "BODY", c.kernel, 1)
	if c.config.Chip.Pro {
		kernel = strings.Replace(kernel, "dma.h", "crts.h", 1)
	}
	return []string{"host.c", host, "slave.c", kernel}
}

// On one host core OutOfOrder runs the last CPE first, so a missing guard shows every time.
func TestParallelRunsMatchSerialOnes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	hostCores := []int{1, 2, 8}
	if testing.Short() {
		hostCores = []int{8}
	}
	for _, c := range orderCases {
		t.Run(c.name, func(t *testing.T) {
			c.config.Order = sim.InOrder
			want, _ := transcript(t, c.config, c.files()...)
			if !strings.Contains(want, c.want) {
				t.Fatalf("%q is missing from\n%s", c.want, want)
			}
			c.config.Order = sim.OutOfOrder
			for _, cores := range hostCores {
				runtime.GOMAXPROCS(cores)
				got, result := transcript(t, c.config, c.files()...)
				if got != want {
					t.Fatalf("on %d host cores:\n%s\nin order:\n%s", cores, got, want)
				}
				s := result.Statistics
				if s.Independent != c.independent || s.Committed != c.committed || s.Aborted != c.aborted {
					t.Fatalf("on %d host cores %+v, want %d, %d and %d\n%s", cores, s, c.independent, c.committed, c.aborted, got)
				}
			}
		})
	}
}

// A failure of swsim itself must name the same core as it would in order.
func TestFailureInParallel(t *testing.T) {
	broken := cpe.Library{Functions: map[string]cpe.Function{"ldm_malloc": func(*cpe.Core) { panic("broken") }}}
	paths := writeFiles(t, orderCase{kernel: `ldm_malloc(8);`}.files()...)
	_, err := sim.RunFiles(t.Context(), paths, sim.Config{Order: sim.OutOfOrder, Libraries: []cpe.Library{broken}})
	if err == nil || !strings.Contains(err.Error(), "running CPE 0 ") {
		t.Errorf("want a failure on CPE 0, got %v", err)
	}
}

func TestAbortFreesBlocks(t *testing.T) {
	live := 0
	count := func(job *cpe.Job) {
		space := job.Ranks[0].Memory
		for id := uint32(memory.FirstStaticObject); space.ByID(id) != nil; id++ {
			if o := space.ByID(id); o.Kind == memory.LDMHeapObject && !o.Freed {
				live++
			}
		}
	}
	transcript(t, sim.Config{Order: sim.OutOfOrder, Inspect: count}, orderCase{kernel: `ldm_malloc(8); ABORT`}.files()...)
	if live != 3*cpe.CPEs {
		t.Errorf("%d blocks are live, want one for each CPE and spawn", live)
	}
}

// cancelAt ends a context when the program prints a text.
type cancelAt struct {
	text   string
	cancel func()
}

func (c cancelAt) Write(p []byte) (int, error) {
	if strings.Contains(string(p), c.text) {
		c.cancel()
	}
	return len(p), nil
}

func TestInterruptionKeepsEarlierFindings(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := sim.RunFiles(ctx, []string{"testdata/late_race.f90"}, sim.Config{Stderr: cancelAt{"raced", cancel}})
	if err != nil {
		t.Fatal(err)
	}
	findings := result.Findings.Sorted()
	if len(findings) != 2 || findings[0].Code != diag.OutOfBounds || findings[1].Code != diag.Race {
		t.Errorf("want the overrun and the race, got %v", findings)
	}
	if !result.Interrupted || result.Statistics.Committed == 0 || result.Statistics.Aborted == 0 {
		t.Errorf("interrupted is %v, with %+v", result.Interrupted, result.Statistics)
	}
}
