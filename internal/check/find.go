package check

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swsim/internal/driver/build"
	"swsim/internal/host/ospath"
)

// otherSuffixes name files that may hold regions, and that swsim never compiles by themselves.
var otherSuffixes = []string{".hh", ".hxx", ".cu", ".ipp", ".tpp", ".fi", ".fypp"}

// A listing is the files at and under the paths that the user has named.
type listing struct {
	compiled   []string // Fortran and C
	kernels    []string // OpenCL
	others     []string // include files, C++ and the like
	headerDirs []string
	unreadable []error
	visited    map[string]bool // folders, by identity
}

// add lists the files at or under path. It follows links, and leaves out hidden folders.
func (l *listing) add(path string) error {
	info, err := os.Stat(path)
	switch kind := build.KindOf(path); {
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	case info.IsDir():
		l.addFolder(path)
	case isCPlusPlus(path):
		l.others = append(l.others, path)
	case kind == build.Fortran || kind == build.C:
		l.compiled = append(l.compiled, path)
	case kind == build.OpenCL:
		l.kernels = append(l.kernels, path)
	default:
		return fmt.Errorf("%s is not Fortran (.f, .F90, ...), C (.c), OpenCL (.cl) or a folder", path)
	}
	return nil
}

func (l *listing) addFolder(dir string) {
	id := ospath.Identity(dir)
	if l.visited[id] {
		return
	}
	l.visited[id] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		l.unreadable = append(l.unreadable, fmt.Errorf("cannot read %s: %w", dir, errors.Unwrap(err)))
	}
	for _, entry := range entries {
		name := ospath.Join(dir, entry.Name())
		isFolder := entry.IsDir()
		if entry.Type()&os.ModeSymlink != 0 {
			target, err := os.Stat(name)
			isFolder = err == nil && target.IsDir()
		}
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case isFolder:
			l.addFolder(name)
		default:
			l.addFile(name)
		}
	}
}

func (l *listing) addFile(name string) {
	switch kind, suffix := build.KindOf(name), filepath.Ext(name); {
	case kind == build.Header || suffix == ".i": // in a Fortran tree, .i files are included
		l.others = append(l.others, name)
		if dir := ospath.Dir(name); !slices.Contains(l.headerDirs, dir) {
			l.headerDirs = append(l.headerDirs, dir)
		}
	case isCPlusPlus(name) || slices.Contains(otherSuffixes, suffix):
		l.others = append(l.others, name)
	case kind == build.Fortran || kind == build.C:
		l.compiled = append(l.compiled, name)
	case kind == build.OpenCL:
		l.kernels = append(l.kernels, name)
	}
}

func isCPlusPlus(path string) bool {
	return build.KindOf(path) == build.CPlusPlus || filepath.Ext(path) == ".hpp"
}
