// Package gfmod reads the module files of gfortran, so that a program can use a native library such as netCDF.
//
// Such a file is a compressed tree of lists. It holds everything that the module gives, also what
// comes from other modules. Read turns it into the source of one module with no code in it, which
// the front end then takes like any other. A table adds what that source cannot say: the link names,
// and why an entity cannot be used.
package gfmod

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/host/ospath"
)

// The versions of the format that are read: 14 is from gfortran 5 to 7, 15 from 8 to 14, and 16 from 15 on.
const oldestVersion, newestVersion = 14, 16

// A Module is a module of a native library.
type Module struct {
	Source   *source.File
	Entities map[string]Entity // by their names in Source
	// OldABI says that array descriptors are those of gfortran 7 and earlier.
	OldABI bool
}

// An Entity is something that a Module declares.
type Entity struct {
	// LinkName also tells which entities of two modules are one and the same.
	LinkName string
	// Refusal, if set, says why swsim cannot use it. Source then leaves it out.
	Refusal string
}

// systemDirs are the patterns of the folders where packages put module files.
var systemDirs = []string{
	"/usr/local/include", "/usr/include", "/usr/lib/*/fortran/gfortran-mod-*", "/usr/lib64/gfortran/modules", "/usr/include/hdf5/serial",
}

// Find returns the path of a module's file in dirs or in the system's folders, or "".
func Find(module string, dirs []string) string {
	dirs = slices.Clone(dirs)
	for _, pattern := range systemDirs {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		dirs = append(dirs, matches...)
	}
	for _, dir := range dirs {
		if path := ospath.Join(dir, module+".mod"); IsModuleFile(path) {
			return path
		}
	}
	return ""
}

// IsModuleFile reports whether the file at path starts as those of gfortran do.
func IsModuleFile(path string) bool {
	const title = "GFORTRAN module"
	head, _ := inflate(path, int64(len(title)))
	return string(head) == title
}

// inflate returns at most limit bytes of what a compressed file holds.
func inflate(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, limit))
}

// Read reads the file of the module with a name.
func Read(path, name string) (*Module, error) {
	text, err := inflate(path, source.MaxFileSize+1)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if len(text) > source.MaxFileSize {
		return nil, fmt.Errorf("it holds more than the limit of %d MB", source.MaxFileSize>>20)
	}
	title, body, _ := bytes.Cut(text, []byte("\n"))
	var version int
	if _, err := fmt.Sscanf(string(title), "GFORTRAN module version '%d'", &version); err != nil || version < oldestVersion || version > newestVersion {
		return nil, fmt.Errorf("it has version %d of gfortran's format, and swsim reads %d to %d", version, oldestVersion, newestVersion)
	}
	tree, ok := parse(body)
	if !ok || len(tree.items) <= sectionNames {
		return nil, errors.New("it is damaged")
	}
	t := newTranslator(tree)
	return &Module{Source: source.NewFile(path, t.module(name)), Entities: t.entities, OldABI: version == oldestVersion}, nil
}
