package main

import (
	"fmt"
	"io"
	"os"
	"time"
)

const (
	progressDelay    = 2 * time.Second // of silence, before the status line shows
	progressInterval = 200 * time.Millisecond
)

// A statusLine shows on a terminal that a long run is alive. It gives way to the
// program's own output. One goroutine at a time may use it.
type statusLine struct {
	terminal   *stream // nil if there is none
	start, due time.Time
	shown      bool
	isOff      bool
	midLine    bool // the program has left the cursor after some text
}

func newStatusLine(s *stream) *statusLine {
	if !s.isTerminal() {
		return &statusLine{}
	}
	now := time.Now()
	return &statusLine{terminal: s, start: now, due: now.Add(progressDelay)}
}

func (l *statusLine) tick(simulatedSeconds float64) {
	if l.terminal == nil || l.isOff || l.midLine || time.Now().Before(l.due) {
		return
	}
	fmt.Fprintf(l.terminal, "\rswsim: running for %s, %.3f s simulated\x1b[K", time.Since(l.start).Round(time.Second), simulatedSeconds)
	l.shown, l.due = true, time.Now().Add(progressInterval)
}

func (l *statusLine) clear() {
	if l.shown {
		fmt.Fprint(l.terminal, "\r\x1b[K")
		l.shown = false
	}
}

// around returns a writer to s that first takes the status line away.
func (l *statusLine) around(s *stream) io.Writer {
	if l.terminal == nil || !s.isTerminal() {
		return s
	}
	return sharedTerminal{l, s}
}

type sharedTerminal struct {
	line *statusLine
	out  *stream
}

// File implements bridge.FileWriter. The line cannot give way to what it does not see, so it stays away.
func (t sharedTerminal) File() *os.File {
	t.line.isOff = true
	return t.out.File()
}

func (t sharedTerminal) Write(data []byte) (int, error) {
	if len(data) > 0 {
		t.line.clear()
		t.line.midLine, t.line.due = data[len(data)-1] != '\n', time.Now().Add(progressDelay)
	}
	return t.out.Write(data)
}
