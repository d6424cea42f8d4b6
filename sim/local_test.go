package sim_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"swsim/sim"
)

// localKernel returns CPE code that uses buffers of which parts are unset or in flight.
func localKernel(r *rand.Rand) string {
	text := `#include <slave.h>
#include <stdio.h>
#include <string.h>
extern double grid[2][64][32];
void slave_kernel(int *step) {
  int id = athread_get_id(-1), sent = 0, zero = *step / 9;
  if (id > 1) return;
  volatile int reply = 0;
  double a[48], b[48], *c = ldm_malloc(384), sum = 0;
  int m[48], n[48];
  char e[48], f[48];
  struct pair { int set, unset; char mark; } pairs[48], half;
  half.set = 1;
  struct { int k[2]; double x; } s, t = {{1, 2}, 3};
`
	text += []string{"", "  memset(pairs, 0, sizeof pairs);\n"}[r.IntN(2)] + []string{"", "  (&half)[zero].set = 2;\n"}[r.IntN(2)]
	for _, name := range []string{"a", "b", "c", "m", "n", "e", "f"} {
		if r.IntN(8) > 0 {
			text += fmt.Sprintf("  for (int i = 0; i < %d; i++) %s[i] = i;\n", 48-r.IntN(2)*r.IntN(2)*r.IntN(24), name)
		}
	}
	for range 3 + r.IntN(6) {
		pick := func(names string) string { return string(names[r.IntN(len(names))]) }
		names := []string{"abc", "mn", "ef"}[r.IntN(3)]
		x, y, from, count := pick(names), pick(names), r.IntN(2)*r.IntN(8), 1+r.IntN(40)
		loop := fmt.Sprintf("for (int i = %d; i < %d + zero; i++) ", from, from+count)
		size := fmt.Sprintf("(%d + zero) * sizeof *%s", count, x)
		statements := []string{
			loop + x + "[i] = i % 9;",
			loop + x + "[i] = " + y + "[i];",
			loop + x + "[i] += " + y + "[i] / 2;",
			loop + "if (i % 3) " + x + "[i] = 1;",
			loop + x + "[i * 7 % 48] = " + y + "[i * 5 % 48];",
			loop + "{ " + x + "[i] = " + y + "[i]; " + x + "[i] = 2; }",
			loop + "if (" + x + "[i * 7 % 48] > 3) sum++;",
			"{ int u; for (int k = 0; k < 2 + zero; k++) " + loop + "{ " + x + "[i] = u; u = i % 2; } }",
			"{ int u; " + loop + "{ " + x + "[i] = u; " + x + "[i] = i % 2; } }",
			loop + "{ pairs[i] = half; pairs[i].unset = pairs[i].mark = i % 2; } " + loop + "if (pairs[i].unset + pairs[i].mark) sum++;",
			loop + "{ pairs[i] = half; pairs[i].set = 0; " + []string{"", "} " + loop + "{ "}[r.IntN(2)] + "if (pairs[i]." + []string{"set", "set", "unset", "mark"}[r.IntN(4)] + ") sum++; }",
			loop + "sum += " + x + "[i];",
			"for (int k = 0; k < 2 + zero; k++) { " + loop + x + "[i] = k; sum += " + y + "[k * 47]; }",
			fmt.Sprintf("for (int i = 0; i < %d + zero; i += 2) %s[i] = 4;", count, x),
			fmt.Sprintf("memmove(%s + %d, %s, %s);", x, from, y, size),
			fmt.Sprintf("memset(%s + %d, 0, %s);", x, from, size),
			fmt.Sprintf("athread_get(PE_MODE, grid[0][id], %s + %d, %d, (void *)&reply, 0, 0, 0); sent++;", pick("abc"), from*2, 8*min(count, 32)) +
				strings.Repeat(" while (reply != sent);", min(1, r.IntN(6))),
			fmt.Sprintf("s.k[%d] = %s[%d]; s.x = 1; t = s; sum += t.k[%d];", r.IntN(2), pick("mn"), r.IntN(48), r.IntN(2)),
		}
		text += "  " + statements[r.IntN(len(statements))] + "\n"
	}
	return text + fmt.Sprintf(`  while (reply != sent);
  for (int i = 0; i < 48; i++) sum += %c[i] * i;
  printf("%%g\n", sum);
  ldm_free(c, 384);
}
`, "abcmnef"[r.IntN(7)])
}

func TestLocalMemoryAgreesWithPerAccessChecks(t *testing.T) {
	clean, runs := 0, 12**batches
	for seed := range uint64(runs) {
		kernel := localKernel(rand.New(rand.NewPCG(seed, 3)))
		want, result := transcript(t, sim.Config{NoHoist: true}, "host.c", kernelHost, "slave.c", kernel)
		got, _ := transcript(t, sim.Config{Order: sim.Order(seed % 3)}, "host.c", kernelHost, "slave.c", kernel)
		if got != want {
			t.Errorf("seed %d:\n%s\nwith a check on each access:\n%s\nfor\n%s", seed, got, want, kernel)
		}
		if len(result.Findings.Findings) == 0 {
			clean++
		}
	}
	if clean < runs/10 || clean > runs*9/10 {
		t.Errorf("%d of %d kernels have no findings", clean, runs)
	}
}
