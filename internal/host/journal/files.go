package journal

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"swsim/internal/host/vfs"
	"swsim/internal/host/wait"
)

// A fileOp is a request to the file system, and its answer.
type fileOp struct {
	request
	answer
}

type request struct {
	verb, path   string
	offset, size int64
}

type answer struct {
	n       int64
	data    []byte
	info    fs.FileInfo
	entries []fs.DirEntry
	file    *DiskFile
	err     error
}

// do answers a request from the journal, or else by perform.
func (j *Journal) do(r request, perform func() answer) answer {
	track, done := j.Requests()
	i := *done
	if *done++; i < len(j.ops[track]) && j.ops[track][i].request == r {
		return j.ops[track][i].answer
	}
	a := perform()
	if !errors.Is(a.err, wait.ErrCut) {
		j.ops[track] = append(j.ops[track][:min(i, len(j.ops[track]))], fileOp{r, a})
	}
	return a
}

// Open implements vfs.Files, as do the methods below.
func (j *Journal) Open(path string, flag int) (vfs.File, error) {
	a := j.do(request{"open", path, 0, int64(flag)}, func() answer {
		real, err := j.Files.Open(path, flag)
		if err != nil {
			return answer{err: err}
		}
		disk := &DiskFile{path: path, flag: flag, real: real}
		j.open[disk] = true
		return answer{file: disk}
	})
	if a.err != nil {
		return nil, a.err
	}
	return &file{journal: j, disk: a.file}, nil
}

// Scratch returns a file that is plain data, and so is part of each checkpoint.
func (j *Journal) Scratch() (vfs.File, error) { return new(vfs.MemoryFile), nil }

func (j *Journal) Stat(path string) (fs.FileInfo, error) {
	a := j.do(request{verb: "stat", path: path}, func() (a answer) {
		a.info, a.err = j.Files.Stat(path)
		return a
	})
	return a.info, a.err
}

func (j *Journal) Remove(path string) error {
	return j.do(request{verb: "remove", path: path}, func() answer { return answer{err: j.Files.Remove(path)} }).err
}

func (j *Journal) Rename(from, to string) error {
	return j.do(request{verb: "rename to " + to, path: from}, func() answer { return answer{err: j.Files.Rename(from, to)} }).err
}

func (j *Journal) Mkdir(path string) error {
	return j.do(request{verb: "mkdir", path: path}, func() answer { return answer{err: j.Files.Mkdir(path)} }).err
}

func (j *Journal) ReadDir(path string) ([]fs.DirEntry, error) {
	a := j.do(request{verb: "list", path: path}, func() (a answer) {
		a.entries, a.err = j.Files.ReadDir(path)
		return a
	})
	return a.entries, a.err
}

func (j *Journal) Real(path string) (string, error) {
	a := j.do(request{verb: "resolve", path: path}, func() answer {
		real, err := j.Files.Real(path)
		return answer{data: []byte(real), err: err}
	})
	return string(a.data), a.err
}

// A DiskFile is a real file, which does not go back in time.
type DiskFile struct {
	path   string
	flag   int
	real   vfs.File // nil once it is closed
	offset int64
}

// A file is a DiskFile as the program has it at one moment.
type file struct {
	journal *Journal
	disk    *DiskFile
	offset  int64
}

// do makes a request of the real file, which it reopens and positions if the
// program has gone back in time and then taken another course.
func (f *file) do(verb string, size int64, perform func(vfs.File) answer) answer {
	j, d := f.journal, f.disk
	return j.do(request{verb, d.path, f.offset, size}, func() answer {
		if d.real == nil {
			real, err := j.Files.Open(d.path, d.flag&^(os.O_TRUNC|os.O_EXCL))
			if err != nil {
				return answer{err: err}
			}
			d.real, d.offset, j.open[d] = real, 0, true
		}
		if d.offset != f.offset {
			if _, err := d.real.Seek(f.offset, io.SeekStart); err != nil {
				return answer{err: err}
			}
			d.offset = f.offset
		}
		return perform(d.real)
	})
}

func (f *file) Read(p []byte) (int, error) {
	a := f.do("read", int64(len(p)), func(real vfs.File) answer {
		n, err := real.Read(p)
		f.disk.offset += int64(n)
		return answer{data: slices.Clone(p[:n]), err: err}
	})
	f.offset += int64(len(a.data))
	return copy(p, a.data), a.err
}

func (f *file) Write(p []byte) (int, error) {
	a := f.do("write", int64(len(p)), func(real vfs.File) answer {
		n, err := real.Write(p)
		f.disk.offset += int64(n)
		return answer{n: int64(n), err: err}
	})
	f.offset += a.n
	return int(a.n), a.err
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	a := f.do([...]string{"seek", "skip", "seek from the end"}[whence], offset, func(real vfs.File) (a answer) {
		if a.n, a.err = real.Seek(offset, whence); a.err == nil {
			f.disk.offset = a.n
		}
		return a
	})
	if a.err == nil {
		f.offset = a.n
	}
	return a.n, a.err
}

func (f *file) Truncate(size int64) error {
	return f.do("truncate", size, func(real vfs.File) answer { return answer{err: real.Truncate(size)} }).err
}

func (f *file) Close() error {
	return f.do("close", 0, func(real vfs.File) answer {
		f.disk.real = nil
		delete(f.journal.open, f.disk)
		return answer{err: real.Close()}
	}).err
}
