package vfs

import (
	"io/fs"
	"syscall"

	"swsim/internal/host/ospath"
)

// A WorkingFolder is Files as one process sees them, which may have changed its folder.
type WorkingFolder struct {
	Files
	dir string // "" until it has
}

func (w *WorkingFolder) resolve(path string) string {
	if w.dir == "" || path == "" {
		return path
	}
	return ospath.Join(w.dir, path)
}

// Chdir makes relative paths start from a folder. That does not change where the process may write.
func (w *WorkingFolder) Chdir(path string) error {
	info, err := w.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return syscall.ENOTDIR
	}
	dir, err := w.Real(path)
	if err == nil {
		w.dir = dir
	}
	return err
}

// Open implements Files, as do the methods below.
func (w *WorkingFolder) Open(path string, flag int) (File, error) {
	return w.Files.Open(w.resolve(path), flag)
}

func (w *WorkingFolder) Stat(path string) (fs.FileInfo, error) { return w.Files.Stat(w.resolve(path)) }
func (w *WorkingFolder) Remove(path string) error              { return w.Files.Remove(w.resolve(path)) }
func (w *WorkingFolder) Mkdir(path string) error               { return w.Files.Mkdir(w.resolve(path)) }
func (w *WorkingFolder) Real(path string) (string, error)      { return w.Files.Real(w.resolve(path)) }

func (w *WorkingFolder) Rename(from, to string) error {
	return w.Files.Rename(w.resolve(from), w.resolve(to))
}

func (w *WorkingFolder) ReadDir(path string) ([]fs.DirEntry, error) {
	return w.Files.ReadDir(w.resolve(path))
}
