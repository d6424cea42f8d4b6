package vfs

import (
	"cmp"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"strings"
)

// An Overlay shows other Files, and keeps every change to them in memory.
type Overlay struct {
	below   Files
	changes *MemoryFolder
	covered map[string]bool // the names in changes that stand for a file, or for its removal
}

// NewOverlay returns one that has no changes.
func NewOverlay(below Files) *Overlay {
	return &Overlay{below: below, changes: NewMemoryFolder(maxScratch), covered: map[string]bool{}}
}

// nameOf returns the name of a path's copy. A MemoryFolder has no subfolders.
func nameOf(path string) string {
	return hex.EncodeToString([]byte(strings.TrimPrefix(path, "./")))
}

// Open opens a file, which it first copies if it may be changed.
func (o *Overlay) Open(path string, flag int) (File, error) {
	name := nameOf(path)
	if !o.covered[name] && flag == os.O_RDONLY {
		return o.below.Open(path, flag)
	}
	if err := o.cover(path, flag&os.O_TRUNC == 0); err != nil {
		return nil, err
	}
	return o.changes.Open(name, flag)
}

// cover makes the copy of a file that exists, unless that has been done.
func (o *Overlay) cover(path string, withContents bool) error {
	name := nameOf(path)
	if o.covered[name] {
		return nil
	}
	o.covered[name] = true
	info, err := o.below.Stat(path)
	if err != nil {
		return nil // the copy is missing as well
	}
	copied, err := o.changes.Open(name, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	defer copied.Close()
	if !withContents || !info.Mode().IsRegular() {
		return nil
	}
	original, err := o.below.Open(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer original.Close()
	_, err = io.Copy(copied, original)
	return err
}

// Scratch opens a file that has no name.
func (o *Overlay) Scratch() (File, error) { return o.changes.Scratch() }

// Stat describes a file.
func (o *Overlay) Stat(path string) (fs.FileInfo, error) {
	if o.covered[nameOf(path)] {
		return o.changes.Stat(nameOf(path))
	}
	return o.below.Stat(path)
}

// Remove hides a file.
func (o *Overlay) Remove(path string) error {
	if err := o.cover(path, false); err != nil {
		return err
	}
	return o.changes.Remove(nameOf(path))
}

// Mkdir does nothing, since a file of an Overlay needs no folder.
func (o *Overlay) Mkdir(path string) error {
	if _, err := o.Stat(path); err == nil {
		return fs.ErrExist
	}
	return nil
}

// Rename moves the copy of a file.
func (o *Overlay) Rename(from, to string) error {
	if err := cmp.Or(o.cover(from, true), o.cover(to, false)); err != nil {
		return err
	}
	return o.changes.Rename(nameOf(from), nameOf(to))
}

// ReadDir lists a folder as it is below.
func (o *Overlay) ReadDir(path string) ([]fs.DirEntry, error) { return o.below.ReadDir(path) }

// Real returns the path as it is below.
func (o *Overlay) Real(path string) (string, error) { return o.below.Real(path) }
