package build

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/front/headers"
	"swsim/internal/host/bridge"
	"swsim/internal/host/lazy"
	"swsim/internal/host/native"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/rt"
	"swsim/internal/rt/catalog"
)

// NativeOptions say how to build the code that is not simulated.
type NativeOptions struct {
	Files       []string // C and Fortran that is built natively
	Libraries   []string // as -l names them
	LibraryDirs []string
	Flags       []string // for the system's compilers
	SystemMPI   bool
	// IsMPIChosen keeps a library that needs the system's MPI from setting SystemMPI.
	IsMPIChosen bool

	mpi    *native.SystemMPI
	linked *native.Executable // of a linked program
}

// AddFlags declares the flags that set o.
func (o *NativeOptions) AddFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.Files, "native", nil, "build the C or Fortran `FILE` natively, as C++ is: outside the checks and the sandbox")
	flags.StringArrayVarP(&o.Libraries, "library", "l", nil, "link with the library `NAME`")
	flags.StringArrayVarP(&o.LibraryDirs, "library-dir", "L", nil, "search `DIR` for libraries")
	flags.StringArrayVar(&o.Flags, "native-flag", nil, "pass `FLAG` to the compiler of native code; also -std=, -O0 to -O3, -fopenmp")
	o.AddMPIFlag(flags)
}

// AddMPIFlag declares --mpi alone.
func (o *NativeOptions) AddMPIFlag(flags *pflag.FlagSet) {
	flags.Var(choice{"swsim|system", o.setMPI}, "mpi", "whose MPI library to use (default swsim)")
}

func (o *NativeOptions) setMPI(name string) error {
	if name != "swsim" && name != "system" {
		return errors.New("the choices are swsim and system")
	}
	o.SystemMPI = name == "system"
	o.IsMPIChosen = true
	return nil
}

var nativeFlag = lazy.Regexp(`^-(O[0-3sg]?|std=\S+|stdlib=\S+|fopenmp|pthread|f(no-)?(exceptions|rtti|strict-aliasing|inline|wrapv|concepts|coroutines)|f(template|constexpr)-\S+)$`)

// isNativeFlag reports whether a flag of the real compilers means the same to the system's.
func isNativeFlag(flag string) bool { return nativeFlag().MatchString(flag) }

// AddCompilerFlag keeps a flag of a stand-in, if it concerns native code.
func (o *NativeOptions) AddCompilerFlag(flag string) {
	if isNativeFlag(flag) {
		o.Flags = append(o.Flags, flag)
	}
}

// BuildNatively sends a source file to the system's compiler.
func (in *Input) BuildNatively() {
	if in.Kind.IsSource() {
		in.Native = &native.Input{Path: in.File.Name}
	}
}

// UnitCount returns how many units Compile makes of the input.
func (in *Input) UnitCount() int {
	switch {
	case in.Native != nil:
		return 0
	case in.Saved != nil:
		return len(in.Saved.Units)
	}
	return 1
}

func isNativeObject(head []byte) bool {
	return native.IsELF(head) && native.FormatOf(head) == native.Relocatable
}

func isSharedLibrary(path string, head []byte) bool {
	isNamedSo := strings.HasSuffix(path, ".so") || strings.Contains(path, ".so.")
	return isNamedSo && native.IsELF(head) && native.FormatOf(head) == native.SharedLibrary || isLinkerScript(path)
}

// isLinkerScript reports whether a library is a text that names the real ones, as some of the system's are.
func isLinkerScript(path string) bool {
	if !strings.HasSuffix(path, ".so") && !strings.HasSuffix(path, ".a") {
		return false
	}
	head := readHead(path)
	return bytes.HasPrefix(head, []byte("/* GNU ld script")) || bytes.HasPrefix(head, []byte("INPUT")) || bytes.HasPrefix(head, []byte("GROUP"))
}

// builtIn are the libraries whose place the runtime takes, or that native code gets anyway.
var builtIn = strings.Fields("c m dl rt pthread gcc gcc_s gfortran fortran stdc++ mpi mpich mpifort mpicxx mpi_cxx slave athread m_slave c_slave gptl swlu swlu_mpi swperf OpenCL")

// FindLibrary returns the path of the library that -l names, or "" if there is none to read.
func (o *Options) FindLibrary(name string, diags *diag.List) string {
	isBuiltIn := slices.Contains(builtIn, name)
	for _, dir := range o.Native.LibraryDirs {
		if isBuiltIn && (strings.HasPrefix(dir, "/usr/") || strings.HasPrefix(dir, "/lib")) {
			continue // this machine's own
		}
		for _, suffix := range []string{".so", ".a"} {
			if path := ospath.Join(dir, "lib"+name+suffix); isRegular(path) && !(isBuiltIn && isForRealMachine(path)) {
				return path
			}
		}
	}
	if isBuiltIn {
		return ""
	}
	path, err := native.FindLibrary(name)
	if err != nil {
		diags.Reportf(diag.Warning, diag.Link, source.Pos{}, "the program is linked without -l%s: %v", name, err)
	} else if path == "" {
		f := diags.Reportf(diag.Warning, diag.Link, source.Pos{}, "cannot find -l%s, so the program is linked without it", name)
		f.Fix = "install it, or build it and name its folder with -L; swsim has none of the vendor's libraries"
	}
	return path
}

func readLibraries(opts *Options, diags *diag.List) (inputs []Input, err error) {
	for _, name := range opts.Native.Libraries {
		path := opts.FindLibrary(name, diags)
		if path == "" {
			continue
		}
		loaded, err := ReadOperand(path, opts, diags)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, loaded...)
	}
	return inputs, nil
}

func isMPI(name string) bool { return catalog.Lookup(name).Has(catalog.PassesMessages) }

// ChooseMPI finds the system's MPI, if that is asked for or a binary input has been built with it.
func (o *Options) ChooseMPI(inputs []Input, diags *diag.List) (err error) {
	n := &o.Native
	for _, in := range inputs {
		if n.SystemMPI || in.Native == nil || !slices.ContainsFunc(in.Native.BinaryNeeds(), isMPI) {
			continue
		}
		if n.IsMPIChosen {
			diags.Errorf(diag.Link, in.File.Pos(0, 0), "this has been built with the system's MPI, and cannot use swsim's").Fix =
				"give --mpi system to `swsim run` or `swsim toolchain`, and build the program again"
			return nil
		}
		n.SystemMPI = true
	}
	if n.SystemMPI && n.linked == nil {
		n.mpi, err = native.FindMPI()
	}
	return bridge.Report(err, diag.Link, source.Pos{}, diags)
}

// isRuntime reports whether simulated code finds a function in swsim's own libraries.
func (o *Options) isRuntime(name string) bool {
	return rt.Defines(name) && !(o.Native.SystemMPI && isMPI(name)) || slices.Contains(o.Hooks, name)
}

func (o *NativeOptions) mpiDirs() []string {
	if o.mpi == nil {
		return nil
	}
	return o.mpi.IncludeDirs
}

func (o *Options) includeDirs() []string { return slices.Concat(o.IncludeDirs, o.Native.mpiDirs()) }

var nativeLanguages = map[Kind]native.Language{CPlusPlus: native.CPlusPlus, C: native.C, Fortran: native.Fortran}

func (o *Options) nativeSettings(kind Kind) native.Settings {
	settings := native.Settings{Includes: o.Includes, IncludeDirs: o.IncludeDirs, Defines: append(c.MachineMacros(o.Chip().Pro, ir.MPE), o.Defines...),
		Flags: o.nativeFlags(kind), Headers: map[string][]byte{}, MPI: o.Native.mpi}
	for _, name := range headers.Machine() {
		settings.Headers[name], _ = fs.ReadFile(headers.FS, name) // it is embedded
	}
	return settings
}

func compileNative(in Input, opts *Options, diags *diag.List) {
	if !in.Kind.IsSource() {
		return
	}
	if in.SideIsGiven && in.Side == ir.CPE {
		diags.Errorf(diag.Unsupported, in.File.Pos(0, 0), "the CPEs run only Fortran, C and assembly that swsim compiles").Fix = "write this file in C"
		return
	}
	object, err := native.Compile(in.File.Name, nativeLanguages[in.Kind], opts.nativeSettings(in.Kind))
	if err == nil {
		in.Native.Objects = []*native.Object{object}
		noteDirectives(in.File, opts, diags)
	} else if err := bridge.Report(err, diag.Compile, in.File.Pos(0, 0), diags); err != nil {
		diags.Errorf(diag.Compile, in.File.Pos(0, 0), "%v", err)
	}
}

var directiveLine = lazy.Regexp(`(?i)^\s*(#\s*pragma\s+|[!c*]\$)(acc|omp\s+target)\b`)

// noteDirectives warns of the first one in a file that is built natively.
func noteDirectives(file *source.File, opts *Options, diags *diag.List) {
	line := slices.IndexFunc(file.Lines(), directiveLine().Match)
	if line >= 0 && !opts.Serial {
		diags.Reportf(diag.Warning, diag.Unsupported, file.Pos(line+1, 1), "this file is built natively, so its offload directives are ignored and their loops are not checked").Fix =
			"move the loops to a Fortran or C file that swsim compiles"
	}
}

// nativeFlags returns those for one kind of file, which mean what swsim's own do.
func (o *Options) nativeFlags(kind Kind) []string {
	flags := slices.DeleteFunc(slices.Clone(o.Native.Flags), func(flag string) bool {
		standard, isStandard := strings.CutPrefix(flag, "-std=")
		return isStandard && (kind == Fortran || strings.Contains(standard, "++") != (kind == CPlusPlus))
	})
	if kind != Fortran {
		return flags
	}
	flags = append(flags, "-std=legacy", "-ffree-line-length-none", "-fcray-pointer")
	for flag, applies := range map[string]bool{
		"-cpp": o.Preprocess, "-ffree-form": o.Form == syntax.FreeForm, "-ffixed-form": o.Form == syntax.FixedForm,
		"-fdefault-real-8": o.Kinds.WideReal, "-fdefault-double-8": o.Kinds.WideReal, "-fdefault-integer-8": o.Kinds.WideInteger,
		fmt.Sprint("-ffixed-line-length-", max(o.FixedLineLength, 0)): o.FixedLineLength != 0,
	} {
		if applies {
			flags = append(flags, flag)
		}
	}
	return flags
}

// nativeNeeds returns a unit that mentions each name which native code may take from simulated code.
func nativeNeeds(inputs []Input) *ir.Unit {
	var names []string
	for _, in := range inputs {
		if in.Native != nil {
			names = append(names, in.Native.Needs()...)
		}
	}
	return mentioning(names)
}

func mentioning(names []string) *ir.Unit {
	holder := new(ir.Global)
	for _, name := range names {
		holder.Relocs = append(holder.Relocs, ir.Reloc{Func: name})
	}
	return &ir.Unit{Globals: []*ir.Global{holder}}
}

// Select returns the units of inputs, without the members of archives that nothing needs.
func Select(inputs []Input, units []*ir.Unit) []*ir.Unit {
	return selectFor(nativeNeeds(inputs), inputs, units)
}

// selectFor is Select for a host whose needs a unit mentions.
func selectFor(host *ir.Unit, inputs []Input, units []*ir.Unit) []*ir.Unit {
	whole := []*ir.Unit{host}
	var members []link.Member
	for _, in := range inputs {
		own := units[:in.UnitCount()]
		units = units[len(own):]
		if in.IsMember {
			members = append(members, own)
		} else {
			whole = append(whole, own...)
		}
	}
	return link.Select(whole, members)[1:]
}

// LinkAll is Link for a program that may have native code, among inputs. The second result is nil if it needs none.
func LinkAll(units []*ir.Unit, inputs []Input, opts *Options, diags *diag.List) (*ir.Program, *bridge.Program, error) {
	linker := bridge.Linker{Linked: opts.Native.linked, Runtime: opts.runtimePrototypes, Diags: diags}
	linker.MPI = opts.Native.mpi
	linker.Flags = opts.nativeFlags(CPlusPlus)
	if opts.MultipleDefinitions {
		linker.Flags = append(linker.Flags, "-Wl,-z,muldefs")
	}
	for _, in := range inputs {
		if in.Native != nil {
			linker.Inputs = append(linker.Inputs, in.Native)
		}
	}
	options := opts.linkOptions()
	if opts.Partial == nil && (len(linker.Inputs) > 0 || linker.Linked != nil || linker.MPI != nil) {
		linker.Watched = hostMayOverlap(units, inputs, linker.Inputs)
		options.Native = linker.Resolve
	}
	prog := link.Link(units, options, diags)
	return prog, linker.Program, linker.Err
}

// runtimePrototypes returns the functions of the machine and of MPI, under the names of C and of Fortran.
func (o *Options) runtimePrototypes() (funcs []*ir.Func) {
	for _, f := range c.Prototypes(o.Chip().Pro) {
		if !o.isRuntime(f.Name) {
			continue
		}
		funcs = append(funcs, f)
		if name := catalog.FortranNames(f.Name)[0]; o.isRuntime(name) {
			funcs = append(funcs, fortranPrototype(name, f))
		}
	}
	return funcs
}

// fortranPrototype takes each argument by reference. A routine of MPI has its error code last, and no argc and argv.
func fortranPrototype(name string, f *ir.Func) *ir.Func {
	count := len(f.Params)
	if isMPI(name) && slices.Equal(f.Results, []ir.Scalar{ir.I32}) {
		count++
	}
	if f.Name == "MPI_Init" || f.Name == "MPI_Init_thread" {
		count -= 2
	}
	params := slices.Repeat([]*ir.Var{{Type: ir.TypeOf(ir.Ptr)}}, count)
	return &ir.Func{Name: name, Display: f.Display, Params: params, Results: f.Results}
}
