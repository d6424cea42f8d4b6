package build

import (
	"fmt"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c"
	csyntax "swsim/internal/front/c/syntax"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/front/headers"
	"swsim/internal/host/bridge"
	"swsim/internal/host/native"
)

// ReadAs loads a source file of a kind, whatever its name.
func ReadAs(path string, kind Kind) (Input, error) {
	file, err := source.Read(path)
	in := Input{File: file, Kind: kind}
	if kind == CPlusPlus && err == nil {
		in.BuildNatively()
	}
	return in, err
}

// Preprocess returns a listing of a source file. Any that is not C or C++ is taken as text, as Fortran is.
func Preprocess(in Input, listing csyntax.Listing, opts *Options, diags *diag.List) ([]byte, error) {
	switch {
	case in.Native != nil && in.Kind != Fortran:
		flags := [...][]string{csyntax.PlainText: {"-P"}, csyntax.Macros: {"-dM"}}[listing]
		text, err := native.Preprocess(in.File.Name, nativeLanguages[in.Kind], opts.nativeSettings(in.Kind), flags...)
		return text, bridge.Report(err, diag.Compile, in.File.Pos(0, 0), diags)
	case in.Kind == C || listing == csyntax.Macros:
		return c.Preprocess(in.File, opts.cOptions(in.Side), listing, diags), nil
	}
	options := opts.FortranOptions()
	options.Preprocess = true
	options.Headers = headers.FS
	lines := syntax.Lines(in.File, options, diags)
	var text []byte
	var next source.Pos
	for line, ok := lines.Next(); ok; line, ok = lines.Next() {
		pos := line.Pos(0)
		if listing == csyntax.WithLines && (pos.File != next.File || pos.Line != next.Line) {
			text = fmt.Appendf(text, "# %d %q\n", pos.Line, pos.Filename())
		}
		text = append(append(text, line.Text...), '\n')
		next = pos
		next.Line++
	}
	return text, nil
}
