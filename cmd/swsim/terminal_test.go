//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

func TestCtrlCOnATerminal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "forever.c")
	if err := os.WriteFile(path, []byte("long n;\nint main(void) { for (;;) n++; }\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, noColor := range []string{"", "1"} {
		t.Run("NO_COLOR="+noColor, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command("swsim", "run", "--timeout", time.Minute.String(), path)
			cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR="+noColor)
			terminal, err := pty.Start(cmd)
			if err != nil {
				t.Skip("no pseudo-terminal:", err)
			}
			defer terminal.Close()
			screen := bufio.NewReader(terminal)
			if progress, _ := screen.ReadString(','); !strings.Contains(progress, "swsim: running for") {
				t.Errorf("no progress in %q", progress)
			}
			if _, err := terminal.WriteString("\x03"); err != nil {
				t.Fatal(err)
			}
			rest, _ := io.ReadAll(screen) // it ends with an error when the terminal closes
			text := string(rest)
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(text, "the run was interrupted") || !strings.Contains(text, "forever.c:2:") {
				t.Errorf("%v\n%s", err, text)
			}
			if strings.Contains(text, "\x1b[1;31m") != (noColor == "") {
				t.Errorf("wrong colouring: %q", text)
			}
		})
	}
}
