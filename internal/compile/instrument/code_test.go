package instrument_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestDivisionByConstants(t *testing.T) {
	text, want := "#include <stdio.h>\nint main(void) {\n", ""
	for _, n := range []int32{3, 5, 7, 10, 641, 65537, 1000000007, 1<<30 + 1, 1<<31 - 1} {
		for _, x := range []int32{0, 1, n - 1, n, n + 1, -n, -1, -2, -1 << 31, 1<<31 - 1, int32(^uint32(0) / uint32(n) * uint32(n))} {
			text += fmt.Sprintf("{ volatile int x = %dL; printf(\"%%d %%d %%u %%u\\n\", x / %d, x %% %[2]d, x / %[2]du, x %% %[2]du); }\n", x, n)
			want += fmt.Sprintln(x/n, x%n, uint32(x)/uint32(n), uint32(x)%uint32(n))
		}
	}
	got, _ := outcome(t, compile(t, map[string]string{"divide.c": text + "}\n"}), false)
	for i, line := range strings.Split(strings.TrimSpace(want), "\n") {
		if got[i] != line {
			t.Errorf("case %d: got %s, want %s", i, got[i], line)
		}
	}
}

// A long list of statements is cut into stages, which its jumps may cross.
func TestLongListOfBranches(t *testing.T) {
	const steps = 900
	text := "#include <stdio.h>\nint main(void) {\nunsigned s = 1;\n"
	sum, resume := uint32(1), 0
	for i := range steps {
		text += fmt.Sprintf("at%d: s = s * 31 + %[1]d; if (s %% 97 == 0) goto at%d;\n", i, min(i+70, steps))
		if i >= resume {
			sum = sum*31 + uint32(i)
			if sum%97 == 0 {
				resume = i + 70
			}
		}
	}
	text += fmt.Sprintf("at%d: printf(\"%%u\\n\", s);\n}\n", steps)
	if got, _ := outcome(t, compile(t, map[string]string{"long.c": text}), false); got[0] != fmt.Sprint(sum) || resume == 0 {
		t.Errorf("got %s, want %d after a jump", got, sum)
	}
}
