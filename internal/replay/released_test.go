package replay_test

import (
	"strings"
	"testing"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/driver/launch"
)

// The files of testdata/version1 were recorded by cmd/swsim/testdata/replay.txtar. They must not be made anew.
func TestFirstVersionReplays(t *testing.T) {
	var stderr strings.Builder
	opts := &launch.Options{Ranks: 1, CPEs: cpe.CPEs, Stderr: &stderr}
	opts.Replay.Dir = "testdata/version1"
	outcome, err := launch.Run(t.Context(), []string{"testdata/model.f90", "testdata/kernel.c"}, opts)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Count(stderr.String(), "gives the recorded results") != 3 {
		t.Errorf("not all three calls match:\n%s", &stderr)
	}
	if found := outcome.Findings.Findings; len(found) != 1 || found[0].Code != diag.OutOfBounds || found[0].Pos.Line != 25 {
		t.Errorf("want only the overrun at line 25, got %v", found)
	}
}
