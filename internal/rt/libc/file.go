package libc

import (
	"fmt"
	"io"
	"os"
	"strings"

	"swsim/cpe"
	"swsim/internal/memory"
)

var fileFunctions = functions{
	"fopen": returningPtr(fopen), "fopen64": returningPtr(fopen),
	"freopen": returningPtr(freopen),
	"fdopen":  func(c *cpe.Core) { c.ReturnPtr(handleOf(c.Int(0))) },
	"fileno":  returning(fileno),
	"fclose":  func(c *cpe.Core) { c.ReturnInt(closeDescriptor(c, fileno(c))) },
	"tmpfile": returningPtr(tmpfile),

	"open":   returning(open),
	"creat":  func(c *cpe.Core) { c.ReturnInt(openPath(c, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)) },
	"close":  func(c *cpe.Core) { c.ReturnInt(closeDescriptor(c, c.Int(0))) },
	"read":   returning(read),
	"write":  returning(write),
	"lseek":  func(c *cpe.Core) { c.ReturnInt(descriptor(c, c.Int(0)).seek(c, c.Int(1), c.Int(2))) },
	"fsync":  func(c *cpe.Core) { c.ReturnInt(descriptor(c, c.Int(0)).flush(c)) },
	"isatty": constant(0), // a job's streams are never a terminal

	"fdatasync": func(c *cpe.Core) { c.ReturnInt(descriptor(c, c.Int(0)).flush(c)) },
	"pread":     atOffset(read), "pwrite": atOffset(write),
	"ftruncate": returning(truncate),
	"mkstemp":   returning(mkstemp),

	"remove": returning(remove),
	// Objects of the first release call stat and fstat, and their structure ends after the mode.
	"stat": stat(shortStat), "fstat": fstat(shortStat), "__stat": stat(wholeStat), "__fstat": fstat(wholeStat),
	"access": func(c *cpe.Core) {
		_, err := c.Process.Files.Stat(stringArg(c, 0))
		c.ReturnInt(status(c, err))
	},
}

// handleOf returns the FILE pointer of a descriptor, or NULL for -1.
func handleOf(fd int64) memory.Pointer {
	if fd < 0 {
		return 0
	}
	return firstHandle.Add(fd)
}

func fileno(c *cpe.Core) int64 {
	streamArg(c, 0)
	return c.Int(0) - firstHandle.Addr()
}

// openPath opens the file that the first argument names, and returns its descriptor or -1.
func openPath(c *cpe.Core, flag int) int64 {
	path := stringArg(c, 0)
	if fd, isConsole := map[string]int64{"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}[path]; isConsole {
		return adopt(c, standardStream(console(fd+1)))
	}
	file, err := c.Process.Files.Open(path, flag)
	if err != nil {
		stateOf(c).failedOpen = fmt.Sprintf("%s(%q) failed at %s: %v", c.Site.Callee, path, c.Pos().FileLine(), errnoOf(err))
		return pathStatus(c, path, err)
	}
	if flag&os.O_APPEND != 0 && flag&os.O_WRONLY != 0 {
		file.Seek(0, io.SeekEnd) // only so that ftell shows it; a device cannot seek
	}
	return adopt(c, &stream{file: file, readable: flag&os.O_WRONLY == 0, writable: flag&(os.O_WRONLY|os.O_RDWR) != 0})
}

func fopen(c *cpe.Core) memory.Pointer {
	mode := stringArg(c, 1)
	flag, known := map[string]int{
		"r": os.O_RDONLY, "w": os.O_WRONLY | os.O_CREATE | os.O_TRUNC, "a": os.O_WRONLY | os.O_CREATE | os.O_APPEND,
	}[mode[:min(len(mode), 1)]]
	if !known {
		return handleOf(status(c, errInvalid))
	}
	if strings.Contains(mode, "+") {
		flag = flag&^os.O_WRONLY | os.O_RDWR
	}
	if strings.Contains(mode, "x") {
		flag |= os.O_EXCL
	}
	return handleOf(openPath(c, flag))
}

func freopen(c *cpe.Core) memory.Pointer {
	streamArg(c, 2)
	if c.Ptr(0).IsNull() {
		return c.Ptr(2) // a change between text and binary, which are alike
	}
	fd := c.Int(2) - firstHandle.Addr()
	closeDescriptor(c, fd)
	opened := fopen(c)
	if opened.IsNull() {
		return 0
	}
	streams := stateOf(c).streams
	streams[opened-firstHandle], streams[fd] = nil, streams[opened-firstHandle]
	return c.Ptr(2)
}

func tmpfile(c *cpe.Core) memory.Pointer {
	file, err := c.Process.Files.Scratch()
	if err != nil {
		return handleOf(status(c, err))
	}
	return handleOf(adopt(c, &stream{file: file, readable: true, writable: true}))
}

// openFlags maps the flags of fcntl.h to the host's.
var openFlags = map[int64]int{1: os.O_WRONLY, 2: os.O_RDWR, 0o100: os.O_CREATE, 0o200: os.O_EXCL, 0o1000: os.O_TRUNC, 0o2000: os.O_APPEND}

func open(c *cpe.Core) int64 {
	flag := os.O_RDONLY
	for bit, host := range openFlags {
		if c.Int(1)&bit != 0 {
			flag |= host
		}
	}
	return openPath(c, flag)
}

func read(c *cpe.Core) int64 {
	s := descriptor(c, c.Int(0))
	s.failed = false
	return s.readInto(c, c.Ptr(1), c.Int(2)) | -truth(s.failed)
}

func remove(c *cpe.Core) int64 {
	path := stringArg(c, 0)
	return pathStatus(c, path, c.Process.Files.Remove(path))
}

// The kinds of file in st_mode.
const (
	folderMode  = 0o040000
	regularMode = 0o100000
)

func write(c *cpe.Core) int64 {
	s := descriptor(c, c.Int(0))
	return s.write(c, c.Read(c.Ptr(1), c.Int(2))) | s.flush(c)
}

// atOffset makes pread of read, and pwrite of write.
func atOffset(transfer func(*cpe.Core) int64) cpe.Function {
	return returning(func(c *cpe.Core) int64 {
		s := descriptor(c, c.Int(0))
		position := s.tell(c)
		if position < 0 || s.seek(c, c.Int(3), io.SeekStart) < 0 {
			return -1
		}
		defer s.seek(c, position, io.SeekStart)
		return transfer(c)
	})
}

func truncate(c *cpe.Core) int64 {
	s := descriptor(c, c.Int(0))
	if s.file == nil || !s.writable {
		return status(c, errInvalid)
	}
	return s.flush(c) | status(c, s.file.Truncate(c.Int(1)))
}

// mkstemp takes the first free name, so that a run repeats.
func mkstemp(c *cpe.Core) int64 {
	prefix, ok := strings.CutSuffix(stringArg(c, 0), "XXXXXX")
	for n := 0; ok && n < 1e6; n++ {
		path := fmt.Sprintf("%s%06d", prefix, n)
		if _, err := c.Process.Files.Stat(path); err != nil {
			storeText(c, c.Ptr(0), []byte(path))
			return openPath(c, os.O_RDWR|os.O_CREATE|os.O_EXCL)
		}
	}
	return status(c, errInvalid)
}

// The numbers of 8-byte words in a struct stat.
const shortStat, wholeStat = 2, 15

func storeStat(c *cpe.Core, words int, size, mode, seconds int64) {
	const links, owner, device, inode, blockSize = 1, user<<32 | user, 0, 0, 512
	all := []int64{size, mode, links, owner, device, inode, device, pageSize, (size + blockSize - 1) / blockSize, seconds, 0, seconds, 0, seconds, 0}
	storeWords(c, c.Ptr(1), 8, all[:words]...)
}

func stat(words int) cpe.Function {
	return returning(func(c *cpe.Core) int64 {
		info, err := c.Process.Files.Stat(stringArg(c, 0))
		if err != nil {
			return status(c, err)
		}
		kind := int64(regularMode)
		if info.IsDir() {
			kind = folderMode
		}
		storeStat(c, words, info.Size(), kind|int64(info.Mode().Perm()), max(info.ModTime().Unix(), 0))
		return 0
	})
}

func fstat(words int) cpe.Function {
	return returning(func(c *cpe.Core) int64 {
		s := descriptor(c, c.Int(0))
		position := s.tell(c)
		if position < 0 {
			return -1
		}
		storeStat(c, words, s.seek(c, 0, io.SeekEnd), regularMode|0o644, 0)
		return min(s.seek(c, position, io.SeekStart), 0)
	})
}
