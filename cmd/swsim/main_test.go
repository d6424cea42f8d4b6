package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/pflag"
)

func TestMain(m *testing.M) {
	register(command{name: "__panic", verbatim: true, setup: func(*pflag.FlagSet) action {
		return func(*env, []string) (int, error) { panic("on purpose") }
	}})
	testscript.Main(m, map[string]func(){"swsim": main})
}

// TestScripts runs testdata/*.txtar, where `status N COMMAND...` is exec with an
// exact exit status, and [exists:PATH] asks for a file of the system.
func TestScripts(t *testing.T) {
	nativeCache := t.TempDir() // so that the runtime of native hosts is compiled once
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			examples, err := filepath.Abs(root + "/examples")
			env.Setenv("EXAMPLES", examples)
			env.Setenv("NATIVE_CACHE", nativeCache)
			return err
		},
		Condition: func(condition string) (bool, error) {
			path, isPath := strings.CutPrefix(condition, "exists:")
			if !isPath {
				return false, errors.New("unknown condition " + condition)
			}
			_, err := os.Stat(path)
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				status, err := 0, ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					status, err = exit.ExitCode(), nil
				}
				if ts.Check(err); strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
		},
	})
}

func TestClosedPipeIsReported(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	cmd := exec.Command("swsim", "explain")
	cmd.Stdout = writer
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 {
		t.Error("want exit status 2, got", err)
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, c := range visibleCommands() {
		if len(c.examples) == 0 {
			t.Error(c.name, "has no example")
		}
	}
}
