package cc

import (
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// runInBackground runs a compiler and its children at a priority, and ends it if swsim is killed.
func runInBackground(command *exec.Cmd, p priority) error {
	runtime.LockOSThread() // the signal comes when the thread that has started it ends
	defer runtime.UnlockOSThread()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = 100 * time.Millisecond
	if err := command.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, command.Process.Pid, int(p)) // it may have ended already
	return command.Wait()
}
