//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWriteFollowsLinksAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(Write(file, []byte("old"), 0o600), os.Symlink(file, link), Write(link, []byte("new"), 0o666)); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(file)
	if info, _ := os.Stat(file); string(data) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("%q with mode %v", data, info.Mode())
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	file, linked := filepath.Join(dir, "file"), filepath.Join(dir, "linked")
	if err := errors.Join(Write(linked, []byte("old"), 0o666), os.Link(linked, linked+"2")); err != nil {
		t.Fatal(err)
	}
	var limit syscall.Rlimit
	if err := errors.Join(Write(file, []byte("old"), 0o666), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit)); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	defer syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)
	for _, path := range []string{file, linked} {
		err := Write(path, make([]byte, 2<<20), 0o666)
		data, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); err == nil || string(data) != "old" || len(entries) != 3 {
			t.Errorf("%s: error %v, contents %.10q, %d files", path, err, data, len(entries))
		}
	}
}
