// Package journal lets the debugger take a program back in time without the world noticing.
//
// A Journal stands between the program and its input and files. It notes the
// answer to each request, and when the program makes that request again it only
// gives the same answer. The counts of requests so far are the program's, so that
// they go back with it.
package journal

import (
	"errors"
	"io"

	"swsim/internal/host/vfs"
	"swsim/internal/host/wait"
)

// A Journal is the standard input and the vfs.Files of a program.
type Journal struct {
	World
	input    []byte
	inputEnd error
	ops      map[int][]fileOp
	open     map[*DiskFile]bool
}

// World is what a Journal stands between.
type World struct {
	Stdin io.Reader
	Files vfs.Files
	// InputRead returns the count of the bytes of Stdin that the program has read.
	InputRead func() *int
	// Requests returns the track that a request to Files belongs to, and the count of
	// those made on it. A track for each core keeps them true when the schedule changes.
	Requests func() (track int, done *int)
}

// New returns an empty journal.
func New(world World) *Journal {
	return &Journal{World: world, ops: map[int][]fileOp{}, open: map[*DiskFile]bool{}}
}

// Forget makes all requests on a track after the first few happen for real.
func (j *Journal) Forget(track, after int) {
	j.ops[track] = j.ops[track][:min(len(j.ops[track]), after)]
}

// Read reads standard input.
func (j *Journal) Read(p []byte) (n int, err error) {
	read := j.InputRead()
	if *read < len(j.input) {
		n = copy(p, j.input[*read:])
	} else if j.inputEnd == nil {
		if n, err = j.Stdin.Read(p); errors.Is(err, wait.ErrCut) {
			return 0, err // no answer has come yet
		}
		j.inputEnd = err
		j.input = append(j.input, p[:n]...)
	}
	if *read += n; n == 0 {
		return 0, j.inputEnd
	}
	return n, nil
}

// Close closes the files that the program has left open.
func (j *Journal) Close() (err error) {
	for file := range j.open {
		err = errors.Join(err, file.real.Close())
	}
	return err
}

// News returns the part of p that has never been printed. now counts the bytes
// that the program has printed, and ever the most that it has at any time.
func News(p []byte, now, ever *int64) []byte {
	news := p[min(max(*ever-*now, 0), int64(len(p))):]
	*now += int64(len(p))
	*ever = max(*ever, *now)
	return news
}
