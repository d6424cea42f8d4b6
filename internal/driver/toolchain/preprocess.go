package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	csyntax "swsim/internal/front/c/syntax"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/host/atomicfile"
	"swsim/internal/host/native"
	"swsim/internal/host/ospath"
)

// A language is what -x names.
type language struct {
	kind       build.Kind
	form       syntax.Form
	preprocess bool
}

var languages = map[string]language{
	"none": {}, "c": {kind: build.C}, "cpp-output": {kind: build.C}, "c++": {kind: build.CPlusPlus}, "c++-cpp-output": {kind: build.CPlusPlus},
	"assembler": {kind: build.Assembly}, "assembler-with-cpp": {kind: build.Assembly},
	"f77": {kind: build.Fortran, form: syntax.FixedForm}, "f77-cpp-input": {build.Fortran, syntax.FixedForm, true},
	"f95": {kind: build.Fortran}, "f95-cpp-input": {kind: build.Fortran, preprocess: true},
}

func (in *invocation) setLanguage(name string) error {
	l, ok := languages[name]
	if !ok {
		return fmt.Errorf("the languages are %s", strings.Join(slices.Sorted(maps.Keys(languages)), ", "))
	}
	in.kind = l.kind
	in.Form = cmp.Or(in.Form, l.form)
	in.Preprocess = in.Preprocess || l.preprocess
	return nil
}

// include takes a header from the working folder if it is there, and else searches for it.
func (in *invocation) include(header string) {
	if _, err := os.Stat(header); err == nil {
		header = ospath.Identity(header)
	}
	in.Includes = append(in.Includes, header)
}

// readStandardInput returns the operand "-".
func (in *invocation) readStandardInput(stdin io.Reader, kind build.Kind) (build.Input, error) {
	if kind == build.Other && in.stage != preprocessed {
		return build.Input{}, errors.New("name the language of standard input with -x")
	}
	text, err := io.ReadAll(io.LimitReader(stdin, source.MaxFileSize))
	if kind != build.CPlusPlus || err != nil {
		return build.Input{File: source.NewFile("<stdin>", text), Kind: cmp.Or(kind, build.C)}, err
	}
	// The system's compiler needs a file.
	file, err := os.CreateTemp("", "stdin*.cpp")
	if err != nil {
		return build.Input{}, err
	}
	in.temporary = file.Name()
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return build.Input{}, err
	}
	return build.ReadAs(file.Name(), kind)
}

// preprocessAll serves -E and -M.
func (in *invocation) preprocessAll(inputs []build.Input, stdout io.Writer, diags *diag.List) error {
	var all []byte
	for _, input := range inputs {
		if input.File.Text == nil || input.Saved != nil {
			continue
		}
		if in.isTraditional && input.Native == nil {
			input.Kind = build.Fortran
		}
		if in.depends.isWanted {
			in.listing = csyntax.WithLines
		}
		text, err := build.Preprocess(input, in.listing, &in.Options, diags)
		if err != nil || diags.HasErrors() {
			return err
		}
		if input.Native != nil {
			in.depends.add(native.Included(text)...)
		}
		if in.depends.isAlone {
			text = in.depends.rule(input, "")
		} else if err := in.writeRule(input, ""); err != nil {
			return err
		}
		in.depends.read = nil
		all = append(all, text...)
	}
	path := in.output
	if in.depends.isAlone {
		path = cmp.Or(in.depends.path, path)
	}
	if path == "" || path == "-" {
		_, err := stdout.Write(all)
		return err
	}
	// A preprocessed file may well have the suffix of a source.
	if slices.ContainsFunc(inputs, func(input build.Input) bool { return ospath.Identity(input.File.Name) == ospath.Identity(path) }) {
		return fmt.Errorf("the output %s would replace a source file", path)
	}
	return atomicfile.Replace(path, all, 0o666)
}
