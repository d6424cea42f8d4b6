package debug

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"swsim/internal/machine"
	"swsim/sim"
)

// A journal stands between the program and the world. It notes what each core
// has printed and done to files, and when the core does that again it only gives
// the same answers. Counting by core keeps this true when the schedule changes.
type journal struct {
	session *Session
	stdout  *bufio.Writer
	stderr  io.Writer
	stdin   io.Reader
	files   machine.Files

	input    []byte
	inputEnd error
	printed  map[*machine.Core]int64
	ops      map[*machine.Core][]fileOp
	open     map[*diskFile]bool
	failure  error // of writing standard output
}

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
	n    int64
	data []byte
	info fs.FileInfo
	file *diskFile
	err  error
}

// newJournal takes the place of the streams and files of config.
func newJournal(s *Session, config *sim.Config) *journal {
	j := &journal{session: s, stdout: bufio.NewWriter(cmp.Or(config.Stdout, io.Discard)), stderr: cmp.Or(config.Stderr, io.Discard),
		stdin: cmp.Or[io.Reader](config.Stdin, strings.NewReader("")), files: cmp.Or[machine.Files](config.Files, machine.Sandbox{}),
		printed: map[*machine.Core]int64{}, ops: map[*machine.Core][]fileOp{}, open: map[*diskFile]bool{}}
	config.Stdin, config.Stdout, config.Stderr, config.Files = j, output{j, false}, output{j, true}, j
	return j
}

func (j *journal) flush() { j.failure = j.stdout.Flush() }

func (j *journal) close() (err error) {
	for file := range j.open {
		err = errors.Join(err, file.real.Close())
	}
	return err
}

// forgetAfter makes all that the cores do beyond a state happen for real.
func (j *journal) forgetAfter(ranks [][machine.CPEs + 1]coreState) {
	for c := range j.printed {
		j.printed[c] = ranks[c.Rank][c.ID].output
	}
	for c, ops := range j.ops {
		j.ops[c] = ops[:min(len(ops), ranks[c.Rank][c.ID].fileOps)]
	}
}

type output struct {
	*journal
	isError bool
}

func (o output) Write(p []byte) (int, error) {
	c := o.session.running
	core := o.session.stateOf(c)
	news := p[min(max(o.printed[c]-core.output, 0), int64(len(p))):]
	core.output += int64(len(p))
	o.printed[c] = max(o.printed[c], core.output)
	switch {
	case len(news) == 0:
	case o.isError:
		o.flush()
		_, _ = o.stderr.Write(news) // there is nowhere to report that
	default:
		_, _ = o.stdout.Write(news) // the next flush reports it
	}
	return len(p), nil
}

// Read reads standard input.
func (j *journal) Read(p []byte) (int, error) {
	st := j.session.state
	if st.input == len(j.input) && j.inputEnd == nil {
		j.flush()
		var n int
		n, j.inputEnd = j.stdin.Read(p)
		j.input = append(j.input, p[:n]...)
	}
	n := copy(p, j.input[st.input:])
	if st.input += n; n == 0 {
		return 0, j.inputEnd
	}
	return n, nil
}

// do answers a request from the journal, or else by perform.
func (j *journal) do(r request, perform func() answer) answer {
	c := j.session.running
	core := j.session.stateOf(c)
	i := core.fileOps
	if core.fileOps++; i >= len(j.ops[c]) || j.ops[c][i].request != r {
		j.ops[c] = append(j.ops[c][:min(i, len(j.ops[c]))], fileOp{r, perform()})
		i = len(j.ops[c]) - 1
	}
	return j.ops[c][i].answer
}

func (j *journal) Open(path string, flag int) (machine.File, error) {
	a := j.do(request{"open", path, 0, int64(flag)}, func() answer {
		real, err := j.files.Open(path, flag)
		if err != nil {
			return answer{err: err}
		}
		disk := &diskFile{path: path, flag: flag, real: real}
		j.open[disk] = true
		return answer{file: disk}
	})
	if a.err != nil {
		return nil, a.err
	}
	return &file{journal: j, disk: a.file}, nil
}

// Scratch returns a file that is plain data, and so is part of each checkpoint.
func (j *journal) Scratch() (machine.File, error) { return new(machine.MemoryFile), nil }

func (j *journal) Stat(path string) (fs.FileInfo, error) {
	a := j.do(request{verb: "stat", path: path}, func() (a answer) {
		a.info, a.err = j.files.Stat(path)
		return a
	})
	return a.info, a.err
}

func (j *journal) Remove(path string) error {
	return j.do(request{verb: "remove", path: path}, func() answer { return answer{err: j.files.Remove(path)} }).err
}

// A diskFile is a real file, which does not go back in time.
type diskFile struct {
	path   string
	flag   int
	real   machine.File // nil once it is closed
	offset int64
}

// A file is a diskFile as the program has it at one moment.
type file struct {
	journal *journal
	disk    *diskFile
	offset  int64
}

// do makes a request of the real file, which it reopens and positions if the
// program has gone back in time and then taken another course.
func (f *file) do(verb string, size int64, perform func(machine.File) answer) answer {
	j, d := f.journal, f.disk
	return j.do(request{verb, d.path, f.offset, size}, func() answer {
		if d.real == nil {
			real, err := j.files.Open(d.path, d.flag&^(os.O_TRUNC|os.O_EXCL))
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
	a := f.do("read", int64(len(p)), func(real machine.File) answer {
		n, err := real.Read(p)
		f.disk.offset += int64(n)
		return answer{data: slices.Clone(p[:n]), err: err}
	})
	f.offset += int64(len(a.data))
	return copy(p, a.data), a.err
}

func (f *file) Write(p []byte) (int, error) {
	a := f.do("write", int64(len(p)), func(real machine.File) answer {
		n, err := real.Write(p)
		f.disk.offset += int64(n)
		return answer{n: int64(n), err: err}
	})
	f.offset += a.n
	return int(a.n), a.err
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	a := f.do([...]string{"seek", "skip", "seek from the end"}[whence], offset, func(real machine.File) (a answer) {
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
	return f.do("truncate", size, func(real machine.File) answer { return answer{err: real.Truncate(size)} }).err
}

func (f *file) Close() error {
	return f.do("close", 0, func(real machine.File) answer {
		f.disk.real = nil
		delete(f.journal.open, f.disk)
		return answer{err: real.Close()}
	}).err
}
