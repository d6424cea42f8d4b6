//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

const spinner = `#include <stdio.h>
long counter;
int main(void) {
    int given = 0;
    puts("number?");
    scanf("%d", &given);
    puts("spinning");
    for (;;)
        counter += given;
}
`

func TestTypingAtTheDebugger(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "spin.c"), []byte(spinner), 0o666); err != nil {
		t.Fatal(err)
	}
	// Each exchange is what is typed, and what the screen then shows.
	converse := func(exchanges ...[2]string) {
		cmd := exec.Command("swsim", "debug", "spin.c")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TERM=xterm", "HOME="+dir, "XDG_CACHE_HOME="+dir)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
		if err != nil {
			t.Skip("no pseudo-terminal:", err)
		}
		defer terminal.Close()
		defer time.AfterFunc(time.Minute, func() { cmd.Process.Kill() }).Stop()
		screen := ""
		for _, exchange := range exchanges {
			terminal.WriteString(exchange[0])
			for want := range strings.SplitSeq(exchange[1], "|") {
				for !strings.Contains(screen, want) {
					buffer := make([]byte, 4096)
					n, err := terminal.Read(buffer)
					if screen += string(buffer[:n]); err != nil {
						t.Fatalf("after %q the screen has no %q: %q", exchange[0], want, screen)
					}
				}
				_, screen, _ = strings.Cut(screen, want)
			}
		}
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	}
	const prompt = "|(mpe) "
	converse(
		[2]string{"", "(mpe) "},
		[2]string{"bre\tspi\t5\r", "Breakpoint 1 in main at spin.c:5" + prompt},
		[2]string{"unx\x7f\x01r\r", "Breakpoint 1, the MPE" + prompt}, // backspace, and back to the start
		[2]string{"n\r", "number?|scanf" + prompt},
		[2]string{"\r", "\n"},
		[2]string{"21\r", `puts("spinning")` + prompt},
		[2]string{"quit", "quit"}, // the prompt shows a moment before Ctrl-C stops being a signal
		[2]string{"\x03", "^C" + prompt},
		[2]string{"c\r", "spinning\r\n"},
		[2]string{"\x03", "Interrupted: the MPE in main" + prompt},
		[2]string{"p 2*giv\t\r", "2*given = 42" + prompt},
		[2]string{"\x1b[A+1\r", "2*given+1 = 43" + prompt},
		[2]string{"\x04", "quit"},
	)
	converse(
		[2]string{"", "(mpe) "},
		[2]string{"\x1b[A", "p 2*given+1"},
		[2]string{"\x15q\r", "\n"},
	)
	// Ctrl-C ends a wait for input, which does not then take the next command.
	converse(
		[2]string{"", "(mpe) "},
		[2]string{"r\r", "number?"},
		[2]string{"\x03", "Interrupted: the MPE in main at spin.c:6" + prompt},
		[2]string{"p given\r", "given = 0" + prompt},
		[2]string{"\x04", "quit"},
	)
}
