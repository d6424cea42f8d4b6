package toolchain

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/gfmod"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/host/atomicfile"
	"swsim/internal/host/ospath"
	"swsim/internal/ir/irtext"
)

// A moduleFile is NAME.mod: the source of a Fortran module, and how to read it, with all that it includes.
// The names of its fields, and of those of syntax.Options, are a released format.
type moduleFile struct {
	Version int
	Name    string
	Text    []byte
	Options syntax.Options

	// The first release wrote none of these, nor Options.Included.
	Defines    [][]byte               // Options.Defines in any encoding
	ModuleDirs []string               // where the modules that it uses were
	Imports    map[string]sema.Import // what they said

	path string
}

// modules are the module files that one invocation reads and, once it has succeeded, writes.
type modules struct {
	*invocation
	diags   *diag.List
	read    map[string]*moduleFile
	defined map[string]*syntax.File
	imports map[string]map[string]sema.Import
	// readFrom has the folders of the files that were read, and namedDirs those that they name.
	readFrom, namedDirs []string
}

func moduleFileName(module string) string { return strings.ToLower(module) + ".mod" }

// useModuleFiles makes the Fortran compiler look for modules in .mod files.
func (in *invocation) useModuleFiles(diags *diag.List) *modules {
	m := &modules{invocation: in, diags: diags, read: map[string]*moduleFile{}, defined: map[string]*syntax.File{}}
	in.DefinesModule = func(name string, file *syntax.File) { m.defined[name] = file }
	in.FindModule = m.find
	in.FindNativeModule = m.findNative
	in.ModulesImport = m.compareImports
	return m
}

func (m *modules) find(name string) (*source.File, syntax.Options, bool) {
	for _, dir := range slices.Concat([]string{"."}, m.IncludeDirs, []string{m.moduleDir}, m.namedDirs) {
		file := &moduleFile{path: ospath.Join(dir, moduleFileName(name))}
		if slices.Contains(m.nativeDirs(), dir) && gfmod.IsModuleFile(file.path) {
			break
		}
		data, err := os.ReadFile(file.path)
		if errors.Is(err, fs.ErrPermission) {
			m.refuse(file, "this module file may not be read")
			break
		} else if err != nil {
			continue
		}
		if json.Unmarshal(data, file) != nil || file.Version != irtext.Version {
			m.refuse(file, "this module file was made by another compiler, or another version of swsim: rebuild it")
			break
		}
		m.read[name] = file
		m.readFrom = append(m.readFrom, ospath.Identity(dir))
		m.namedDirs = append(m.namedDirs, file.ModuleDirs...)
		return file.source(), file.options(), true
	}
	return nil, syntax.Options{}, false
}

// nativeDirs leaves out the working folder, where a file of gfortran's is more likely left from another build.
func (m *modules) nativeDirs() []string { return slices.Concat(m.IncludeDirs, m.namedDirs) }

func (m *modules) findNative(name string) string {
	path := gfmod.Find(name, m.nativeDirs())
	if path != "" {
		m.readFrom = append(m.readFrom, filepath.Dir(ospath.Identity(path)))
	}
	return path
}

func (m *modules) refuse(file *moduleFile, format string, args ...any) *diag.Finding {
	return m.diags.Errorf(diag.Compile, source.NewFile(file.path, nil).Pos(0, 0), format, args...)
}

// source returns the module's text. A file of the first release finds its includes on disk,
// first beside the source, and so is named from the folder that it was compiled in.
func (f *moduleFile) source() *source.File {
	if dirs := f.Options.IncludeDirs; len(dirs) > 0 {
		path := ospath.Join(dirs[0], filepath.Base(f.Name))
		if _, err := os.Stat(dirs[0]); err == nil {
			return source.NewFile(path, f.Text)
		}
	}
	return source.NewFile(f.Name, f.Text)
}

func (f *moduleFile) options() syntax.Options {
	options := f.Options
	if f.Defines != nil {
		options.Defines = nil
	}
	for _, define := range f.Defines {
		options.Defines = append(options.Defines, string(define))
	}
	return options
}

// compareImports refuses a module that would mean something else than its object does.
func (m *modules) compareImports(imports map[string]map[string]sema.Import) {
	m.imports = imports
	for _, module := range slices.Sorted(maps.Keys(m.read)) {
		file := m.read[module]
		for _, name := range slices.Sorted(maps.Keys(file.Imports)) {
			if now, ok := imports[module][name]; ok && now.Digest != file.Imports[name].Digest {
				f := m.refuse(file, "module %s was compiled when %s of module %s had another value", module, name, now.Module)
				f.Fix = "rebuild it; if two modules are called " + now.Module + ", rename one"
				break
			}
		}
	}
}

func (m *modules) write() error {
	for name, tree := range m.defined {
		file := moduleFile{Version: irtext.Version, Name: tree.Source.Name, Text: tree.Source.Text, Imports: m.imports[name]}
		file.ModuleDirs = append(slices.Clip(m.readFrom), ospath.Identity(m.moduleDir))
		file.ModuleDirs = slices.Compact(slices.Sorted(slices.Values(file.ModuleDirs)))
		for _, define := range m.Defines {
			file.Defines = append(file.Defines, []byte(define))
		}
		file.Options = m.FortranOptions()
		file.Options.IncludeDirs = nil
		file.Options.Included = tree.Included
		data, err := json.Marshal(file)
		if err != nil {
			return err
		}
		if err := atomicfile.Replace(ospath.Join(m.moduleDir, moduleFileName(name)), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
