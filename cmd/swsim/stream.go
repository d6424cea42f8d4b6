package main

import (
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/term"

	"swsim/internal/diag/report"
)

// A stream is standard output or standard error. It remembers a failed write,
// which main reports, so that commands need not check each one.
type stream struct {
	file *os.File
	log  *os.File // gets a copy, if set
	err  atomic.Pointer[error]

	onFailure func()
}

func (s *stream) Write(data []byte) (int, error) {
	n, err := s.file.Write(data)
	if err == nil && s.log != nil {
		n, err = s.log.Write(data)
	}
	if err != nil {
		s.err.CompareAndSwap(nil, &err)
		s.onFailure()
	}
	return n, err
}

// File implements bridge.FileWriter.
func (s *stream) File() *os.File {
	if s.log != nil {
		return nil
	}
	return s.file
}

func (s *stream) failure() error {
	if err := s.err.Load(); err != nil {
		return *err
	}
	return nil
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// isTerminal reports whether s can take colours and a line that is redrawn.
func (s *stream) isTerminal() bool {
	return s.log == nil && isTerminal(s.file) && os.Getenv("TERM") != "dumb"
}

// width returns the columns of the terminal, or 0 if there is none.
func (s *stream) width() int {
	columns, _, _ := term.GetSize(int(s.file.Fd()))
	return max(columns, 0)
}

func (s *stream) wantsColor() bool { return s.isTerminal() && os.Getenv("NO_COLOR") == "" }

func printableLines(text string) string {
	var shown strings.Builder
	for line := range strings.Lines(text) {
		shown.WriteString(report.Printable(strings.TrimRight(line, "\r\n")) + "\n")
	}
	return shown.String()
}
