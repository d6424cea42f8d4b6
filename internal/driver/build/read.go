package build

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/host/native"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
	"swsim/internal/ir/irtext"
)

const (
	// maxSavedSize limits saved IR, which is larger than its source and holds it.
	maxSavedSize = 1 << 30
	// headSize is enough of a file to tell whether it is IR.
	headSize = 8 << 10
)

// A Kind is what a file holds.
type Kind uint8

const (
	Other Kind = iota // perhaps saved IR, which may have any name
	Fortran
	C
	CPlusPlus
	Assembly // unless it is IR that a stand-in compiler wrote under -S
	Header
	OpenCL
)

var suffixes = [...][]string{
	Fortran:   append([]string{".f90", ".f95", ".f03", ".f08"}, syntax.FixedFormSuffixes...),
	C:         {".c", ".i"},
	CPlusPlus: {".cc", ".cpp", ".cxx", ".c++", ".cp"},
	Assembly:  {".s", ".asm"},
	Header:    {".h", ".hpp", ".hh", ".inc", ".fh"},
	OpenCL:    {".cl", ".ocl"},
}

// IsSource reports whether files of a kind are always the user's own work.
func (k Kind) IsSource() bool { return k == Fortran || k == C || k == CPlusPlus }

// KindOf judges a file by its name.
func KindOf(path string) Kind {
	if filepath.Ext(path) == ".C" {
		return CPlusPlus
	}
	suffix := strings.ToLower(filepath.Ext(path))
	return Kind(max(0, slices.IndexFunc(suffixes[:], func(list []string) bool { return slices.Contains(list, suffix) })))
}

// An Input is one file: Fortran, C, assembly, saved IR, or native code.
type Input struct {
	File   *source.File
	Kind   Kind
	Saved  *irtext.File
	Native *native.Input
	// IsMember marks saved IR from an archive, which is linked only if it is needed.
	IsMember bool

	Side        ir.Side
	SideIsGiven bool // or else Compile works it out
}

// Read loads the files at paths and opts.Slaves. What saved IR says about the
// chip and about linking goes into opts.
func Read(paths []string, opts *Options, diags *diag.List) ([]Input, error) {
	sides := map[string]ir.Side{}
	for _, path := range opts.Slaves {
		sides[ospath.Identity(path)] = ir.CPE
	}
	isNative := map[string]bool{}
	for _, path := range opts.Native.Files {
		isNative[ospath.Identity(path)] = true
	}
	paths = opts.Operands(paths)
	if len(paths) == 0 {
		return nil, errors.New("no input files")
	}
	var inputs []Input
	seen := map[string]bool{}
	for _, path := range paths {
		place := ospath.Identity(path)
		if seen[place] { // as in *.c --slave kernel.c
			continue
		}
		seen[place] = true
		loaded, err := ReadOperand(path, opts, diags)
		if err != nil {
			return nil, err
		}
		for _, in := range loaded {
			in.Side = sides[place]
			in.SideIsGiven = in.Side == ir.CPE
			if isNative[place] {
				in.BuildNatively()
			}
			inputs = append(inputs, in)
		}
	}
	libraries, err := readLibraries(opts, diags)
	return append(inputs, libraries...), err
}

// Operands returns paths, followed by those that flags have named.
func (o *Options) Operands(paths []string) []string {
	return slices.Concat(paths, o.Slaves, o.Native.Files)
}

// readFile loads one file that is no archive. It returns the zero Input if it reports an error.
func readFile(path string, opts *Options, diags *diag.List) (Input, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return Input{}, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	case info.IsDir():
		return Input{}, fmt.Errorf("%s is a folder: name the files of the program, or use `swsim check`", path)
	}
	if kind := KindOf(path); kind.IsSource() {
		return ReadAs(path, kind)
	}
	file, err := os.Open(path)
	if err != nil {
		return Input{}, err
	}
	defer file.Close()
	reader := bufio.NewReaderSize(file, headSize)
	head, _ := reader.Peek(headSize) // it may be shorter
	if isSharedLibrary(path, head) {
		return Input{File: &source.File{Name: path}, Native: &native.Input{Path: path, IsLibrary: true, IsIntact: true}}, nil
	}
	if !irtext.IsIR(source.NewFile(path, head).Text) && !isNativeObject(head) && !isOwnObject(head) {
		if KindOf(path) == Assembly {
			text, err := source.Read(path)
			return Input{File: text, Kind: Assembly}, err
		}
		return readSaved(path, head, opts, diags) // to refuse it without reading on
	}
	data, err := io.ReadAll(io.LimitReader(reader, maxSavedSize+1))
	if err != nil {
		return Input{}, err
	}
	if len(data) > maxSavedSize {
		return Input{}, fmt.Errorf("%s is larger than the limit of %d MB", path, maxSavedSize>>20)
	}
	return readSaved(path, data, opts, diags)
}

// readSaved parses data as saved IR or a native object. It refuses anything else by name, and then
// returns the zero Input.
func readSaved(name string, data []byte, opts *Options, diags *diag.List) (Input, error) {
	if isNativeObject(data) {
		object, err := native.ReadObject(name, data)
		return Input{File: &source.File{Name: name}, Native: &native.Input{Path: name, Objects: []*native.Object{object}}}, err
	}
	if isOwnObject(data) {
		text, err := textOfObject(name, data)
		if err != nil {
			return Input{}, err
		}
		data = text
	}
	data, linked, err := native.Detach(name, data)
	if err != nil {
		return Input{}, err
	}
	if linked != nil {
		opts.Native.linked = linked
		opts.Native.SystemMPI = linked.SystemMPI
	}
	file := source.NewFile(name, data)
	if !irtext.IsIR(file.Text) {
		return Input{}, refuse(file, diags)
	}
	saved := irtext.Parse(file, diags)
	if saved == nil {
		return Input{}, nil
	}
	if saved.Chip != "" {
		if opts.chip.Name != "" && opts.chip.Name != saved.Chip {
			return Input{}, fmt.Errorf("%s was compiled for the %s, not the %s: rebuild it", name, saved.Chip, opts.chip.Name)
		}
		if err := opts.SetChip(saved.Chip); err != nil {
			return Input{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	opts.MultipleDefinitions = opts.MultipleDefinitions || saved.MultipleDefinitions
	for _, named := range saved.Sources {
		if named.Text == nil && KindOf(named.Name) != Other {
			if found, err := source.Read(named.Name); err == nil { // only so that findings can quote it
				named.Text = found.Text
			}
		}
	}
	return Input{File: file, Saved: saved}, nil
}

func refuse(file *source.File, diags *diag.List) error {
	unsupported := func(message, fix string) error {
		diags.Errorf(diag.Unsupported, file.Pos(0, 0), "%s", message).Fix = fix
		return nil
	}
	switch kind := KindOf(file.Name); {
	case kind == Header:
		return fmt.Errorf("%s is an include file: name only the files that include it", file.Name)
	case kind == OpenCL:
		return fmt.Errorf("%s holds OpenCL kernels, which their host reads when it runs: name only the host's files", file.Name)
	case native.IsELF(file.Text):
		return unsupported("this is a whole program, or machine code for another processor, which swsim cannot run", "remove it, and build it again from its source")
	}
	return fmt.Errorf("%s is not Fortran (.f, .F90, ...), C (.c), C++ (.cpp, .cc, ...), assembly (.s, .S) or swsim's IR", file.Name)
}
