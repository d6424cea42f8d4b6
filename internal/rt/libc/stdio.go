package libc

import (
	"bytes"
	"io"
	"slices"

	"swsim/cpe"
	"swsim/internal/memory"
)

var stdioFunctions = functions{
	"putchar": func(c *cpe.Core) { putByte(c, stdoutHandle) },
	"putc":    func(c *cpe.Core) { putByte(c, c.Ptr(1)) },
	"fputc":   func(c *cpe.Core) { putByte(c, c.Ptr(1)) },
	"puts":    func(c *cpe.Core) { c.ReturnInt(streamAt(c, stdoutHandle).write(c, []byte(stringArg(c, 0)+"\n"))) },
	"fputs":   func(c *cpe.Core) { c.ReturnInt(streamArg(c, 1).write(c, textArg(c, 0))) },
	"fwrite":  returning(fwrite),

	"getchar":  func(c *cpe.Core) { c.ReturnInt(streamAt(c, stdinHandle).getByte(c)) },
	"getc":     func(c *cpe.Core) { c.ReturnInt(streamArg(c, 0).getByte(c)) },
	"fgetc":    func(c *cpe.Core) { c.ReturnInt(streamArg(c, 0).getByte(c)) },
	"ungetc":   returning(ungetc),
	"fgets":    returningPtr(fgets),
	"gets":     returningPtr(gets),
	"getline":  func(c *cpe.Core) { c.ReturnInt(getDelimited(c, '\n', streamArg(c, 2))) },
	"getdelim": func(c *cpe.Core) { c.ReturnInt(getDelimited(c, byte(c.Int(2)), streamArg(c, 3))) },
	"fread":    returning(fread),

	"fseek": returning(fseek), "fseeko": returning(fseek),
	"ftell": returning(ftell), "ftello": returning(ftell),
	"fgetpos": func(c *cpe.Core) {
		position := ftell(c)
		c.StoreInt(c.Ptr(1), 8, position)
		c.ReturnInt(min(position, 0))
	},
	"fsetpos": func(c *cpe.Core) {
		c.ReturnInt(min(streamArg(c, 0).seek(c, c.LoadInt(c.Ptr(1), 8), io.SeekStart), 0))
	},
	"rewind": func(c *cpe.Core) {
		streamArg(c, 0).seek(c, 0, io.SeekStart)
		clearerr(c)
	},

	"fflush":   returning(fflush),
	"feof":     func(c *cpe.Core) { c.ReturnInt(truth(streamArg(c, 0).atEnd)) },
	"ferror":   func(c *cpe.Core) { c.ReturnInt(truth(streamArg(c, 0).failed)) },
	"clearerr": clearerr,
	// Buffering does not show, since the streams are flushed however a run ends.
	"setvbuf": constant(0), "setbuf": constant(0), "setlinebuf": constant(0),
}

func putByte(c *cpe.Core, handle memory.Pointer) {
	b := byte(c.Int(0))
	c.ReturnInt(int64(b) | min(streamAt(c, handle).write(c, []byte{b}), 0))
}

func fwrite(c *cpe.Core) int64 {
	if streamArg(c, 3).write(c, c.Read(c.Ptr(0), c.Int(1)*c.Int(2))) <= 0 {
		return 0
	}
	return c.Int(2)
}

func fread(c *cpe.Core) int64 {
	size := c.Int(1)
	if size == 0 {
		return 0
	}
	return streamArg(c, 3).readInto(c, c.Ptr(0), size*c.Int(2)) / size
}

func ungetc(c *cpe.Core) int64 {
	if int32(c.Int(0)) == eof {
		return eof
	}
	s, b := streamArg(c, 1), byte(c.Int(0))
	s.unread, s.atEnd = slices.Insert(s.unread, 0, b), false
	return int64(b)
}

func fgets(c *cpe.Core) memory.Pointer {
	line := streamArg(c, 2).takeThrough(c, '\n', c.Int(1)-1)
	if len(line) == 0 && c.Int(1) != 1 {
		return 0
	}
	storeText(c, c.Ptr(0), line)
	return c.Ptr(0)
}

func gets(c *cpe.Core) memory.Pointer {
	line := streamAt(c, stdinHandle).takeThrough(c, '\n', noLimit)
	if len(line) == 0 {
		return 0
	}
	storeText(c, c.Ptr(0), bytes.TrimSuffix(line, []byte("\n")))
	return c.Ptr(0)
}

// getDelimited serves getline, whose first arguments point to a buffer and its size.
func getDelimited(c *cpe.Core, delimiter byte, s *stream) int64 {
	line, buffer := s.takeThrough(c, delimiter, noLimit), loadPtr(c, c.Ptr(0))
	length := int64(len(line))
	if length == 0 {
		return eof
	}
	if buffer.IsNull() || c.LoadInt(c.Ptr(1), 8) <= length {
		if buffer = reallocate(c, buffer, 2*length); buffer.IsNull() {
			return eof
		}
		storePtr(c, c.Ptr(0), buffer)
		c.StoreInt(c.Ptr(1), 8, 2*length)
	}
	storeText(c, buffer, line)
	return length
}

func fseek(c *cpe.Core) int64 { return min(streamArg(c, 0).seek(c, c.Int(1), c.Int(2)), 0) }
func ftell(c *cpe.Core) int64 { return streamArg(c, 0).tell(c) }

func fflush(c *cpe.Core) int64 {
	if c.Ptr(0).IsNull() {
		return flushAll(c)
	}
	return streamArg(c, 0).flush(c)
}

func clearerr(c *cpe.Core) {
	s := streamArg(c, 0)
	s.atEnd, s.failed = false, false
}
