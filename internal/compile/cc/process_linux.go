package cc

import (
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// niceness lets the simulation go first.
const niceness = 19

// runInBackground runs a compiler with its children at a low priority, and ends it if swsim is killed.
func runInBackground(command *exec.Cmd) error {
	runtime.LockOSThread() // the signal comes when the thread that has started it ends
	defer runtime.UnlockOSThread()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = 100 * time.Millisecond
	if err := command.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, command.Process.Pid, niceness) // it may have ended already
	return command.Wait()
}
