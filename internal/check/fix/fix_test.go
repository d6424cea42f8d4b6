package fix

import (
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

func TestApply(t *testing.T) {
	toCopy := diag.Repair{Variable: "b", From: "copyout", To: "copy"}
	local := diag.Repair{Variable: "w", To: "local"}
	full := "c$acc parallel loop copyin(" + strings.Repeat("a", 42) + ")"
	for _, c := range []struct {
		name   string
		repair diag.Repair
		text   string
		want   string
	}{
		{"a.f90", toCopy, "!$acc parallel loop copyout(b) ! copyout(b)\nx", "!$acc parallel loop copy(b) ! copyout(b)\nx"},
		{"a.f90", toCopy, "\xef\xbb\xbf !$ACC DATA PCOPYOUT (B(1:n,*))\r\n! \xb2\xe2", "\xef\xbb\xbf !$ACC DATA COPY (B(1:n,*))\r\n! \xb2\xe2"},
		{"a.f90", toCopy, "!$acc data copyout(a, b(:,k), bb)", "!$acc data copyout(a, bb) copy(b(:,k))"},
		{"a.f90", toCopy, "!$acc data copyout(b, & ! note\n\n!$acc& c)\n", "!$acc data copyout(& ! note\n\n!$acc&c) copy(b)\n"},
		{"a.f90", diag.Repair{Variable: "b", From: "copy"}, "!$acc parallel loop copy(b) tile(2)\n", "!$acc parallel loop tile(2)\n"},
		{"a.f90", diag.Repair{Variable: "s", To: "reduction", Operator: "&&"}, "!$acc parallel loop  ! x\n", "!$acc parallel loop reduction(.and.:s)  ! x\n"},
		{"a.f", local, "C$ACC PARALLEL LOOP\nC$ACC& COPY(A)\nC$ACC LOOP\n", "C$ACC PARALLEL LOOP\nC$ACC& COPY(A) LOCAL(w)\nC$ACC LOOP\n"},
		{"a.f", local, full + "\r\n", full + "\r\nc$acc& local(w)\r\n"},
		{"a.f", toCopy, "c$acc data copyout(b)" + strings.Repeat(" ", 51) + "SEQ00010", "c$acc data copy(b)" + strings.Repeat(" ", 54) + "SEQ00010"},
		{"a.f", toCopy, "c$acc data copyout(b)" + strings.Repeat(" ", 48) + "cop\nc$acc&y(a)", "c$acc data copy   (b)" + strings.Repeat(" ", 48) + "cop\nc$acc&y(a)"},
		{"a.c", toCopy, "#pragma acc data \\\n copyout(B, b[0:n]) // x\n", "#pragma acc data \\\n copyout(B) copy(b[0:n]) // x\n"},
		{"a.c", toCopy, "PARALLEL(copyout(b))\n", "PARALLEL(copyout(b))\n"},
	} {
		c.repair.Directive = source.Pos{Line: 1}
		if got := string(Apply([]byte(c.text), Form{IsC: c.name == "a.c", IsFixed: c.name == "a.f"}, []diag.Repair{c.repair, c.repair})); got != c.want {
			t.Errorf("%q\n\tgot  %q\n\twant %q", c.text, got, c.want)
		}
	}
}
