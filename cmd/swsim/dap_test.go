package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"
)

const edited = `program edited
  real :: a(4,64), b(4,64)
  integer :: i, j, n
  a = 1
  !$acc parallel loop copyin(a) copyout(b)
  do j = 1, 64
    do i = 1, 4
      b(i,j) = a(i,j) + j
    end do
  end do
  n = 1; i = 1
  print *, int(sum(b))
  do while (n * i > 0)
    i = mod(i, 7) + 1
  end do
  b(n+5,1) = 0
end program
`

// An editor is the client's side of a conversation.
type editor struct {
	*testing.T
	in  io.Writer
	out *bufio.Reader
	seq int
}

// await reads up to the message that holds the first text, which must hold the rest too.
func (e *editor) await(texts ...string) string {
	e.Helper()
	for {
		message, err := dap.ReadBaseMessage(e.out)
		if err != nil {
			e.Fatalf("waiting for %s: %v", texts[0], err)
		}
		if _, err := dap.DecodeProtocolMessage(message); err != nil {
			e.Errorf("%v in %s", err, message)
		}
		if strings.Contains(string(message), texts[0]) {
			for _, text := range texts[1:] {
				if !strings.Contains(string(message), text) {
					e.Fatalf("no %s in %s", text, message)
				}
			}
			return string(message)
		}
	}
}

func (e *editor) ask(command, arguments string, texts ...string) string {
	e.Helper()
	e.seq++
	if err := dap.WriteBaseMessage(e.in, fmt.Appendf(nil, `{"seq":%d,"type":"request","command":%q,"arguments":{%s}}`, e.seq, command, arguments)); err != nil {
		e.Fatal(err)
	}
	if len(texts) == 0 {
		texts = []string{`"success":true`}
	}
	return e.await(append([]string{fmt.Sprintf(`"request_seq":%d,`, e.seq)}, texts...)...)
}

// numberAfter returns the value of the first key that follows a text.
func numberAfter(message, text, key string) (n int) {
	_, rest, _ := strings.Cut(message[strings.Index(message, text):], `"`+key+`":`)
	fmt.Sscan(strings.NewReplacer(",", " ", "}", " ").Replace(rest), &n)
	return n
}

func quote(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}

func writeSource(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func startEditor(t *testing.T) (*editor, *exec.Cmd) {
	cmd := exec.Command("swsim", "dap")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(time.Minute, func() { cmd.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		cmd.Process.Kill()
	})
	return &editor{T: t, in: in, out: bufio.NewReader(out)}, cmd
}

func TestRestartBuildsTheEditedProgram(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "main.F90")
	included := filepath.Join(dir, "size.h")
	writeSource(t, path, "include 'size.h'\ninteger :: a(n)\na = STEP\nprint *, sum(a)\nend\n")
	writeSource(t, included, "parameter (n = 2500)\n")
	configuration := func(step string) string {
		return `"program":"main.F90","flags":["-DSTEP=` + step + `"],"cwd":` + quote(dir)
	}
	e, _ := startEditor(t)
	sumIs := func(want string) {
		t.Helper()
		e.await(`"event":"stopped"`, `"hitBreakpointIds":[1]`)
		e.ask("evaluate", `"expression":"sum(a)"`, `"result":"`+want+`"`)
	}
	e.ask("launch", configuration("1"))
	e.ask("setBreakpoints", `"source":{"path":`+quote(path)+`},"breakpoints":[{"line":4}]`)
	e.ask("configurationDone", "")
	sumIs("2500")

	open := func(message, name string) string {
		return fmt.Sprint(`"variablesReference":`, numberAfter(message, name, "variablesReference"))
	}
	array := open(e.ask("evaluate", `"expression":"a"`), "result")
	e.ask("variables", array+`,"start":0,"count":2500`, `"name":"(2500)"`)
	page := e.ask("variables", array, `"name":"(1000)"`, `"1500 more"`)
	page = e.ask("variables", open(page, "1500 more"), `"name":"(1001)"`, `"500 more"`)
	e.ask("variables", open(page, "500 more"), `"name":"(2500)"`)

	e.ask("restart", "")
	sumIs("2500")
	writeSource(t, included, "parameter (n = \n")
	e.ask("restart", "", `"success":false`, "could not be built")
	writeSource(t, included, "parameter (n = 7)\n")
	e.ask("restart", "")
	sumIs("7")
	e.ask("restart", `"arguments":{`+configuration("3")+`}`)
	sumIs("21")
}

func TestEditorConversation(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "edited.f90")
	writeSource(t, path, edited)
	e, cmd := startEditor(t)
	const stopped, mpe, cpe9 = `"event":"stopped"`, `"threadId":1`, `"threadId":11`
	top := func(thread string, line int) string {
		t.Helper()
		trace := e.ask("stackTrace", thread+`,"levels":1`, fmt.Sprintf(`"line":%d,`, line), `edited.f90"`)
		return fmt.Sprint(`"frameId":`, numberAfter(trace, "stackFrames", "id"))
	}
	breakAt := func(list string, texts ...string) {
		e.ask("setBreakpoints", `"source":{"path":`+quote(path)+`},"breakpoints":[`+list+`]`, texts...)
	}

	e.ask("initialize", `"adapterID":"swsim"`, `"supportsStepBack":true`)
	e.ask("threads", "", `"success":false`, "no program")
	e.ask("launch", `"program":"x.c","flags":["--chp","x"]`, `"success":false`, "did you mean --chip")
	e.ask("launch", `"program":"edited.f90","stopOnEntry":true,"cwd":`+quote(dir))
	e.await(`"event":"initialized"`)
	breakAt(`{"line":8,"condition":"j == 10 .and. i == 2"},{"line":99}`, `"verified":true`, "has lines 1 to 17")
	e.ask("configurationDone", "")
	e.await(stopped, `"reason":"entry"`, mpe)
	top(mpe, 4)

	e.ask("continue", mpe)
	e.await(stopped, `"reason":"breakpoint"`, cpe9)
	e.ask("threads", "", `{"id":1,"name":"MPE"}`, `{"id":11,"name":"CPE 9"}`, `"CPE 63"`)
	frame := top(cpe9, 8)
	locals := fmt.Sprint(`"variablesReference":`, numberAfter(e.ask("scopes", frame), "Locals", "variablesReference"))
	variables := e.ask("variables", locals, `"name":"j","value":"10"`, `"name":"b (main memory)"`)
	columns := e.ask("variables", fmt.Sprint(`"variablesReference":`, numberAfter(variables, `"name":"a",`, "variablesReference")), `"name":"(:,10)"`)
	e.ask("setVariable", fmt.Sprint(`"name":"(2)","value":"101","variablesReference":`, numberAfter(columns, "(:,10)", "variablesReference")), `"value":"101"`)
	e.ask("evaluate", frame+`,"expression":"a(i,j)"`, "101 in LDM, 1 in main memory")
	e.ask("evaluate", frame+`,"expression":"jj"`, `"success":false`, "did you mean j?")
	e.ask("evaluate", frame+`,"expression":"-exec info ldm","context":"repl"`, "buffer")

	e.ask("next", cpe9)
	e.await(stopped, `"reason":"step"`, cpe9)
	top(cpe9, 7)
	e.ask("stepBack", cpe9)
	e.await(stopped, cpe9)
	top(cpe9, 8)
	e.ask("stepOut", cpe9)
	e.await(stopped, mpe)
	e.ask("dataBreakpointInfo", top(mpe, 11)+`,"name":"b(1,30)"`, `"dataId":"0"`)
	e.ask("setDataBreakpoints", `"breakpoints":[{"dataId":"0"}]`, `"verified":true`)
	e.ask("reverseContinue", mpe)
	e.await(stopped, `"reason":"data breakpoint"`, `"threadId":31`)
	e.ask("setDataBreakpoints", `"breakpoints":[]`)

	e.ask("continue", mpe)
	e.await(`"category":"stdout"`, "8676") // 4 * (64 + 64*65/2) + 100
	breakAt(`{"line":4}`)                  // the program goes on after it
	e.ask("pause", mpe)
	e.await(stopped, `"reason":"pause"`)
	e.ask("setExpression", `"expression":"n","value":"0"`, `"value":"0"`)
	e.ask("continue", mpe)
	e.await(stopped, `"reason":"exception"`, "out-of-bounds")
	top(mpe, 16)
	e.ask("noSuchRequest", "", `"success":false`)
	e.ask("continue", mpe)
	e.await(`"event":"exited"`, `"exitCode":0`)
	e.await(`"event":"terminated"`)
	e.ask("disconnect", "")
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestDAPKeepsToTheEditorsConventions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "an edit.f90")
	writeSource(t, path, edited)
	uri := quote((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String())
	e, _ := startEditor(t)
	e.ask("initialize", `"adapterID":"swsim","linesStartAt1":false,"pathFormat":"uri"`)
	e.ask("launch", `"program":`+uri)
	e.ask("setBreakpoints", `"source":{"path":`+uri+`},"breakpoints":[{"line":11}]`, `"verified":true`, `"line":11`)
	e.ask("configurationDone", "")
	e.await(`"event":"stopped"`)
	e.ask("evaluate", `"expression":"n"`, `"result":"1"`)
	e.ask("stackTrace", `"threadId":1`, `"line":11,"column":1`, `an%20edit.f90`)
	e.ask("continue", `"threadId":1`)
	e.ask("stackTrace", `"threadId":1`, `"success":false`, "the program is running")
	e.ask("pause", `"threadId":1`)
	e.await(`"event":"stopped"`)
}

func TestDAPWithoutDebugging(t *testing.T) {
	path := filepath.Join(t.TempDir(), "edited.f90")
	writeSource(t, path, strings.Replace(edited, "n * i > 0", "n * i > 1", 1))
	e, _ := startEditor(t)
	e.ask("initialize", `"adapterID":"swsim"`)
	e.ask("launch", `"noDebug":true,"stopOnEntry":true,"program":`+quote(path))
	e.ask("setBreakpoints", `"source":{"path":`+quote(path)+`},"breakpoints":[{"line":8}]`, `"verified":false`)
	e.ask("configurationDone", "")
	e.await("[out-of-bounds]")
	e.await(`"event":"exited"`, `"exitCode":1`)
}
