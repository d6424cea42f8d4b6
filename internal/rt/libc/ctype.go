package libc

import "swsim/cpe"

func isSpace(b byte) bool { return b == ' ' || b >= '\t' && b <= '\r' }
func isDigit(b byte) bool { return b >= '0' && b <= '9' }
func isAlpha(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
func isGraph(b byte) bool { return b > ' ' && b < 0x7f }

func toLower(n int64) int64 { return n + 0x20*truth(n >= 'A' && n <= 'Z') }
func toUpper(n int64) int64 { return n - 0x20*truth(n >= 'a' && n <= 'z') }

func ctypeFunctions() functions {
	all := functions{
		"tolower": func(c *cpe.Core) { c.ReturnInt(toLower(c.Int(0))) },
		"toupper": func(c *cpe.Core) { c.ReturnInt(toUpper(c.Int(0))) },
	}
	for name, test := range map[string]func(byte) bool{
		"isspace": isSpace, "isdigit": isDigit, "isalpha": isAlpha, "isgraph": isGraph,
		"isascii":  func(byte) bool { return true },
		"isalnum":  func(b byte) bool { return isAlpha(b) || isDigit(b) },
		"isblank":  func(b byte) bool { return b == ' ' || b == '\t' },
		"iscntrl":  func(b byte) bool { return b < ' ' || b == 0x7f },
		"islower":  func(b byte) bool { return b >= 'a' && b <= 'z' },
		"isupper":  func(b byte) bool { return b >= 'A' && b <= 'Z' },
		"isprint":  func(b byte) bool { return b == ' ' || isGraph(b) },
		"ispunct":  func(b byte) bool { return isGraph(b) && !isAlpha(b) && !isDigit(b) },
		"isxdigit": func(b byte) bool { return isDigit(b) || b|0x20 >= 'a' && b|0x20 <= 'f' },
	} {
		all[name] = func(c *cpe.Core) { c.ReturnInt(truth(uint64(c.Int(0)) < 0x80 && test(byte(c.Int(0))))) }
	}
	return all
}
