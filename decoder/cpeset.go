package decoder

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

const (
	// NumCPEs is the size of a cluster.
	NumCPEs = clusterSide * clusterSide

	clusterSide = 8
	allCPEs     = ^CPESet(0)
)

// A CPESet has bit n set for CPE n.
type CPESet uint64

func only(cpe int) CPESet { return 1 << cpe }

// Has reports whether the set holds cpe.
func (s CPESet) Has(cpe int) bool { return s&only(cpe) != 0 }

// Len returns the number of CPEs in the set.
func (s CPESet) Len() int { return bits.OnesCount64(uint64(s)) }

// List returns the CPEs in rising order.
func (s CPESet) List() []int {
	var list []int
	for ; s != 0; s &= s - 1 {
		list = append(list, s.first())
	}
	return list
}

func (s CPESet) first() int { return bits.TrailingZeros64(uint64(s)) }

// String names the set for a sentence: "CPE 3", "CPEs 1-7", "37 CPEs".
func (s CPESet) String() string {
	const maxRuns = 4
	if s == allCPEs {
		return "all 64 CPEs"
	}
	if (s &^ (s << 1)).Len() > maxRuns {
		return fmt.Sprintf("%d CPEs", s.Len())
	}
	return numbered("CPE", s.List(), strconv.Itoa)
}

// numbered lists sorted numbers as runs after a noun: "ranks 0, 2-5".
func numbered(noun string, numbers []int, format func(int) string) string {
	const maxRuns = 12
	var runs []string
	for i := 0; i < len(numbers); i++ {
		if len(runs) == maxRuns {
			runs = append(runs, fmt.Sprintf("and %d more", len(numbers)-i))
			break
		}
		start := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		run := format(numbers[start])
		if i > start {
			run += "-" + format(numbers[i])
		}
		runs = append(runs, run)
	}
	return plural(len(numbers), noun, noun+"s") + " " + strings.Join(runs, ", ")
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// are makes the set the subject of a sentence: "CPE 3 is", "CPEs 1-7 are".
func (s CPESet) are() string { return s.String() + plural(s.Len(), " is", " are") }
