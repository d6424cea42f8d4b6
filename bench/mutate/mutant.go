package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"swsim/internal/driver/build"
)

var (
	flagsComment    = regexp.MustCompile(`(?m)^(?:!|//) flags: (.*)$`)
	harmlessComment = regexp.MustCompile(`(?m) *(?:!|//) harmless: (.*?) \(.*\)$`)
	routineEnd      = regexp.MustCompile(`^(\}$|end (subroutine|function|program))`)
)

// A kernel is a correct program in a folder of its own.
type kernel struct {
	dir     string
	sources map[string]string // by file name, without the comments that excuse faults
	flags   []string
	excused map[line][]string // the names of faults
}

// A line is one of a kernel's, from 1.
type line struct {
	file   string
	number int
}

func readKernel(dir string) (*kernel, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	k := &kernel{dir: dir, sources: map[string]string{}, excused: map[line][]string{}}
	for _, entry := range entries {
		if build.KindOf(entry.Name()) == build.Other {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		text := string(data)
		for _, match := range flagsComment.FindAllStringSubmatch(text, -1) {
			k.flags = append(k.flags, strings.Fields(match[1])...)
		}
		for _, match := range harmlessComment.FindAllStringSubmatchIndex(text, -1) {
			k.excused[line{entry.Name(), lineAt(text, match[0])}] = strings.Fields(text[match[2]:match[3]])
		}
		k.sources[entry.Name()] = harmlessComment.ReplaceAllString(text, "")
	}
	if len(k.sources) == 0 {
		return nil, fmt.Errorf("%s holds no source file", dir)
	}
	return k, nil
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// chips returns those that the kernel is written for.
func (k *kernel) chips() []string {
	if i := slices.Index(k.flags, "--chip"); i >= 0 {
		return k.flags[i+1 : i+2]
	}
	return []string{"sw26010", "sw26010-pro"}
}

// A mutant is a kernel with one fault.
type mutant struct {
	kernel   *kernel
	fault    *fault
	first    line   // that was edited
	last     int    // the number of the last such line
	variable string // that the fault's pattern names
	text     string // of the edited file
}

func (k *kernel) mutants(file string, f *fault) (mutants []*mutant) {
	text := k.sources[file]
	for _, match := range f.pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[0], match[1]
		edited := string(f.pattern.ExpandString(nil, f.replacement, text, match))
		lostLines := strings.Count(text[start:end], "\n") - strings.Count(edited, "\n")
		mutants = append(mutants, &mutant{
			kernel: k, fault: f,
			first: line{file, lineAt(text, start)}, last: lineAt(text, end),
			variable: string(f.pattern.ExpandString(nil, "$name", text, match)),
			text:     text[:start] + edited + strings.Repeat("\n", lostLines) + text[end:],
		})
	}
	return mutants
}

func (m *mutant) String() string {
	return fmt.Sprintf("%s:%d: %s", filepath.Join(m.kernel.dir, m.first.file), m.first.number, m.fault.name)
}

func (m *mutant) isHarmless() bool { return slices.Contains(m.kernel.excused[m.first], m.fault.name) }

func (m *mutant) isEdited(l line) bool {
	return l.file == m.first.file && m.first.number <= l.number && l.number <= m.last
}

func (m *mutant) namesVariable(l line) bool {
	lines := strings.Split(m.kernel.sources[l.file], "\n")
	return m.variable != "" && l.number <= len(lines) && regexp.MustCompile(`\b`+m.variable+`\b`).MatchString(lines[l.number-1])
}

func (m *mutant) isInRoutine(l line) bool {
	if l.file != m.first.file {
		return false
	}
	lines := strings.Split(m.text, "\n")
	between := lines[min(l.number, m.first.number)-1 : max(l.number, m.first.number)-1]
	return !slices.ContainsFunc(between, routineEnd.MatchString)
}

// isInBlock reports whether a line is indented under the first one that is edited.
func (m *mutant) isInBlock(l line) bool {
	return l.file == m.first.file && isUnder(strings.Split(m.text, "\n"), m.first.number, l.number)
}

func (m *mutant) isInCallee(l line) bool {
	lines := strings.Split(m.kernel.sources[l.file], "\n")
	heading := regexp.MustCompile(`^\w.* ` + m.variable + `\(`)
	i := slices.IndexFunc(lines, heading.MatchString)
	return i >= 0 && isUnder(lines, i+1, l.number)
}

func isUnder(lines []string, head, number int) bool {
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }
	endsBlock := func(text string) bool { return text != "" && text[0] != '#' && indent(text) <= indent(lines[head-1]) }
	return number > head && number <= len(lines) && !slices.ContainsFunc(lines[head:number], endsBlock)
}
