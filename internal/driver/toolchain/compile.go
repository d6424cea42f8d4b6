package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/host/atomicfile"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
	"swsim/internal/ir/irtext"
	"swsim/internal/ir/link"
)

// A Driver is one stand-in compiler.
type Driver struct {
	Name        string
	DefaultChip string
	Swsim       string // the absolute path that linked programs call
	Version     string
	Stdout      io.Writer
}

// Run does what the real compiler would with args.
func (d Driver) Run(args []string, diags *diag.List) error {
	in := &invocation{compiler: compilers[d.Name]}
	if err := in.parse(args); err != nil {
		return err
	}
	switch {
	case in.wantsVersion && len(in.operands) == 0:
		_, err := fmt.Fprintf(d.Stdout, "%s: a stand-in from swsim %s\n", d.Name, d.Version)
		return err
	case len(in.operands) == 0:
		return errors.New("no input files")
	case in.wantsDeps:
		diags.Reportf(diag.Note, diag.Unsupported, source.Pos{}, "%s writes no dependency file: after changing a header, rebuild everything", d.Name)
	}
	in.Serial = !in.openACC
	if in.chip != "" {
		if err := in.SetChip(in.chip); err != nil {
			return err
		}
	}
	inputs, members, err := in.load(diags)
	if err != nil || diags.HasErrors() {
		return err
	}
	if in.chip = in.FixedChip(); in.chip == "" {
		if err := in.SetChip(d.DefaultChip); err != nil {
			return err
		}
	}
	modules := in.useModuleFiles(diags)
	units := build.Compile(inputs, &in.Options, diags)
	if diags.HasErrors() {
		return nil
	}
	if err := modules.write(); err != nil {
		return err
	}
	switch in.stage {
	case syntaxOnly:
		return nil
	case object, assembly:
		return in.writeObjects(inputs, units)
	case executable:
		return in.link(d.Swsim, link.Select(units, members), diags)
	case shared:
		yieldToProgram(units)
	}
	return in.write(cmp.Or(in.output, "a.out"), in.text(link.Select(units, members)), 0o666)
}

func (in *invocation) text(units []*ir.Unit) []byte {
	return irtext.Print(&irtext.File{Units: units, Chip: in.chip, MultipleDefinitions: in.MultipleDefinitions}, irtext.PrintOptions{Sources: true})
}

func (in *invocation) writeObjects(inputs []build.Input, units []*ir.Unit) error {
	if in.output != "" && len(inputs) > 1 {
		return errors.New("-o cannot name the objects of several files")
	}
	suffix := map[stage]string{object: ".o", assembly: ".s"}[in.stage]
	for _, input := range inputs {
		n := 1
		if input.Saved != nil {
			n = len(input.Saved.Units)
		}
		base := filepath.Base(input.File.Name)
		if err := in.write(cmp.Or(in.output, strings.TrimSuffix(base, filepath.Ext(base))+suffix), in.text(units[:n]), 0o666); err != nil {
			return err
		}
		units = units[n:]
	}
	return nil
}

func (in *invocation) link(swsim string, units []*ir.Unit, diags *diag.List) error {
	in.chip = in.Chip().Name
	text := in.text(units) // first, since linking changes them
	if build.Link(units, &in.Options, diags); diags.HasErrors() {
		return nil
	}
	return in.write(cmp.Or(in.output, "a.out"), append([]byte(preamble(swsim)), text...), 0o777)
}

// write replaces an output file, which like a linker's does not inherit its mode.
func (in *invocation) write(path string, text []byte, perm os.FileMode) error {
	if kind := build.KindOf(ospath.Identity(path)); kind == build.Fortran || kind == build.C {
		return fmt.Errorf("the output %s would replace a source file", path)
	}
	if old, err := os.Lstat(path); err == nil && old.Mode().IsRegular() && !atomicfile.IsStream(path) && old.Mode()&0o100 != perm&0o100 {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return atomicfile.Replace(path, text, perm)
}

// yieldToProgram lets a program override what a shared library defines.
func yieldToProgram(units []*ir.Unit) {
	weaken := func(linkage *ir.Linkage) {
		if *linkage == ir.Exported {
			*linkage = ir.Weak
		}
	}
	for _, unit := range units {
		for _, f := range unit.Funcs {
			weaken(&f.Linkage)
		}
		for _, g := range unit.Globals {
			weaken(&g.Linkage)
		}
	}
}
