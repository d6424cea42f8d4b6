package build

import (
	"bufio"
	"bytes"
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
)

var suffixes = [...][]string{
	Fortran:   append([]string{".f90", ".f95", ".f03", ".f08"}, syntax.FixedFormSuffixes...),
	C:         {".c", ".i"},
	CPlusPlus: {".cc", ".cpp", ".cxx", ".c++", ".cp", ".hpp"},
	Assembly:  {".s", ".asm"},
	Header:    {".h", ".inc", ".fh"},
}

// KindOf judges a file by its name.
func KindOf(path string) Kind {
	suffix := strings.ToLower(filepath.Ext(path))
	return Kind(max(0, slices.IndexFunc(suffixes[:], func(list []string) bool { return slices.Contains(list, suffix) })))
}

// An Input is one file: Fortran, C, assembly or saved IR.
type Input struct {
	File  *source.File
	Kind  Kind
	Saved *irtext.File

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
	if len(paths)+len(opts.Slaves) == 0 {
		return nil, errors.New("no input files")
	}
	var inputs []Input
	seen := map[string]bool{}
	for _, path := range slices.Concat(paths, opts.Slaves) {
		place := ospath.Identity(path)
		if seen[place] { // as in *.c --slave kernel.c
			continue
		}
		seen[place] = true
		in, err := ReadFile(path, opts, diags)
		if err != nil {
			return nil, err
		}
		if in.Side, in.SideIsGiven = sides[place], sides[place] == ir.CPE; in.File != nil {
			inputs = append(inputs, in)
		}
	}
	return inputs, nil
}

// ReadFile loads one file. It returns the zero Input if it reports an error.
func ReadFile(path string, opts *Options, diags *diag.List) (Input, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return Input{}, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	case info.IsDir():
		return Input{}, fmt.Errorf("%s is a folder: name the files of the program, or use `swsim check`", path)
	}
	if kind := KindOf(path); kind == Fortran || kind == C {
		file, err := source.Read(path)
		return Input{File: file, Kind: kind}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return Input{}, err
	}
	defer file.Close()
	reader := bufio.NewReaderSize(file, headSize)
	if head, _ := reader.Peek(headSize); !irtext.IsIR(source.NewFile(path, head).Text) {
		if KindOf(path) == Assembly {
			text, err := source.Read(path)
			return Input{File: text, Kind: Assembly}, err
		}
		return ReadSaved(path, head, opts, diags) // to refuse it without reading on
	}
	data, err := io.ReadAll(io.LimitReader(reader, maxSavedSize+1))
	if err != nil {
		return Input{}, err
	}
	if len(data) > maxSavedSize {
		return Input{}, fmt.Errorf("%s is larger than the limit of %d MB", path, maxSavedSize>>20)
	}
	return ReadSaved(path, data, opts, diags)
}

// ReadSaved parses data as saved IR. It refuses anything else by name, and then
// returns the zero Input.
func ReadSaved(name string, data []byte, opts *Options, diags *diag.List) (Input, error) {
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
	case kind == CPlusPlus:
		return unsupported("swsim does not compile C++", "call the C and Fortran routines from a small main program, or use `swsim check`, which needs none")
	case bytes.HasPrefix(file.Text, []byte(ArchiveMagic)):
		return unsupported("this is an archive", "name the sources; or build it, and link with it, using the compilers of `swsim toolchain`")
	case kind == Header:
		return fmt.Errorf("%s is an include file: name only the files that include it", file.Name)
	case bytes.HasPrefix(file.Text, []byte("\x7fELF")):
		return unsupported("this is machine code from another compiler, which swsim cannot run", "remove it, and build it again from its source")
	}
	return fmt.Errorf("%s is not Fortran (.f, .F90, ...), C (.c), assembly (.s, .S) or swsim's IR", file.Name)
}

// ArchiveMagic starts an archive that ar has made.
const ArchiveMagic = "!<arch>\n"
