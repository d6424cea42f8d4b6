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
		frontEnds = `fortran|c`
		engine    = `memory|exe|race|instrument|codegen|wasm|cpe|dma|ldm`
		drivers   = `sim|build|launch|check|harness|debug|toolchain`
		faces     = `report|repl|dap`
	)
	rules := []struct{ importers, forbidden string }{
		{`decoder`, `source|diag|ir|` + frontEnds + `|` + engine + `|` + drivers + `|` + faces},
		{`source|lazy`, `.*`},
		{`diag|ir|irtext|link|report`, frontEnds + `|acc|` + engine + `|` + drivers},
		{frontEnds + `|acc|depend`, engine + `|` + drivers + `|` + faces},
		{engine + `|rt`, frontEnds + `|` + drivers + `|` + faces},
		{`memory|ldm|exe`, `cpe|dma|instrument|codegen`},
		{`cpe`, `dma|rt|instrument|codegen`},
		{drivers, `repl|dap`},
		{`sim|build|harness`, `launch|check|debug|toolchain`},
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
