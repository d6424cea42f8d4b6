package decoder

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func parseHex(text string) (uint64, bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64)
	return n, err == nil
}

// parsePC is parseHex, but refuses a text address that lost its last digits.
func parsePC(text string) (uint64, bool) {
	digits := strings.TrimPrefix(text, "0x")
	starts := func(prefix string) bool {
		return strings.HasPrefix(digits, prefix) || strings.HasPrefix(prefix, digits)
	}
	if starts("4ffff") && len(digits) < 12 || (starts("4ff") || starts("5ff")) && len(digits) < 10 {
		return 0, false
	}
	return parseHex(digits)
}

// unknown stands for a rank, node or CPE that the text does not give.
const unknown = -1

// parseNumber reads a decimal number that is not negative, or gives unknown.
func parseNumber(text string) int {
	if text == "" || text[0] > '9' {
		return unknown // spares most words the cost of an error
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return unknown
	}
	return int(n)
}

// parseNode reads the number that ends a host name such as vn021572.
func parseNode(host string) int { return parseNumber(strings.TrimLeftFunc(host, unicode.IsLetter)) }

func parseCPE(text string) (int, bool) {
	n := parseNumber(text)
	return n, n != unknown && n < NumCPEs
}

// sortedSet sorts numbers in place, and returns them without repeats.
func sortedSet(numbers []int) []int {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
