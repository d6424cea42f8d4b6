package toolchain

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swsim/internal/atomicfile"
	"swsim/internal/diag"
	"swsim/internal/fortran/syntax"
	"swsim/internal/irtext"
	"swsim/internal/source"
)

// A moduleFile is NAME.mod: the source of a Fortran module, and how to read it.
// The names of its fields, and of those of syntax.Options, are a released format.
type moduleFile struct {
	Version int
	Name    string
	Text    []byte
	Options syntax.Options
}

// moduleWriter holds the modules of one invocation until it has succeeded.
type moduleWriter struct {
	dir     string
	options syntax.Options
	sources map[string]*source.File
}

func moduleFileName(module string) string { return strings.ToLower(module) + ".mod" }

// useModuleFiles makes the Fortran compiler look for modules in .mod files.
func (in *invocation) useModuleFiles(diags *diag.List) *moduleWriter {
	w := &moduleWriter{in.moduleDir, in.FortranOptions(), map[string]*source.File{}}
	in.DefinesModule = func(name string, file *source.File) { w.sources[name] = file }
	in.FindModule = func(name string) (*source.File, syntax.Options, bool) {
		for _, dir := range slices.Concat([]string{"."}, in.IncludeDirs, []string{in.moduleDir}) {
			path := filepath.Join(dir, moduleFileName(name))
			data, err := os.ReadFile(path)
			if err != nil {
				continue
			}
			var m moduleFile
			if json.Unmarshal(data, &m) != nil || m.Version != irtext.Version {
				diags.Errorf(diag.Compile, source.NewFile(path, nil).Pos(0, 0), "this module file was made by another compiler, or another version of swsim: rebuild it")
				break
			}
			return source.NewFile(m.Name, m.Text), m.Options, true
		}
		return nil, syntax.Options{}, false
	}
	return w
}

func (w *moduleWriter) write() error {
	for name, file := range w.sources {
		m := moduleFile{irtext.Version, file.Name, file.Text, w.options}
		m.Options.IncludeDirs = nil
		for _, dir := range append([]string{filepath.Dir(file.Name)}, w.options.IncludeDirs...) {
			dir, err := filepath.Abs(dir) // its users may be compiled in other folders
			if err != nil {
				return err
			}
			m.Options.IncludeDirs = append(m.Options.IncludeDirs, dir)
		}
		data, err := json.Marshal(m)
		if err != nil {
			return err
		}
		if err := atomicfile.Write(filepath.Join(w.dir, moduleFileName(name)), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
