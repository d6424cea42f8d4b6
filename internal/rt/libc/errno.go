package libc

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/host/vfs"
	"swsim/internal/memory"
)

// An errno is a value of errno, as in errno.h.
type errno int64

const (
	errNoEntry     errno = 2
	errIO          errno = 5
	errBadFile     errno = 9
	errNoMemory    errno = 12
	errAccess      errno = 13
	errExists      errno = 17
	errNotFolder   errno = 20
	errIsFolder    errno = 21
	errInvalid     errno = 22
	errTooManyOpen errno = 24
	errCannotSeek  errno = 29
	errRange       errno = 34
	errNotEmpty    errno = 39
)

var errnoTexts = map[errno]string{
	0: "Success", 1: "Operation not permitted", errNoEntry: "No such file or directory", 4: "Interrupted system call",
	errIO: "Input/output error", errBadFile: "Bad file descriptor", errNoMemory: "Cannot allocate memory",
	errAccess: "Permission denied", 14: "Bad address", errExists: "File exists", errNotFolder: "Not a directory",
	errIsFolder: "Is a directory", errInvalid: "Invalid argument", errTooManyOpen: "Too many open files",
	28: "No space left on device", errCannotSeek: "Illegal seek", 33: "Numerical argument out of domain",
	errRange: "Numerical result out of range", errNotEmpty: "Directory not empty",
}

func (e errno) Error() string {
	if text, known := errnoTexts[e]; known {
		return text
	}
	return fmt.Sprint("Unknown error ", int64(e))
}

var errnoFunctions = functions{
	"__errno_location": returningPtr(errnoLocation),
	"strerror":         func(c *cpe.Core) { c.ReturnPtr(staticText(c, errno(c.Int(0)).Error())) },
	"perror": func(c *cpe.Core) {
		message := errno(c.LoadInt(errnoLocation(c), 4)).Error() + "\n"
		if !c.Ptr(0).IsNull() && stringArg(c, 0) != "" {
			message = stringArg(c, 0) + ": " + message
		}
		streamAt(c, stderrHandle).write(c, []byte(message))
	},
}

// errnoLocation returns the core's own errno, so that cores do not race on it.
func errnoLocation(c *cpe.Core) memory.Pointer {
	p := &stateOf(c).errno[c.Number]
	if p.IsNull() {
		if o := c.Malloc(4, "errno"); o != nil {
			*p = o.Start
		}
	}
	return *p
}

func errnoOf(err error) errno {
	var e errno
	switch {
	case errors.As(err, &e):
		return e
	case errors.Is(err, fs.ErrNotExist):
		return errNoEntry
	case errors.Is(err, syscall.ENOTEMPTY): // which is an fs.ErrExist too
		return errNotEmpty
	case errors.Is(err, fs.ErrExist):
		return errExists
	case errors.Is(err, fs.ErrPermission), errors.Is(err, vfs.ErrForbidden):
		return errAccess
	case errors.Is(err, syscall.EISDIR):
		return errIsFolder
	case errors.Is(err, syscall.ENOTDIR):
		return errNotFolder
	case errors.Is(err, fs.ErrInvalid), errors.Is(err, syscall.EINVAL):
		return errInvalid
	}
	return errIO
}

// status returns 0 if err is nil. Otherwise it sets errno and returns -1.
func status(c *cpe.Core, err error) int64 {
	if err == nil {
		return 0
	}
	storeWords(c, errnoLocation(c), 4, int64(errnoOf(err)))
	return -1
}

// pathStatus is status for a change to the file at path, which the sandbox may have refused.
func pathStatus(c *cpe.Core, path string, err error) int64 {
	if errors.Is(err, vfs.ErrForbidden) {
		report(c, diag.Error, diag.Unsupported, "", "may not change %q: %v", path, err)
	}
	return status(c, err)
}
