package sim_test

import (
	"context"
	"fmt"
	"os"

	"swsim/sim"
)

func ExampleRunFiles() {
	result, err := sim.RunFiles(context.Background(), []string{"testdata/shift.f90"}, sim.Config{Stdout: os.Stdout})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, f := range result.Findings.Sorted() {
		if f.Severity == sim.Error {
			fmt.Println(f.Pos.FileLine(), f.Severity, f.Code, f.Variable)
		}
	}
	// Output:
	//  done
	// testdata/shift.f90:7 error race u
}
