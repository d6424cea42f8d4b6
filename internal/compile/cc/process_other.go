//go:build !linux

package cc

import "os/exec"

func runInBackground(command *exec.Cmd) error { return command.Run() }
