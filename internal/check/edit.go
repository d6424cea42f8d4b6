package check

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"

	"swsim/internal/diag/source"
	"swsim/internal/host/atomicfile"
)

// ErrChanged says that a file is no longer as it was checked.
var ErrChanged = errors.New("has changed since it was read")

// An Edit replaces the bytes of a file.
type Edit struct {
	Path     string
	Old, New []byte
}

// editsOf returns the edits that give some files new texts, by their identities.
func editsOf(t *tree, texts map[string][]byte) (edits []Edit, err error) {
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		checked := t.sources.first[id]
		old, err := os.ReadFile(checked.Name)
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(source.NewFile(checked.Name, old).Text, checked.Text) {
			return nil, fmt.Errorf("%s %w", checked.Name, ErrChanged)
		}
		byteOrderMark := old[:len(old)-len(checked.Text)]
		edits = append(edits, Edit{checked.Name, old, slices.Concat(byteOrderMark, texts[id])})
	}
	return edits, nil
}

// Save makes the edits, unless any of their files has changed. Other runs of swsim,
// such as the other shards, wait meanwhile.
func Save(edits []Edit) error {
	if len(edits) == 0 {
		return nil
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(os.TempDir(), fmt.Sprintf("swsim-fix-%d.lock", os.Getuid()))).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	for _, edit := range edits {
		now, err := os.ReadFile(edit.Path)
		if err != nil {
			return err
		}
		if !bytes.Equal(now, edit.Old) {
			return fmt.Errorf("%s %w", edit.Path, ErrChanged)
		}
	}
	for _, edit := range edits {
		if err := atomicfile.Write(edit.Path, edit.New, 0o666); err != nil {
			return err
		}
	}
	return nil
}
