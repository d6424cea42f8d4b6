package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"swsim/internal/check/harness"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/host/lazy"
)

var modulePattern = lazy.Regexp(`(?i)^\s*(module\s+|use\b\s*(?:,\s*\w+\s*)?(?:::)?\s*|submodule\s*\(\s*)(\w+)\s*($|[,;:)!&])`)

// scanModules returns the modules that a Fortran file seems to define and to use.
func scanModules(f *source.File) (defines, uses []string) {
	for _, line := range f.Lines() {
		if first := strings.TrimLeft(string(line[:min(len(line), 80)]), " \t") + " "; !strings.Contains("muMU", first[:1]) && !strings.HasPrefix(strings.ToLower(first), "subm") {
			continue
		}
		if match := modulePattern().FindSubmatch(line); match != nil && match[1][0]|0x20 == 'm' {
			defines = append(defines, strings.ToLower(string(match[2])))
		} else if match != nil {
			uses = append(uses, strings.ToLower(string(match[2])))
		}
	}
	return defines, uses
}

func (f *file) leader() *file {
	for f.group != nil {
		f = f.group
	}
	return f
}

// definer returns the nearest file that defines a module, or nil.
func (t *tree) definer(module string, user *file) *file {
	if len(t.modules[module]) == 0 {
		return nil
	}
	return slices.MaxFunc(t.modules[module], func(a, b *file) int {
		return cmp.Compare(harness.Nearness(user.File.Name, a.File.Name), harness.Nearness(user.File.Name, b.File.Name))
	})
}

// groups joins the files that share modules, but never two that define the same one.
func (t *tree) groups() (groups [][]*file) {
	uses, defined := map[*file][]string{}, map[*file]map[string]bool{}
	for _, f := range t.files {
		if defined[f] = map[string]bool{}; f.Kind == build.Fortran {
			var names []string
			names, uses[f] = scanModules(f.File)
			for _, name := range names {
				t.modules[name], defined[f][name] = append(t.modules[name], f), true
			}
		}
	}
	for _, f := range t.files {
		for _, name := range uses[f] {
			definer := t.definer(name, f)
			if definer == nil {
				continue
			}
			small, large := f.leader(), definer.leader()
			if len(defined[small]) > len(defined[large]) {
				small, large = large, small
			}
			if small != large && !slices.ContainsFunc(slices.Collect(maps.Keys(defined[small])), func(name string) bool { return defined[large][name] }) {
				small.group = large
				maps.Copy(defined[large], defined[small])
			}
		}
	}
	places := map[*file]int{}
	for _, f := range t.files {
		place, known := places[f.leader()]
		if !known {
			place, places[f.leader()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], f)
	}
	return groups
}
