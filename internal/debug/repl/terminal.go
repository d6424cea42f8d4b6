package repl

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-delve/liner"

	"swsim/internal/host/atomicfile"
)

// RunTerminal reads commands from the terminal, with editing and completion, until
// quit or Ctrl-D. historyPath keeps them between sessions, unless it is "".
func (r *REPL) RunTerminal(historyPath string) error {
	cooked, _ := liner.TerminalMode() // nil where liner edits nothing
	editor := liner.NewLiner()
	defer editor.Close()
	raw, _ := liner.TerminalMode()
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(r.Complete)
	// History is a convenience, so a home folder that cannot be used is no error.
	if saved, err := os.ReadFile(historyPath); err == nil {
		_, _ = editor.ReadHistory(bytes.NewReader(saved))
	}
	defer func() {
		var history bytes.Buffer
		if n, _ := editor.WriteHistory(&history); n > 0 && historyPath != "" && os.MkdirAll(filepath.Dir(historyPath), 0o700) == nil {
			_ = atomicfile.Write(historyPath, history.Bytes(), 0o600)
		}
	}()
	r.readLine = func(prompt string) (string, error) {
		if cooked != nil && raw != nil { // so that the program reads whole lines, with echo
			_ = raw.ApplyMode()
			defer cooked.ApplyMode()
		}
		return editor.Prompt(prompt)
	}
	for !r.quit {
		line, err := r.readLine(r.Prompt())
		switch line = strings.TrimSpace(line); {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			r.printf("quit\n")
			return nil
		case err != nil:
			return err
		case line == "":
			line = r.repeat
		default:
			editor.AppendHistory(line)
		}
		if line != "" && line[0] != '#' {
			if err := r.Execute(line); err != nil {
				return err
			}
		}
	}
	return nil
}
