package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestMemoryFolderActsAsARealOne(t *testing.T) {
	dir := t.TempDir()
	names := []string{"a", "./a", "b", "no/c", "../d", "b/c", "b/../a", "b/c/e"}
	flags := []int{0, os.O_CREATE, os.O_CREATE | os.O_EXCL, os.O_CREATE | os.O_TRUNC, os.O_CREATE | os.O_APPEND}
	var logs [2][]string
	for i, files := range []Files{Sandbox{Dir: dir, Writable: []string{dir}}, NewMemoryFolder(1 << 20)} {
		log := func(what any, err error) {
			logs[i] = append(logs[i], fmt.Sprint(what, err == nil, errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrExist), err == ErrForbidden))
		}
		random := rand.New(rand.NewPCG(1, 2))
		first, _ := files.Open("a", os.O_RDWR|os.O_CREATE)
		second, _ := files.Scratch()
		open := [2]File{first, second}
		for step := range 2000 {
			name, which, n := names[random.IntN(len(names))], random.IntN(2), random.Int64N(20)
			switch f := open[which]; random.IntN(10) {
			case 7:
				log("mkdir "+name, files.Mkdir(name))
			case 8:
				// Of two faults, either may be the one that is named.
				log(files.Rename(name, names[int(n)%len(names)]) == nil, nil)
			case 9:
				entries, err := files.ReadDir(name)
				for _, entry := range entries {
					log(fmt.Sprint(entry.Name(), entry.IsDir()), err)
				}
			case 0:
				next, err := files.Open(name, os.O_RDWR|flags[n%5])
				if log("open "+name, err); err == nil {
					f.Close()
					open[which] = next
				}
			case 1:
				log(fmt.Fprint(f, step))
			case 2:
				log(io.ReadAll(io.LimitReader(f, n)))
			case 3:
				log(f.Seek(n, int(n%3)))
			case 4:
				log("truncate", f.Truncate(n))
			case 5:
				log("remove "+name, files.Remove(name))
			case 6:
				info, err := files.Stat(name)
				if log("stat "+name, err); err == nil && !info.IsDir() {
					log(info.Size(), nil)
				}
			}
		}
		open[0].Close()
		open[1].Close()
	}
	for i, want := range logs[0] {
		if logs[1][i] != want {
			t.Fatalf("answer %d is %q, want %q", i, logs[1][i], want)
		}
	}
}

func TestMemoryFolderIsBoundedInTotal(t *testing.T) {
	folder := NewMemoryFolder(10_000)
	named, _ := folder.Open("a", os.O_WRONLY|os.O_CREATE)
	scratch, _ := folder.Scratch()
	data := make([]byte, 6000)
	if _, err := named.Write(data); err != nil {
		t.Fatal(err)
	}
	folder.Remove("a")
	if _, err := scratch.Write(data); err == nil {
		t.Error("a removed file that is still open does not count")
	}
	named.Close()
	if _, err := scratch.Write(data); err != nil {
		t.Errorf("its room is not given back: %v", err)
	}
	if _, err := folder.Open(filepath.Join(t.TempDir(), "b"), os.O_WRONLY|os.O_CREATE); err != ErrForbidden {
		t.Errorf("a file on disk opens with %v", err)
	}
}
