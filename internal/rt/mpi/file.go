package mpi

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/host/vfs"
)

// The bits of a file's mode.
const (
	modeCreate = 1 << iota
	modeReadOnly
	modeWriteOnly
	modeReadWrite
	modeDeleteOnClose
	modeUniqueOpen
	modeExclusive
	modeAppend
	modeSequential
)

// An opening is a file as the ranks that opened it share it. One of them makes each request of the file system.
type opening struct {
	file    vfs.File
	err     error // of opening it
	path    string
	mode    int64
	shared  int64         // the shared file pointer, in bytes of the view
	members *communicator // a copy of the one that it was opened on
}

// A file is one rank's handle of an opening.
type file struct {
	*opening
	member   *member
	view     view
	position int64 // in bytes of the view
	isFatal  bool  // an error ends the job, and is not returned
	isAtomic bool
}

var fileRoutines = []routine{
	{"File_open", "MPI_Comm, const char *, int, MPI_Info, MPI_File *", openFile},
	{"File_close", "MPI_File *", closeFile},
	{"File_delete", "const char *, MPI_Info", func(k *call) {
		k.fileError(k.filesAreFatal, k.text(0), k.Process.Files.Remove(k.text(0)))
	}},
	{"File_sync", "MPI_File", func(k *call) { k.meet(k.file(0).member, noRoot, noParts) }},
	{"File_get_size", "MPI_File, MPI_Offset *", func(k *call) { k.StoreInt(k.Ptr(1), 8, k.size(k.file(0))) }},
	{"File_set_size", "MPI_File, MPI_Offset", func(k *call) { resize(k, 0) }},
	{"File_preallocate", "MPI_File, MPI_Offset", func(k *call) { resize(k, k.size(k.file(0))) }},
	{"File_get_amode", "MPI_File, int *", func(k *call) { k.set(1, k.file(0).mode) }},
	{"File_get_group", "MPI_File, MPI_Group *", func(k *call) { k.setGroup(1, k.file(0).member.ranks) }},
	{"File_set_atomicity", "MPI_File, int", func(k *call) { k.file(0).isAtomic = k.integer(1) != 0 }},
	{"File_get_atomicity", "MPI_File, int *", func(k *call) { k.setFlag(1, k.file(0).isAtomic) }},
	{"File_get_type_extent", "MPI_File, MPI_Datatype, MPI_Aint *", func(k *call) { k.StoreInt(k.Ptr(2), 8, k.datatype(1).extent) }},
	{"File_set_errhandler", "MPI_File, MPI_Errhandler", func(k *call) { *k.fatality() = k.integer(1) != errorsReturn }},
	{"File_get_errhandler", "MPI_File, MPI_Errhandler *", func(k *call) {
		k.set(1, errorsReturn)
		if *k.fatality() {
			k.set(1, errorsAreFatal)
		}
	}},
}

func (k *call) fileOf(handle int64) *file {
	f := k.files.at(handle - firstFile)
	switch {
	case handle == nullFile && k.failedOpen != "":
		k.fail("is given MPI_FILE_NULL; %s", k.failedOpen)
	case f == nil:
		k.fail("is given %d where an open file belongs", handle)
	}
	return f
}

func (k *call) file(i int) *file { return k.fileOf(k.integer(i)) }

// fatality returns the setting of the first argument, where MPI_FILE_NULL stands for files that are yet to be opened.
func (k *call) fatality() *bool {
	if k.integer(0) == nullFile {
		return &k.filesAreFatal
	}
	return &k.file(0).isFatal
}

// fileError makes err, which may be nil, the outcome of the call.
func (k *call) fileError(isFatal bool, path string, err error) {
	switch {
	case err == nil:
	case errors.Is(err, vfs.ErrForbidden):
		k.Trap(diag.Finding{Code: diag.Unsupported, Message: fmt.Sprintf("%s may not change %q: %v", k.name, path, err)}, cpe.Fault{})
	case isFatal:
		k.fail("fails on %q: %s", path, classOf(err).text)
	default:
		k.outcome = classOf(err).code()
	}
}

// openFlags returns those for os.OpenFile.
func (k *call) openFlags(mode int64) int {
	flags := os.O_RDONLY
	switch mode & (modeReadOnly | modeWriteOnly | modeReadWrite) {
	case modeWriteOnly:
		flags = os.O_WRONLY
	case modeReadWrite:
		flags = os.O_RDWR
	case modeReadOnly:
		if mode&(modeCreate|modeExclusive) != 0 {
			k.fail("cannot create a file under MPI_MODE_RDONLY")
		}
	default:
		k.fail("needs exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR")
	}
	if mode&modeCreate != 0 {
		flags |= os.O_CREATE
	}
	if mode&modeCreate != 0 && mode&modeExclusive != 0 {
		flags |= os.O_EXCL
	}
	return flags
}

func openFile(k *call) {
	m, path, mode := k.member(0), k.text(1), k.integer(2)
	flags := k.openFlags(mode)
	r := k.meet(m, noRoot, noParts)
	if r == nil {
		return
	}
	if r.opened == nil {
		r.opened = &opening{path: path, mode: mode, members: &communicator{ranks: m.ranks}}
		r.opened.file, r.opened.err = k.Process.Files.Open(path, flags)
	}
	o := r.opened
	if filepath.Clean(path) != filepath.Clean(o.path) || mode != o.mode {
		k.disagree(r, diag.Runtime, "%s is given %q with the mode %d on rank %d, and %q with %d on another; a file for each rank needs MPI_COMM_SELF",
			k.name, path, mode, k.Process.Rank, o.path, o.mode)
	}
	if o.err != nil {
		k.failedOpen = fmt.Sprintf("opening %q failed at %s: %s", path, k.Pos().FileLine(), classOf(o.err).text)
		k.fileError(k.filesAreFatal, path, o.err)
		k.set(4, nullFile)
		return
	}
	bytes := k.datatypeOf(firstDatatype)
	f := &file{opening: o, member: &member{communicator: o.members, rank: m.rank}, view: newView(0, bytes, bytes), isFatal: k.filesAreFatal}
	if mode&modeAppend != 0 {
		if o.shared == 0 {
			o.shared = k.size(f)
		}
		f.position = k.size(f)
	}
	k.set(4, firstFile+k.files.add(f))
}

func closeFile(k *call) {
	f := k.fileOf(k.held(0))
	if k.meet(f.member, noRoot, noParts) == nil {
		return
	}
	if f.file != nil { // this is the first rank to go on
		f.err = f.file.Close()
		f.file = nil
		if f.mode&modeDeleteOnClose != 0 {
			f.err = errors.Join(f.err, k.Process.Files.Remove(f.path))
		}
	}
	k.fileError(f.isFatal, f.path, f.err)
	k.files.remove(k.held(0) - firstFile)
	k.set(0, nullFile)
}

func (k *call) size(f *file) int64 {
	size, err := f.file.Seek(0, io.SeekEnd)
	k.fileError(f.isFatal, f.path, err)
	return size
}

// resize gives the file the size that is the second argument, or at least least.
func resize(k *call, least int64) {
	f := k.file(0)
	r := k.meet(f.member, noRoot, noParts)
	if r != nil && r.opened == nil { // a rank that has gone on may have written since
		r.opened = f.opening
		k.fileError(f.isFatal, f.path, f.file.Truncate(max(least, k.notNegative(k.scalar(1, 8)))))
	}
}
