package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"swsim/cpe"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir/link"
)

// Options say how to build. The zero Options suit most programs.
type Options struct {
	IncludeDirs     []string
	Defines         []string // "N=1" or "DEBUG"
	Includes        []string // headers that come before each file of C or C++
	Slaves          []string // paths of files to compile for the CPEs
	Form            syntax.Form
	Kinds           syntax.Kinds
	Preprocess      bool // Fortran files, whatever their names
	FixedLineLength int  // 0 means 72; a negative length means no limit

	Serial                    bool // ignore directives
	OpenMP                    bool // but not those of OpenMP offload
	Compare                   bool // each region runs serially too
	SharedScalars             bool
	MultipleDefinitions       bool
	Faithful, Timed, Debugged bool // as in acc.Options

	Native NativeOptions
	Replay ReplayOptions

	// Hooks are runtime functions that the caller gives the run, beside those of the libraries.
	Hooks []string
	// Sources reads the files that others include.
	Sources source.Reader
	// Partial is as in link.Options. If it is set, Build prunes nothing.
	Partial func(link.Undefined)
	// These four are as in fortran.Options.
	FindNativeModule func(name string) (path string)
	FindModule       func(name string) (*source.File, syntax.Options, bool)
	DefinesModule    func(name string, file *syntax.File)
	ModulesImport    func(map[string]map[string]sema.Import)

	chip cpe.Chip
}

// Chip returns the chip to build for.
func (o *Options) Chip() cpe.Chip {
	if o.chip.Name == "" {
		return cpe.SW26010
	}
	return o.chip
}

// FixedChip returns the name of the chip that a flag or saved IR has chosen, or "".
func (o *Options) FixedChip() string { return o.chip.Name }

// SetChip chooses a chip by its name.
func (o *Options) SetChip(name string) error {
	for _, chip := range []cpe.Chip{cpe.SW26010, cpe.SW26010Pro} {
		if chip.Name == name {
			o.chip = chip
			return nil
		}
	}
	return fmt.Errorf("the chips are %s and %s", cpe.SW26010.Name, cpe.SW26010Pro.Name)
}

// SetFixedLineLength parses a number of columns, or "none".
func (o *Options) SetFixedLineLength(text string) error {
	n, err := strconv.Atoi(text)
	switch {
	case text == "none" || text == "0":
		n = -1
	case err != nil || n < 7:
		return errors.New("give a number of columns, such as 132, or none")
	}
	o.FixedLineLength = n
	return nil
}

// FortranOptions returns how Fortran files are read.
func (o *Options) FortranOptions() syntax.Options {
	defines := o.Defines
	if o.Chip().Pro { // whose compiler is a gfortran
		defines = append([]string{"__sw_64__", "__GFORTRAN__", "__GNUC__=7", "__GNUC_MINOR__=1"}, defines...)
	}
	return syntax.Options{
		IncludeDirs: o.includeDirs(), Defines: defines, Form: o.Form, Preprocess: o.Preprocess,
		FixedLineLength: o.FixedLineLength, IgnoreDirectives: o.Serial, OpenMP: o.OpenMP, Kinds: o.Kinds, Sources: o.Sources,
	}
}

// A choice is a flag whose type lists its values, for help and for completion.
type choice struct {
	values string
	set    func(string) error
}

func (c choice) String() string        { return "" }
func (c choice) Type() string          { return c.values }
func (c choice) Set(text string) error { return c.set(text) }

// AddFlags declares the flags that set o.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&o.IncludeDirs, "include", "I", nil, "search `DIR` for included files")
	flags.StringArrayVarP(&o.Defines, "define", "D", nil, "define the macro `NAME[=VALUE]`")
	flags.StringArrayVar(&o.Slaves, "slave", nil, "compile `FILE` for the CPEs")
	o.AddChipFlag(flags)
	flags.Var(choice{"fixed|free", o.setForm}, "form", "the Fortran source form (default: by the file's suffix); also -ffree-form, -ffixed-form")
	flags.Func("fixed-line-length", "read fixed-form lines to column `N`, or none (default 72); also -ffixed-line-length-N", o.SetFixedLineLength)
	flags.BoolVar(&o.Preprocess, "cpp", false, "preprocess Fortran files whatever their suffix")
	flags.BoolVar(&o.Kinds.WideReal, "r8", false, "make Fortran's default real 8 bytes; also -r8, -fdefault-real-8")
	flags.BoolVar(&o.Kinds.WideInteger, "i8", false, "make Fortran's default integer and logical 8 bytes; also -i8, -fdefault-integer-8")
	flags.BoolVar(&o.Serial, "serial", false, "ignore OpenACC and OpenMP directives, as swafort -host does")
	flags.Var(choice{"shared-scalars", o.assume}, "assume", "keep scalars that no clause names in main memory")
	flags.BoolVar(&o.MultipleDefinitions, "zmuldefs", false, "let the first of two definitions win")
}

// RespellFlags replaces the compilers' spellings of some flags, which users have
// at hand, by those of AddFlags.
func RespellFlags(args []string) []string {
	spellings := map[string]string{
		"-ffree-form": "--form=free", "-ffixed-form": "--form=fixed", "-cpp": "--cpp",
		"-extend-source": "--fixed-line-length=132", "-zmuldefs": "--zmuldefs", "-Wl,-zmuldefs": "--zmuldefs",
		"-r8": "--r8", "-fdefault-real-8": "--r8", "-i8": "--i8", "-fdefault-integer-8": "--i8",
	}
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if columns, ok := strings.CutPrefix(args[i], "-ffixed-line-length-"); ok {
			args[i] = "--fixed-line-length=" + columns
		}
		if isNativeFlag(args[i]) {
			args[i] = "--native-flag=" + args[i]
		}
		args[i] = cmp.Or(spellings[args[i]], args[i])
	}
	return args
}

// AddChipFlag declares --chip alone.
func (o *Options) AddChipFlag(flags *pflag.FlagSet) {
	flags.Var(choice{"sw26010|sw26010-pro", o.SetChip}, "chip", "the processor (default sw26010)")
}

func (o *Options) setForm(name string) error {
	form, ok := map[string]syntax.Form{"fixed": syntax.FixedForm, "free": syntax.FreeForm}[name]
	if !ok {
		return errors.New("the forms are fixed and free")
	}
	o.Form = form
	return nil
}

func (o *Options) assume(name string) error {
	if name != "shared-scalars" {
		return errors.New("the only assumption is shared-scalars")
	}
	o.SharedScalars = true
	return nil
}
