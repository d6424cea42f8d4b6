package native

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swsim/internal/host/lazy"
	"swsim/internal/host/parallel"
	"swsim/internal/memory"
)

// ImageStart is the address of the executable, which comes before the static variables of simulated code.
const ImageStart = memory.SharedSegment + memory.StackTop + 0x1_0000

// An Input is one operand of the linker.
type Input struct {
	Path string
	// Objects are what the file holds. A shared library, a linker script and a thin archive have none.
	Objects []*Object
	// IsLibrary says that it is linked only as far as it is needed.
	IsLibrary bool
	// IsIntact says that the file at Path holds just the Objects, so the linker can read it there.
	IsIntact bool
}

// Needs returns the names that the input may take from others.
func (in *Input) Needs() []string { return in.needs(func(*Object) bool { return true }) }

// BinaryNeeds is Needs for the code that swsim has not compiled.
func (in *Input) BinaryNeeds() []string {
	return in.needs(func(o *Object) bool { return o.source == nil })
}

// hasBinaryCPlusPlus reports whether code that swsim has not compiled uses any name of C++, as all that can resize a vector does.
func (in *Input) hasBinaryCPlusPlus() bool {
	return slices.ContainsFunc(in.BinaryNeeds(), func(name string) bool { return strings.HasPrefix(name, "_Z") })
}

func (in *Input) needs(counts func(*Object) bool) (names []string) {
	for _, o := range in.Objects {
		if counts(o) {
			names = append(names, o.needs()...)
		}
	}
	if len(in.Objects) > 0 {
		return names
	}
	if file, err := elf.Open(in.Path); err == nil {
		defer file.Close()
		symbols, _ := file.DynamicSymbols() // only a shared library has any
		names = append(names, undefined(symbols)...)
	}
	return names
}

// FindLibrary returns the path of a library in the system's folders, or "". The error says why swsim cannot look there.
func FindLibrary(name string) (string, error) {
	cc, err := findCompiler(C)
	if err != nil {
		return "", err
	}
	for _, suffix := range []string{".so", ".a"} {
		answer, _ := runTool("", nil, cc.path, "-print-file-name=lib"+name+suffix) // it repeats a name that it cannot find
		if path := strings.TrimSpace(string(answer)); filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", nil
}

// A Symbol is a function or variable of simulated code, or one that it lacks.
type Symbol struct {
	Name        string
	IsData      bool
	Size, Align int64
	IsWeak      bool // a native definition wins
	IsKept      bool // it is in the executable even if native code does not use it
}

// A Link says what to link.
type Link struct {
	Inputs           []*Input
	Exports, Imports []Symbol
	Flags            []string
	// Watched says that CPEs may run beside the host, so that its accesses must be seen.
	Watched bool
	MPI     *SystemMPI
}

// An UndefinedError lists the names that native code uses and nothing defines.
type UndefinedError struct{ Uses []Use }

// A Use is a name, and the place that needs it if that is known.
type Use struct {
	Name, File string
	Line       int
}

func (e *UndefinedError) Error() string { return "undefined reference to " + Demangle(e.Uses[0].Name) }

// Run links. Imports that native code does not define are left out of the executable.
func (l Link) Run() (*Executable, error) {
	code, err := inTempDir(l.linkIn)
	if err != nil {
		return nil, err
	}
	return newExecutable(code, l.MPI != nil)
}

func (l Link) linkIn(dir string) ([]byte, error) {
	cc, err := findCompiler(CPlusPlus)
	if err != nil {
		cc, err = findCompiler(C)
	}
	if err != nil {
		return nil, err
	}
	operands, err := l.writeInputs(dir)
	if err != nil {
		return nil, err
	}
	output := filepath.Join(dir, "host")
	for {
		if err := writeFile(dir, "stubs.s", l.stubs()); err != nil {
			return nil, err
		}
		_, err := runTool("", nil, cc.path, slices.Concat([]string{"-o", output, filepath.Join(dir, "runtime.o"), filepath.Join(dir, "stubs.s")}, operands, l.flags())...)
		if err == nil {
			return os.ReadFile(output)
		}
		uses := undefinedUses(err)
		count := len(l.Imports)
		l.Imports = slices.DeleteFunc(slices.Clone(l.Imports), func(s Symbol) bool {
			return slices.ContainsFunc(uses, func(u Use) bool { return u.Name == s.Name })
		})
		switch {
		case len(uses) == 0:
			return nil, err
		case len(l.Imports) == count:
			return nil, &UndefinedError{uses}
		}
	}
}

func (l Link) flags() []string {
	flags := []string{"-pie", fmt.Sprintf("-Wl,-Ttext-segment=%#x", ImageStart), "-Wl,-z,now,-z,norelro,--gc-sections,--no-demangle,--wrap=__libc_start_main",
		"-u", rootSymbol, "-pthread"}
	flags = append(flags, l.Flags...)
	if l.MPI != nil {
		flags = slices.Concat(flags, []string{"-Wl,--no-as-needed"}, l.MPI.linkFlags)
	}
	flags = append(flags, "-Wl,--as-needed", "-lm", "-ldl")
	if path, _ := FindLibrary("gfortran"); path != "" { // only native Fortran needs it
		flags = append(flags, path)
	}
	return flags
}

// writeInputs puts the runtime in dir, with the inputs that are not files yet, and returns their operands.
func (l Link) writeInputs(dir string) ([]string, error) {
	jobs := []func() error{func() error {
		code, err := runtimeObject(l.MPI)
		return errors.Join(err, writeFile(dir, "runtime.o", code))
	}}
	operands := []string{"-Wl,--start-group"}
	var archives [][]string // the arguments of ar for each
	for i, in := range l.Inputs {
		if in.IsIntact && !slices.ContainsFunc(in.Objects, func(o *Object) bool { return o.source != nil }) {
			operands = append(operands, in.operands()...)
			continue
		}
		var paths []string
		for j, o := range in.Objects {
			name := fmt.Sprintf("%d/%d/%s.o", i, j, strings.TrimSuffix(filepath.Base(o.Name), ".o"))
			paths = append(paths, filepath.Join(dir, name))
			jobs = append(jobs, func() error {
				code, err := o.code(l.Watched)
				return errors.Join(err, writeFile(dir, name, code))
			})
		}
		if in.IsLibrary {
			archive := filepath.Join(dir, fmt.Sprint(i), filepath.Base(in.Path))
			operands = append(operands, archive)
			archives = append(archives, append([]string{"qcs", archive}, paths...))
		} else {
			operands = append(operands, paths...)
		}
	}
	errs := make([]error, len(jobs))
	parallel.Each(len(jobs), func(i int) { errs[i] = jobs[i]() })
	for _, args := range archives {
		_, err := runTool("", nil, "ar", args...)
		errs = append(errs, err)
	}
	return append(operands, "-Wl,--end-group"), errors.Join(errs...)
}

// operands returns those that name an intact input. A shared library is found there again at run time.
func (in *Input) operands() []string {
	path, err := filepath.Abs(in.Path)
	if err != nil || len(in.Objects) > 0 {
		return []string{asOperand(in.Path)}
	}
	return []string{path, "-Xlinker", "-rpath", "-Xlinker", filepath.Dir(path)}
}

var undefinedLine = lazy.Regexp("(?m)^(?:\\S*ld\\S*: )?(?:(.*?):(\\d+)(?::\\(\\S*\\))?|.*): undefined reference to `(.*)'$")

func undefinedUses(err error) (uses []Use) {
	failure, isFailure := errors.AsType[*ToolError](err)
	if !isFailure {
		return nil
	}
	for _, match := range undefinedLine().FindAllStringSubmatch(failure.Output, -1) {
		use := Use{Name: match[3], File: match[1]}
		_, _ = fmt.Sscan(match[2], &use.Line) // it may be missing
		uses = append(uses, use)
	}
	return uses
}

// The labels of stubs start with these.
const (
	exportPrefix = "swsim.export."
	importPrefix = "swsim.import."
)

// rootSymbol names a table of what must stay in the executable.
const rootSymbol = "swsim_roots"

// threadsSymbol is defined if Executable.StartsThreads.
const threadsSymbol = "swsim_starts_threads"

// dataGap keeps variables apart, so that an overrun of one does not land in the next.
const dataGap = 64

// stubs returns assembly that defines each export in a section of its own, which the linker drops
// unless native code uses it. Variables come after all others, where size does not matter.
func (l Link) stubs() []byte {
	var text bytes.Buffer
	emit := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	var kept []string
	for i, s := range l.Exports {
		if s.IsWeak {
			emit(".weak %q", s.Name)
		} else {
			emit(".globl %q", s.Name)
		}
		if s.IsData {
			emit(".section .lbss.%d, \"awl\", @nobits\n.balign %d\n.zero %[2]d", i, max(s.Align, dataGap))
			emit(".type %q, @object\n.size %[1]q, %d\n%[1]q: .zero %[3]d", s.Name, s.Size, s.Size+dataGap)
		} else {
			emit(".section .text.swsim.%d, \"ax\", @progbits", i)
			emit(".type %q, @function\n%[1]q: %q: 1: lea 1b(%%rip), %%r11\njmp swsim_enter", s.Name, exportPrefix+s.Name)
		}
		if s.IsKept {
			kept = append(kept, s.Name)
		}
	}
	emit(".section .text.swsim.imports, \"ax\", @progbits\n1:")
	for _, s := range l.Imports {
		if s.IsData { // this also brings a variable of a shared library into the window
			emit("%q: lea %q(%%rip), %%rax", importPrefix+s.Name, s.Name)
		} else {
			emit("%q: jmp %q@PLT", importPrefix+s.Name, s.Name)
		}
	}
	emit("ret\n.data\n.globl %s\n%[1]s: .quad 1b", rootSymbol)
	for _, name := range kept {
		emit(".quad %q", name)
	}
	hasBinaryCPlusPlus := 0
	if slices.ContainsFunc(l.Inputs, (*Input).hasBinaryCPlusPlus) {
		hasBinaryCPlusPlus = 1
	}
	emit(".globl swsim_has_binary_cxx\nswsim_has_binary_cxx: .byte %d", hasBinaryCPlusPlus)
	if slices.ContainsFunc(l.Inputs, func(in *Input) bool { return len(in.Objects) > 0 && in.StartsThreads() }) {
		emit("%s:", threadsSymbol)
	}
	emit(".section .note.GNU-stack, \"\", @progbits")
	return text.Bytes()
}
