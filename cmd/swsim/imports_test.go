package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestImportsRunOneWay pins the layers of docs/architecture.md, counting indirect imports too.
func TestImportsRunOneWay(t *testing.T) {
	const (
		engine    = `memory|compile|cpe|dma|ldm`
		libraries = `rt$|rt/(accrt|athread|fortranrt|libc|mpi|opencl|pthread)`
		drivers   = `sim|driver|check|debug`
		faces     = `diag/report|debug/repl|debug/dap`
	)
	rules := []struct{ importers, forbidden string }{
		{`decoder`, `diag|ir|front|` + engine + `|` + drivers},
		{`diag/source|host/lazy`, `.*`},
		{`diag$|ir|diag/report`, `front|acc|analysis|` + engine + `|` + drivers},
		{`front|acc|analysis`, engine + `|` + drivers + `|` + faces},
		{`analysis/effects`, `acc|analysis/depend|analysis/reach`},
		{engine + `|rt`, `front/(c|fortran)|` + drivers + `|` + faces},
		{`memory|ldm|compile/exe`, `cpe|dma|compile/(instrument|codegen)`},
		{`cpe`, `dma|compile/(instrument|codegen)|` + libraries},
		{`sim|driver|check|debug$`, `debug/repl|debug/dap`},
		{`sim|driver/build|check/harness`, `driver/launch|driver/toolchain|check$|debug`},
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "swsim/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		under := func(folders string) *regexp.Regexp {
			return regexp.MustCompile(`^swsim/(internal/)?(` + folders + `)($|/)`)
		}
		importers, forbidden, ruled := under(rule.importers), under(rule.forbidden), 0
		for line := range strings.Lines(string(listing)) {
			if paths := strings.Fields(line); importers.MatchString(paths[0]) {
				ruled++
				for _, path := range paths[1:] {
					if forbidden.MatchString(path) {
						t.Errorf("%s depends on %s", paths[0], path)
					}
				}
			}
		}
		if ruled == 0 {
			t.Errorf("no package is one of %s", rule.importers)
		}
	}
}
