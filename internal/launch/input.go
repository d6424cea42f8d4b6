package launch

import (
	"context"
	"io"
)

// An input is standard input whose reads end with the context, so that a time
// limit also stops a program that waits for a line.
type input struct {
	ctx    context.Context
	reader io.Reader
	wasCut bool
}

func (in *input) Read(p []byte) (int, error) {
	if in.wasCut {
		return 0, io.EOF
	}
	var n int
	buffer, done := make([]byte, len(p)), make(chan error, 1) // the read may outlive p
	go func() {
		var err error
		n, err = in.reader.Read(buffer)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(p, buffer[:n]), err
	case <-in.ctx.Done():
		in.wasCut = true
		return 0, io.EOF
	}
}
