//go:build !linux

package cc

import "os/exec"

func runInBackground(command *exec.Cmd, _ priority) error { return command.Run() }
