package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/host/atomicfile"
	"swsim/internal/host/native"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
	"swsim/internal/ir/irtext"
)

// A Driver is one stand-in compiler.
type Driver struct {
	Name        string
	DefaultChip string
	SystemMPI   bool
	Swsim       string // the absolute path that linked programs call
	Version     string
	Stdin       io.Reader
	Stdout      io.Writer
}

// Run does what the real compiler would with args.
func (d Driver) Run(args []string, diags *diag.List) error {
	in := &invocation{compiler: compilers[d.Name]}
	if err := in.parse(args); err != nil {
		return err
	}
	switch {
	case in.query != nil:
		_, err := fmt.Fprintln(d.Stdout, in.query(d, in, args))
		return err
	case in.wantsVersion && len(in.operands) == 0:
		_, err := fmt.Fprintf(d.Stdout, "%s: a stand-in from swsim %s\n", d.Name, d.Version)
		return err
	case len(in.operands) == 0:
		return errors.New("no input files")
	case in.wantsVersion && in.stage == executable: // autoconf looks for a library in this
		fmt.Fprintf(d.Stdout, "%s: a stand-in from swsim %s, with -lm built in\n", d.Name, d.Version)
	}
	in.Serial = !in.openACC
	if in.chip != "" {
		if err := in.SetChip(in.chip); err != nil {
			return err
		}
	}
	in.Sources = in.depends.reader
	inputs, err := in.load(d.Stdin, diags)
	if in.temporary != "" {
		defer os.Remove(in.temporary)
	}
	if err != nil || diags.HasErrors() {
		return err
	}
	in.Native.SystemMPI = d.SystemMPI
	in.Native.IsMPIChosen = true
	if err := in.ChooseMPI(inputs, diags); err != nil || diags.HasErrors() {
		return err
	}
	if in.chip = in.FixedChip(); in.chip == "" {
		if err := in.SetChip(d.DefaultChip); err != nil {
			return err
		}
	}
	if in.stage == preprocessed {
		return in.preprocessAll(inputs, d.Stdout, diags)
	}
	modules := in.useModuleFiles(diags)
	units := build.Compile(inputs, &in.Options, diags)
	if diags.HasErrors() {
		return nil
	}
	if err := modules.write(); err != nil {
		return err
	}
	for _, input := range inputs {
		if err := in.writeRule(input, in.output); err != nil {
			return err
		}
	}
	switch in.stage {
	case syntaxOnly:
		return nil
	case object, assembly:
		return in.writeObjects(inputs, units)
	}
	in.wrap(inputs, units)
	switch in.stage {
	case executable:
		return in.link(d.Swsim, build.Select(inputs, units), inputs, diags)
	case shared:
		yieldToProgram(units)
	}
	text := in.object(build.Select(inputs, units))
	var objects []*native.Object
	for _, input := range inputs {
		if input.Native != nil && !input.Native.IsLibrary {
			objects = append(objects, input.Native.Objects...)
		}
	}
	if len(objects) > 0 {
		text = build.Bundle(text, objects)
	}
	return in.write(cmp.Or(in.output, "a.out"), text, 0o666)
}

func (in *invocation) text(units []*ir.Unit) []byte {
	return irtext.Print(&irtext.File{Units: units, Chip: in.chip, MultipleDefinitions: in.MultipleDefinitions}, irtext.PrintOptions{Sources: true})
}

// object returns the contents of an object file, or under -S its bare IR.
func (in *invocation) object(units []*ir.Unit) []byte {
	if in.stage == assembly {
		return in.text(units)
	}
	return build.Object(units, in.text(units))
}

func (in *invocation) writeObjects(inputs []build.Input, units []*ir.Unit) error {
	if in.output != "" && len(inputs) > 1 {
		return errors.New("-o cannot name the objects of several files")
	}
	suffix := map[stage]string{object: ".o", assembly: ".s"}[in.stage]
	for _, input := range inputs {
		n := input.UnitCount()
		text := in.object(units[:n])
		if input.Native != nil && len(input.Native.Objects) == 1 {
			text = input.Native.Objects[0].Bytes()
		}
		if err := in.write(cmp.Or(in.output, withSuffix(filepath.Base(input.File.Name), suffix)), text, 0o666); err != nil {
			return err
		}
		units = units[n:]
	}
	return nil
}

func (in *invocation) link(swsim string, units []*ir.Unit, inputs []build.Input, diags *diag.List) error {
	in.chip = in.Chip().Name
	text := in.text(units) // first, since linking changes them
	_, host, err := build.LinkAll(units, inputs, &in.Options, diags)
	if err != nil || diags.HasErrors() {
		return err
	}
	text = append([]byte(preamble(swsim)), text...)
	if host != nil {
		text = host.Executable.AttachTo(text)
	}
	return in.write(cmp.Or(in.output, "a.out"), text, 0o777)
}

// write replaces an output file, which like a linker's does not inherit its mode.
func (in *invocation) write(path string, text []byte, perm os.FileMode) error {
	if build.KindOf(ospath.Identity(path)).IsSource() {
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
