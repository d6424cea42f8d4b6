package replay

import (
	"io"
	"os"

	"swsim/internal/host/vfs"
)

// Files returns the file system of a replay, which reads that of the run and leaves it as it is.
// What the recorded job has written must not be replaced by a part of it.
func Files(real vfs.Files) vfs.Files { return unchanged{real} }

type unchanged struct{ vfs.Files }

// Open gives a writer a copy in memory.
func (u unchanged) Open(path string, flag int) (vfs.File, error) {
	if flag == os.O_RDONLY {
		return u.Files.Open(path, flag)
	}
	copied := new(vfs.MemoryFile)
	info, err := u.Stat(path)
	switch {
	case err != nil && flag&os.O_CREATE == 0:
		return nil, err
	case err != nil || !info.Mode().IsRegular() || flag&(os.O_TRUNC|os.O_EXCL|os.O_APPEND) != 0:
		return copied, nil
	}
	file, err := u.Files.Open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	_, err = io.Copy(copied, file)
	copied.Offset = 0
	return copied, err
}

func (unchanged) Remove(string) error      { return nil }
func (unchanged) Mkdir(string) error       { return nil }
func (unchanged) Rename(_, _ string) error { return nil }
