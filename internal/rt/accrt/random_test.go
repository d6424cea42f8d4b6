package accrt_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"swsim/internal/diag"
)

// grammar makes loop bodies that move an index k and a pointer p about, near the
// iteration's own row, and use them. A name in capitals stands for one of its
// alternatives, of which the first ends the recursion.
var grammar = map[string][]string{
	"BODY":  {"USE", "STEP USE", "STEP STEP USE", "USE STEP USE"},
	"USE":   {"a[k] += 1;", "*p += 1;", "p[SMALL] += 1;", "a[i * n + SMALL] += b[k] + 1;", "fill(p, SMALL);", "fill(&a[k], SMALL);", "rows[i][SMALL] += 1;", "grid[i][2 + j % 2] += grid[i + SMALL % 2][j & 1] + 1;", "a[START] += 1;"},
	"STEP":  {"k += SMALL;", "k++;", "p++;", "p = a + k;", "k = START;", "move(&k, SMALL);", "k = next(k, SMALL);", "*q += SMALL;", "if (TEST) { STEP }", "if (TEST) { STEP } else { BODY }", "LOOP { BODY }", "LOOP { STEP }", "LOOP { STEP EXIT BODY }", "do { BODY } while (--fuel > 0);", "if (k > i * n + SMALL) k = i * n + SMALL;"},
	"LOOP":  {"for (int j = 0; j < 2; j++)", "for (int j = BOUND; j <= BOUND; j++)", "for (int j = m; j > BOUND; j--)", "for (int j = i % 2; j < 4; j += 2)", "for (int j = 0; j < m; j += m - 1)", "for (int j = start[i]; j < start[i + 1]; j++)"},
	"EXIT":  {"if (TEST) break;", "if (TEST) continue;", "if (TEST) goto last;"},
	"TEST":  {"i == 2", "j > 0", "i % 2", "k < i * n + 2", "m > 2"},
	"BOUND": {"1", "0", "2", "m", "(i & 1)", "(i % 3)", "(i / 3)", "start[2]", "(m - 4)"},
	"SMALL": {"1", "0", "j", "(j < 2 ? j : 2)", "BOUND", "BOUND", "BOUND"},
	"START": {"i * n", "i * n + SMALL", "n * (i + 1) - SMALL", "j", "i + j * 8", "i / 2 * 2 * n + i % 2 * n"},
}

var nonterminal = regexp.MustCompile(`[A-Z]+`)

func expand(random *rand.Rand, text string, depth int) string {
	return nonterminal.ReplaceAllStringFunc(text, func(name string) string {
		choices := grammar[name]
		if depth > 4 && (name == "BODY" || name == "STEP") {
			choices = choices[:1]
		}
		return expand(random, choices[random.IntN(len(choices))], depth+1)
	})
}

// TestNoProofOfARace compares proofs with what tracking every access finds.
func TestNoProofOfARace(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	program := `#include <stdlib.h>
int start[] = {0, 2, 2, 3, 5, 6, 8}, grid[40][8];
static void fill(int *x, int count) { for (int j = 0; j < count; j++) *x++ += 1; }
static void move(int *k, int by) { if (by == 2) return; *k += by; }
static int next(int k, int by) { for (int j = 0; j < by; j++) if (j == 2) return k; return k + by; }
`
	calls := ""
	var bodies []string
	for n := range 200 {
		bodies = append(bodies, expand(random, "STEP BODY last: USE", 0))
		program += fmt.Sprintf(`void loop%d(int *a, int *b, int **rows, int n, int m) {
#pragma acc parallel loop
for (int i = 1; i < 6; i++) { int j = 0, k = i * n, *q = &k, fuel = 2, *p = a + k; %s }
}
`, n, bodies[n])
		calls += fmt.Sprintf("loop%d(a, a + %d, rows, %d, 3);\n", n, []int{0, 1, 3000}[random.IntN(3)], []int{1, 2, 2, 3, 4, 6, -3}[random.IntN(7)])
	}
	proved, findings := inspector(t, "a.c", program+`int main(void) {
int *a = (int *)calloc(20000, 4) + 10000, *block = calloc(100, 4), *rows[6];
for (int i = 0; i < 6; i++) rows[i] = block + 4 + 3 * i;
`+calls+"}\n")
	if len(proved) != len(bodies) {
		t.Fatalf("%d launches, and findings %v", len(proved), findings)
	}
	races := map[int]bool{} // by the line of the region
	for _, f := range findings {
		if f.Code != diag.Race {
			t.Errorf("line %d: %s [%s]", f.Pos.Line, f.Message, f.Code)
		}
		races[int(f.Region.Line)] = true
	}
	clean, quick := 0, 0
	for n, body := range bodies {
		racy := races[7+4*n]
		if racy && proved[n] {
			t.Errorf("this races, and is proved not to: %s\n%s", body, strings.Split(calls, "\n")[n])
		}
		if !racy {
			clean++
		}
		if proved[n] {
			quick++
		}
	}
	if quick < clean/4 || clean > len(bodies)*4/5 {
		t.Errorf("of %d loops, %d are independent and %d are proved to be", len(bodies), clean, quick)
	}
}
