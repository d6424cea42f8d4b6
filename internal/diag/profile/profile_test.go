package profile_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/profile"
	"swsim/internal/driver/build"
	"swsim/sim"
)

const host = `#include <athread.h>
extern void SLAVE_FUN(kernel)();
double data[64][512];
int main(void) {
    athread_init();
    for (int i = 0; i < 2; i++) {
        athread_spawn(kernel, data);
        athread_join();
    }
}
`

// run returns the output of a program. files holds names and texts in turn.
func run(t *testing.T, p *profile.Profile, noHoist bool, files ...string) string {
	t.Helper()
	var paths []string
	for dir := t.TempDir(); len(files) > 0; files = files[2:] {
		paths = append(paths, filepath.Join(dir, files[0]))
		if err := os.WriteFile(paths[len(paths)-1], []byte(files[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var diags diag.List
	built, err := build.Build(paths, &build.Options{Faithful: true}, &diags)
	if err != nil || built == nil {
		t.Fatal(err, diags.Findings[0].Message)
	}
	var out strings.Builder
	result, err := sim.Run(context.Background(), built.Program, sim.Config{Profile: p, Stdout: &out, NoHoist: noHoist})
	if err != nil || result.Findings.HasErrors() {
		t.Fatal(err, result.Findings.Findings[0].Message)
	}
	return out.String()
}

func profileKernel(t *testing.T, body string) *profile.Profile {
	p := &profile.Profile{KeepsEvents: true}
	run(t, p, false, "host.c", host, "slave.c", "#include <simd.h>\n#include <slave.h>\nvoid kernel(double (*data)[512]) {\n"+body+"\n}\n")
	if len(p.Kernels) != 1 || p.Kernels[0].Launches != 2 {
		t.Fatalf("the kernels are %+v, want one with two launches", p.Kernels)
	}
	return p
}

func wantAdvice(t *testing.T, p *profile.Profile, text string) {
	t.Helper()
	if advice := p.Advice(); len(advice) == 0 || !strings.Contains(advice[0].Text, text) {
		t.Errorf("the advice is %+v, want %q first", advice, text)
	}
}

func TestDirectAccessesAreCountedByAddress(t *testing.T) {
	p := profileKernel(t, `double local[100], *from = _MYID < 16 ? data[_MYID] : local;
		for (int i = 0; i < 100; i++) local[i] = i;
		for (int i = 0; i < 100; i++) data[_MYID][100 + i] = from[i];`)
	if total := p.Kernels[0].Total(); total.Loads != 2*16*100 || total.Stores != 2*64*100 {
		t.Errorf("%d loads and %d stores, want 3200 and 12800", total.Loads, total.Stores)
	}
	if peak := p.Kernels[0].PeakLDM; peak < 800 || peak > 1100 {
		t.Errorf("the peak of LDM is %d bytes, want a little over 800", peak)
	}
	wantAdvice(t, p, "direct writes of data")
}

func TestAVectorIsOneAccess(t *testing.T) {
	p := profileKernel(t, `doublev4 v; for (int i = 0; i < 512; i += 4) { simd_load(v, &data[_MYID][i]); simd_store(v + v, &data[_MYID][i]); }`)
	if total := p.Kernels[0].Total(); total.Loads != 2*64*128 || total.Stores != 2*64*128 {
		t.Errorf("%d loads and %d stores, want 16384 of each", total.Loads, total.Stores)
	}
}

const smallGets = `double x[4]; volatile int reply = 0;
	for (int i = 0; i < 128; i++) {
		athread_get(PE_MODE, &data[_MYID][4 * i], x, 32, &reply, 0, 0, 0);
		while (reply != i + 1);
	}`

func TestSmallTransfers(t *testing.T) {
	p := profileKernel(t, smallGets)
	k := p.Kernels[0]
	total := k.Total()
	if total.Transfers != 2*64*128 || total.Bytes != 2*64*4096 {
		t.Errorf("%d transfers of %d bytes, want 16384 of 524288", total.Transfers, total.Bytes)
	}
	// Every cycle belongs to a line, but for one at each call.
	if lines, all := total.Cycles(), k.Cycles*cpe.CPEs; lines > all || lines < all*99/100 {
		t.Errorf("the lines take %d cycles, and the kernel %d", lines, all)
	}
	wantAdvice(t, p, "moves blocks of 32 B")
}

func TestImbalance(t *testing.T) {
	p := profileKernel(t, `volatile double x = 1;
		for (int i = 0; i < (_MYID == 9 ? 40000 : 10000); i++) x = x + 1;
		athread_syn(ARRAY_SCOPE, 0xffff);`)
	work := p.Kernels[0].Work
	if ratio := float64(work[9]) / float64(work[8]); ratio < 3.9 || ratio > 4.1 {
		t.Errorf("CPE 9 does %.2f times the work of CPE 8, want 4", ratio)
	}
	wantAdvice(t, p, "the busiest CPE does 3.8 times")
}

func TestRegions(t *testing.T) {
	p := new(profile.Profile)
	run(t, p, false, "a.f90", `real(8) :: a(8, 6400), b(8, 6400)
a = 1
!$acc parallel loop copyin(a) copyout(b)
do j = 1, 6400
  do i = 1, 8
    b(i, j) = a(i, j)
  end do
end do
end
`)
	var text strings.Builder
	if err := p.Write(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"estimates", "a.f90:3: region in", "12.8k transfers of 800 KB; 0 direct loads", "get a", "put b", "a tile about 32 times as large"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the profile lacks %q:\n%s", want, &text)
		}
	}
}

func TestTrace(t *testing.T) {
	var out bytes.Buffer
	if err := profileKernel(t, smallGets).WriteTrace(&out); err != nil {
		t.Fatal(err)
	}
	var trace struct {
		TraceEvents []struct {
			Name string
			Tid  int
		}
	}
	if err := json.Unmarshal(out.Bytes(), &trace); err != nil {
		t.Fatal(err)
	}
	counts, tracks := map[string]int{}, map[int]bool{}
	for _, e := range trace.TraceEvents {
		counts[e.Name]++
		tracks[e.Tid] = true
	}
	if counts["get"] != 2*64*128 || counts["kernel"] != 2*65 || counts["thread_name"] != 129 || len(tracks) != 130 {
		t.Errorf("the events are %v, on %d tracks", counts, len(tracks))
	}
}

// The cycle counter of a plain run charges a pointer by where it leads, alike in
// both versions of a nest.
func TestClockOfAPlainRun(t *testing.T) {
	const slave = `#include <slave.h>
static long sum(double *x) {
    double s = 0;
    long start = RTC();
    for (int j = 0; j < 4; j++) {
        double *row = x + 100 * j;
        for (int i = 0; i < 100; i++) s += row[i];
    }
    return RTC() - start;
}
void kernel(double *data) {
    double local[400] = {0};
    long near = sum(local), far = sum(data);
    if (_MYID == 0) printf("%ld\n", far - near);
}
`
	for name, got := range map[string]string{
		"hoisted":   run(t, nil, false, "host.c", host, "slave.c", slave),
		"unhoisted": run(t, nil, true, "host.c", host, "slave.c", slave),
		"profiled":  run(t, new(profile.Profile), false, "host.c", host, "slave.c", slave),
	} {
		if want := "111200\n111200\n"; got != want { // 400 loads of 278 cycles
			t.Errorf("%s: main memory takes %q cycles more, want %q", name, got, want)
		}
	}
}
