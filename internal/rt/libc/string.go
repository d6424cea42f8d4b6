package libc

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

var stringFunctions = functions{
	"memcpy": returningPtr(memcpy), "memmove": returningPtr(memmove), "__memmove": returningPtr(memmove),
	"mempcpy": func(c *cpe.Core) { c.ReturnPtr(memcpy(c).Add(c.Int(2))) },
	"bcopy":   func(c *cpe.Core) { c.Move(c.Ptr(1), c.Ptr(0), c.Int(2)) },
	"bzero":   func(c *cpe.Core) { clear(c.Write(c.Ptr(0), c.Int(1))) },

	"memset": returningPtr(memset),
	"memcmp": returning(memcmp), "bcmp": returning(memcmp),
	"memchr": returningPtr(memchr),

	"strlen":  func(c *cpe.Core) { c.ReturnInt(int64(len(textArg(c, 0)))) },
	"strnlen": func(c *cpe.Core) { c.ReturnInt(int64(len(text(c, c.Ptr(0), sizeArg(c, 1))))) },
	"strcpy": func(c *cpe.Core) {
		storeText(c, c.Ptr(0), textArg(c, 1))
		c.ReturnPtr(c.Ptr(0))
	},
	"stpcpy":  returningPtr(stpcpy),
	"strncpy": returningPtr(strncpy),
	"strcat":  func(c *cpe.Core) { concatenate(c, noLimit) },
	"strncat": func(c *cpe.Core) { concatenate(c, sizeArg(c, 2)) },
	"strdup":  func(c *cpe.Core) { c.ReturnPtr(duplicate(c, textArg(c, 0))) },
	"strndup": func(c *cpe.Core) { c.ReturnPtr(duplicate(c, text(c, c.Ptr(0), sizeArg(c, 1)))) },

	"strcmp":      func(c *cpe.Core) { compare(c, noLimit, false) },
	"strcoll":     func(c *cpe.Core) { compare(c, noLimit, false) },
	"strncmp":     func(c *cpe.Core) { compare(c, sizeArg(c, 2), false) },
	"strcasecmp":  func(c *cpe.Core) { compare(c, noLimit, true) },
	"strncasecmp": func(c *cpe.Core) { compare(c, sizeArg(c, 2), true) },

	"strchr":  func(c *cpe.Core) { c.ReturnPtr(search(c, []byte{byte(c.Int(1))})) },
	"strpbrk": func(c *cpe.Core) { c.ReturnPtr(search(c, textArg(c, 1))) },
	"strrchr": func(c *cpe.Core) {
		c.ReturnPtr(found(c.Ptr(0), bytes.LastIndexByte([]byte(stringArg(c, 0)+"\x00"), byte(c.Int(1)))))
	},
	"strstr":  func(c *cpe.Core) { c.ReturnPtr(found(c.Ptr(0), bytes.Index(textArg(c, 0), textArg(c, 1)))) },
	"strspn":  func(c *cpe.Core) { c.ReturnInt(span(c, c.Ptr(0), textArg(c, 1), true)) },
	"strcspn": func(c *cpe.Core) { c.ReturnInt(span(c, c.Ptr(0), textArg(c, 1), false)) },

	"basename": func(c *cpe.Core) { c.ReturnPtr(staticText(c, path.Base(stringArg(c, 0)))) },
	"dirname":  func(c *cpe.Core) { c.ReturnPtr(staticText(c, dirname(stringArg(c, 0)))) },

	"strtok":   func(c *cpe.Core) { c.ReturnPtr(nextToken(c, &stateOf(c).tokens)) },
	"strtok_r": returningPtr(strtokR),
	"strsep":   returningPtr(strsep),
}

func memmove(c *cpe.Core) memory.Pointer {
	c.Move(c.Ptr(0), c.Ptr(1), c.Int(2))
	return c.Ptr(0)
}

func memcpy(c *cpe.Core) memory.Pointer {
	to, from, size := c.Ptr(0), c.Ptr(1), c.Int(2)
	if apart := to.Addr() - from.Addr(); apart != 0 && max(apart, -apart) < size && size <= min(c.Room(to), c.Room(from)) {
		report(c, diag.Warning, diag.Runtime, "use memmove", "copies between ranges that overlap, so the result depends on the library")
	}
	return memmove(c)
}

func memset(c *cpe.Core) memory.Pointer {
	data := c.Write(c.Ptr(0), c.Int(2))
	for n := copy(data, []byte{byte(c.Int(1))}); n < len(data); {
		n += copy(data[n:], data[:n])
	}
	return c.Ptr(0)
}

// memcmp does not report unset bytes, which may be a structure's padding.
func memcmp(c *cpe.Core) int64 {
	a, b := c.Read(c.Ptr(0), c.Int(2)), c.Read(c.Ptr(1), c.Int(2))
	for i := range a {
		if a[i] != b[i] {
			return int64(a[i]) - int64(b[i])
		}
	}
	return 0
}

// found returns the address of byte i from p, or NULL if i is negative.
func found(p memory.Pointer, i int) memory.Pointer {
	if i < 0 {
		return 0
	}
	return p.Add(int64(i))
}

func memchr(c *cpe.Core) memory.Pointer {
	p, size := c.Ptr(0), sizeArg(c, 2)
	data := ahead(c, p)
	i := bytes.IndexByte(data[:min(size, int64(len(data)))], byte(c.Int(1)))
	if i >= 0 {
		size = int64(i) + 1
	}
	examine(c, p, size)
	return found(p, i)
}

func stpcpy(c *cpe.Core) memory.Pointer {
	s := textArg(c, 1)
	storeText(c, c.Ptr(0), s)
	return c.Ptr(0).Add(int64(len(s)))
}

func strncpy(c *cpe.Core) memory.Pointer {
	s := text(c, c.Ptr(1), sizeArg(c, 2))
	to := c.Write(c.Ptr(0), c.Int(2))
	clear(to[copy(to, s):])
	return c.Ptr(0)
}

func concatenate(c *cpe.Core, limit int64) {
	storeText(c, c.Ptr(0).Add(int64(len(textArg(c, 0)))), text(c, c.Ptr(1), limit))
	c.ReturnPtr(c.Ptr(0))
}

// byteAt returns data[i], or the 0 that stands in for a byte out of bounds.
func byteAt(data []byte, i int64) int64 {
	if i >= int64(len(data)) {
		return 0
	}
	return int64(data[i])
}

func compare(c *cpe.Core, limit int64, ignoreCase bool) {
	a, b := ahead(c, c.Ptr(0)), ahead(c, c.Ptr(1))
	var n, difference int64
	for ended := false; n < limit && !ended; n++ {
		x, y := byteAt(a, n), byteAt(b, n)
		if ignoreCase {
			x, y = toLower(x), toLower(y)
		}
		difference, ended = x-y, x != y || x == 0
	}
	examine(c, c.Ptr(0), n)
	examine(c, c.Ptr(1), n)
	c.ReturnInt(difference)
}

// span returns how many bytes at the start of the string at p are in set, or are not.
func span(c *cpe.Core, p memory.Pointer, set []byte, inSet bool) (n int64) {
	s := ahead(c, p)
	for byteAt(s, n) != 0 && bytes.IndexByte(set, s[n]) >= 0 == inSet {
		n++
	}
	examine(c, p, n+1)
	return n
}

// search returns the first byte of the first argument that is in set, or NULL.
func search(c *cpe.Core, set []byte) memory.Pointer {
	p := c.Ptr(0).Add(span(c, c.Ptr(0), set, false))
	if bytes.IndexByte(set, byte(byteAt(ahead(c, p), 0))) < 0 {
		return 0
	}
	return p
}

// cutToken ends the token at p, and returns where the rest starts and whether there is any.
func cutToken(c *cpe.Core, p memory.Pointer, delimiters []byte) (rest memory.Pointer, more bool) {
	end := p.Add(span(c, p, delimiters, false))
	if byteAt(ahead(c, end), 0) == 0 {
		return end, false
	}
	c.StoreInt(end, 1, 0)
	return end.Add(1), true
}

// nextToken serves strtok, going on from *rest when the first argument is null.
func nextToken(c *cpe.Core, rest *memory.Pointer) memory.Pointer {
	if !c.Ptr(0).IsNull() {
		*rest = c.Ptr(0)
	}
	delimiters := textArg(c, 1)
	token := rest.Add(span(c, *rest, delimiters, true))
	if *rest, _ = cutToken(c, token, delimiters); *rest == token {
		return 0
	}
	return token
}

func strtokR(c *cpe.Core) memory.Pointer {
	var rest memory.Pointer
	if c.Ptr(0).IsNull() {
		rest = loadPtr(c, c.Ptr(2))
	}
	token := nextToken(c, &rest)
	c.StorePtr(c.Ptr(2), rest)
	return token
}

func strsep(c *cpe.Core) memory.Pointer {
	token := loadPtr(c, c.Ptr(0))
	if token.IsNull() {
		return 0
	}
	rest, more := cutToken(c, token, textArg(c, 1))
	if !more {
		rest = 0
	}
	storePtr(c, c.Ptr(0), rest)
	return token
}

// dirname differs from path.Dir, which also cleans the path.
func dirname(name string) string {
	folder, _ := path.Split(strings.TrimRight(name, "/"))
	if trimmed := strings.TrimRight(folder, "/"); trimmed != "" || !strings.HasPrefix(name, "/") {
		return cmp.Or(trimmed, ".")
	}
	return "/"
}
