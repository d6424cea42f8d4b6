package toolchain

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
)

// depends makes the rules for make that -M and its kin ask for.
type depends struct {
	isWanted bool
	isAlone  bool // the rules are the only output
	isPhony  bool // each header gets an empty rule, so that it may be removed
	path     string
	targets  []string

	lock sync.Mutex // files are compiled on all cores
	read []string
}

func (d *depends) add(paths ...string) {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.read = append(d.read, paths...)
}

// reader is the source.Reader that notes the included files.
func (d *depends) reader(path string) (*source.File, error) {
	file, err := source.Read(path)
	if err == nil {
		d.add(path)
	}
	return file, err
}

var quoteForMake = strings.NewReplacer(" ", `\ `, "\t", "\\\t", "#", `\#`, "$", "$$").Replace

// rule returns that for the object of an input. Files that are compiled together get the headers of them all.
func (d *depends) rule(input build.Input, object string) []byte {
	targets := d.targets
	if targets == nil {
		targets = []string{quoteForMake(cmp.Or(object, withSuffix(filepath.Base(input.File.Name), ".o")))}
	}
	headers := slices.Clone(d.read)
	if input.Native != nil {
		for _, o := range input.Native.Objects {
			headers = append(headers, o.Included()...)
		}
	}
	text := strings.Join(targets, " ") + ": " + quoteForMake(input.File.Name)
	var phony string
	for _, header := range slices.Compact(slices.Sorted(slices.Values(headers))) {
		text += " \\\n " + quoteForMake(header)
		if d.isPhony {
			phony += "\n" + quoteForMake(header) + ":\n"
		}
	}
	return []byte(text + "\n" + phony)
}

func withSuffix(path, suffix string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + suffix
}

// writeRule serves -MD for one input. output is what -o names, if that is made of it.
func (in *invocation) writeRule(input build.Input, output string) error {
	if !in.depends.isWanted || input.Saved != nil || input.Kind == build.Other {
		return nil
	}
	path := cmp.Or(in.depends.path, withSuffix(cmp.Or(output, filepath.Base(input.File.Name)), ".d"))
	return in.write(path, in.depends.rule(input, output), 0o666)
}
