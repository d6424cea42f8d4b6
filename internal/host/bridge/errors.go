package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
)

var compilerMessage = lazy.Regexp(`(?m)^(.+?):(\d+):(?:(\d+):)?\s+(?:fatal |Fatal )?[Ee]rror: (.*)$`)

// maxToolLines is how much of a tool's output a finding repeats.
const maxToolLines = 30

// Report makes findings of a failure to compile or link native code, and returns any other error.
func Report(err error, code diag.Code, at source.Pos, diags *diag.List) error {
	if err == nil {
		return nil
	}
	if missing, ok := errors.AsType[*native.MissingError](err); ok {
		diags.Errorf(diag.Unsupported, at, "this needs the system's %s, and none is installed", missing.What).Fix = missing.Fix()
		return nil
	}
	if unsupported := native.Supported(); unsupported != nil {
		diags.Errorf(diag.Unsupported, at, "%v", unsupported).Fix = "use `swsim check`, which needs no host"
		return nil
	}
	failure, ok := errors.AsType[*native.ToolError](err)
	if !ok {
		return err
	}
	files := newSources(nil, nil)
	matches := compilerMessage().FindAllStringSubmatch(failure.Output, -1)
	isUsers := false
	for _, match := range matches {
		line, _ := strconv.Atoi(match[2])
		column, _ := strconv.Atoi(match[3]) // it may be missing
		isUsers = isUsers || native.Location{File: match[1], Line: line}.IsUsers()
		diags.Errorf(code, files.named(match[1]).Pos(line, max(column, 1)), "%s", match[4])
	}
	if !isUsers { // only the whole text says what has led to it
		lines := strings.Split(strings.TrimSpace(failure.Output), "\n")
		diags.Errorf(code, at, "%s has failed", failure.Tool).Details = lines[:min(len(lines), maxToolLines)]
	}
	return nil
}

// explain is Report for the linker.
func (p *Program) explain(err error, prog *ir.Program, diags *diag.List) error {
	undefined, ok := errors.AsType[*native.UndefinedError](err)
	if !ok {
		return Report(err, diag.Link, source.Pos{}, diags)
	}
	files := newSources(nil, nil)
	reported := map[string]bool{}
	for _, use := range undefined.Uses {
		if reported[use.Name] {
			continue
		}
		reported[use.Name] = true
		name := native.Demangle(use.Name)
		f := diag.Finding{Code: diag.Link, Pos: files.pos(native.Location{File: use.File, Line: use.Line}), Variable: name,
			Message: "undefined reference to " + name, Fix: "add the file or the library that defines it"}
		_, isSimulated := p.exported[name]
		_, isFortran := p.exported[strings.ToLower(name)+"_"]
		switch {
		case name == link.Main:
			f = diag.Finding{Code: diag.Link, Message: "there is no main program", Reason: diag.MissingMain,
				Fix: "add the file that has it, or use `swsim check`, which needs none"}
		case isSimulated:
			f.Fix = fmt.Sprintf(`declare %s with extern "C"`, name)
		case isFortran:
			f.Fix = fmt.Sprintf(`declare it as %s_, with extern "C"`, strings.ToLower(name))
		case slices.ContainsFunc(prog.Globals, func(g *ir.Global) bool { return g.Name == name }):
			f.Code = diag.Unsupported
			f.Message = fmt.Sprintf("native code cannot reach %s, of which each CPE has its own", name)
			f.Fix = "use it in a C file, or keep it in main memory"
		}
		diags.Add(f)
	}
	return nil
}
