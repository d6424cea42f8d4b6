//go:build !linux

package native

import "os/exec"

// No Process exists here, so only Start is ever called.

func toolCommand(program string, args []string) *exec.Cmd { return exec.Command(program, args...) }

func tie(*exec.Cmd) {}

func Start(*Executable, []byte, Launch) (*Process, error) { return nil, Supported() }

func (p *Process) Send()                       {}
func (p *Process) Await() State                { return Ended }
func (p *Process) AskWhere() bool              { return false }
func (p *Process) Mappings() []Mapping         { return nil }
func (p *Process) ReadAt([]byte, uint64) error { return Supported() }
func (p *Process) Close()                      {}
