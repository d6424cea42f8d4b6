package debug

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"swsim/cpe"
	"swsim/internal/host/journal"
	"swsim/internal/host/vfs"
	"swsim/internal/host/wait"
	"swsim/sim"
)

// A world is all that lies outside the program, and does not go back in time with
// it. Each core has its own track, so that a replay may change the schedule.
type world struct {
	*journal.Journal
	session *Session
	guard   wait.Guard
	stdout  *bufio.Writer
	stderr  io.Writer
	printed []int64 // see indexOf
	failure error   // of writing standard output
}

// newWorld takes the place of the streams and files of config.
func newWorld(s *Session, config *sim.Config) *world {
	w := &world{session: s, stdout: bufio.NewWriter(cmp.Or(config.Stdout, io.Discard)), stderr: cmp.Or(config.Stderr, io.Discard),
		printed: make([]int64, max(config.Ranks, 1)*cpe.MaxCores)}
	w.guard.OnCut = s.cutWait
	w.Journal = journal.New(journal.World{
		Stdin:     prompted{w, w.guard.Stdin(cmp.Or[io.Reader](config.Stdin, strings.NewReader("")))},
		Files:     w.guard.Files(cmp.Or[vfs.Files](config.Files, vfs.Sandbox{})),
		InputRead: func() *int { return &s.state.input },
		Requests: func() (int, *int) {
			return indexOf(s.running), &s.stateOf(s.running).fileOps
		},
	})
	config.Stdin, config.Stdout, config.Stderr, config.Files = w.Journal, output{w, false}, output{w, true}, w.Journal
	return w
}

func (w *world) flush() { w.failure = w.stdout.Flush() }

// forgetAfter makes all that the cores do beyond a state happen for real.
func (w *world) forgetAfter(states []coreState) {
	for i := range states {
		w.printed[i] = states[i].output
		w.Forget(i, states[i].fileOps)
	}
}

// prompted shows what the program has printed before it waits for input.
type prompted struct {
	world *world
	stdin io.Reader
}

func (p prompted) Read(b []byte) (int, error) {
	p.world.flush()
	return p.stdin.Read(b)
}

type output struct {
	*world
	isError bool
}

func (o output) Write(p []byte) (int, error) {
	if o.session.pursuit.cut {
		return len(p), nil // it will be taken back
	}
	c := o.session.running
	switch news := journal.News(p, &o.session.stateOf(c).output, &o.printed[indexOf(c)]); {
	case len(news) == 0:
	case o.isError:
		o.flush()
		_, _ = o.stderr.Write(news) // there is nowhere to report that
	default:
		_, _ = o.stdout.Write(news) // the next flush reports it
	}
	return len(p), nil
}
