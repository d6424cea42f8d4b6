// Package cc has the system's C compiler make machine code of hot functions, in the
// background, and keeps that in the user's cache folder. Whatever fails here costs only speed.
package cc

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"swsim/internal/compile/cgen"
	"swsim/internal/compile/codegen"
	"swsim/internal/host/foreign"
)

// Variable is the environment variable that names the compiler, or is "none".
const Variable = "SWSIM_CC"

// A Compiler serves any number of runs, and must be closed.
type Compiler struct {
	// Eager makes Cached compile what it lacks, so that a test runs all that it can as compiled code.
	Eager bool

	path     string
	identity string // of the compiler and of swsim
	cache    cache
	started  time.Time

	ctx     context.Context
	cancel  context.CancelFunc
	lock    sync.Mutex
	queue   []*job
	workers int
	failure error // the first
	loaded  int
	working sync.WaitGroup
	overdue sync.WaitGroup // the jobs that an earlier run left unfinished
}

type job struct {
	unit      *codegen.Unit
	key       key
	isOverdue bool
	done      func(*foreign.Object)
}

// Find returns the compiler that the environment names, or else clang or gcc. It returns nil if
// there is none, its code cannot run on this computer, or the user has no cache folder.
func Find() *Compiler {
	names := []string{"clang", "gcc"}
	if name := os.Getenv(Variable); name != "" {
		names = []string{name}
	}
	folder, err := os.UserCacheDir()
	if err != nil || names[0] == "none" {
		return nil
	}
	for _, name := range names {
		if c := New(name, filepath.Join(folder, "swsim", "code")); c != nil {
			return c
		}
	}
	return nil
}

// New returns the compiler with a name, which keeps its code in a folder; or nil as Find does.
func New(name, folder string) *Compiler {
	path, err := exec.LookPath(name)
	if err != nil || !foreign.IsSupported() {
		return nil
	}
	self, _ := os.Executable()
	c := &Compiler{path: path, cache: cache{folder, maxCacheBytes}, started: time.Now()}
	for _, program := range []string{path, self} {
		info, err := os.Stat(program)
		if err != nil {
			return nil
		}
		c.identity += fmt.Sprintln(program, info.Size(), info.ModTime().UnixNano())
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

// The processor is no part of a key, since the code is the same for all that can run it.
func (c *Compiler) keyOf(unit *codegen.Unit) key {
	return sha256.Sum256(append([]byte(c.identity), unit.Digest[:]...))
}

// Cached returns the code of a unit, if that is in the cache. If not, it reports whether an
// earlier run has asked for it and ended too soon.
func (c *Compiler) Cached(unit *codegen.Unit) (object *foreign.Object, isOverdue bool) {
	key := c.keyOf(unit)
	if contents, ok := c.cache.read(key); ok {
		object, _ = c.load(contents) // if that fails, it is compiled again
	}
	if object == nil && c.Eager {
		object = c.serve(&job{unit: unit, key: key})
	}
	return object, object == nil && c.cache.has(key, wanted)
}

// Request has a unit compiled. If that succeeds, done is called on another goroutine.
func (c *Compiler) Request(unit *codegen.Unit, done func(*foreign.Object)) {
	j := &job{unit: unit, key: c.keyOf(unit), done: done}
	j.isOverdue = c.cache.has(j.key, wanted)
	if j.isOverdue {
		c.overdue.Add(1)
	} else if !c.cache.has(j.key, slow) {
		c.cache.mark(j.key, wanted)
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.queue = append(c.queue, j)
	if c.workers < min(runtime.GOMAXPROCS(0), maxWorkers) {
		c.workers++
		c.working.Go(c.work)
	}
}

// maxWorkers is the most compilers that run at once.
const maxWorkers = 4

func (c *Compiler) work() {
	for j := c.next(); j != nil; j = c.next() {
		if object := c.serve(j); object != nil {
			j.done(object)
		}
		if j.isOverdue {
			c.overdue.Done()
		}
	}
}

func (c *Compiler) next() *job {
	c.lock.Lock()
	defer c.lock.Unlock()
	if len(c.queue) == 0 {
		c.workers--
		return nil
	}
	j := c.queue[0]
	c.queue = c.queue[1:]
	return j
}

// serve returns nil if it fails.
func (c *Compiler) serve(j *job) *foreign.Object {
	if c.ctx.Err() != nil {
		return nil
	}
	start := time.Now()
	contents, err := c.compile(j.unit)
	if err != nil && c.ctx.Err() != nil {
		if j.isOverdue && time.Since(start) > maxWait/2 {
			c.cache.unmark(j.key, wanted)
			c.cache.mark(j.key, slow)
		}
		return nil
	}
	defer c.cache.unmark(j.key, wanted)
	var object *foreign.Object
	if err == nil {
		object, err = c.load(contents)
	}
	if err != nil {
		c.lock.Lock()
		defer c.lock.Unlock()
		c.failure = cmp.Or(c.failure, err)
		return nil
	}
	c.cache.write(j.key, contents)
	return object
}

func (c *Compiler) load(contents []byte) (*foreign.Object, error) {
	object, err := foreign.Load(contents)
	if err == nil {
		c.lock.Lock()
		defer c.lock.Unlock()
		c.loaded++
	}
	return object, err
}

// Outcome returns how many functions have got their code, and why the first that did not has failed.
func (c *Compiler) Outcome() (loaded int, failure error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.loaded, c.failure
}

// compile returns an object file.
func (c *Compiler) compile(unit *codegen.Unit) ([]byte, error) {
	source, err := cgen.Translate(unit)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "swsim-cc")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	output := filepath.Join(folder, "unit.o")
	early, cancel := context.WithDeadline(c.ctx, c.started.Add(shortRun))
	defer cancel()
	err = c.run(early, source, output, lowestPriority)
	if err != nil && early.Err() != nil {
		err = c.run(c.ctx, source, output, usualPriority)
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

// shortRun is how long the compiler gets only the time that the simulation leaves. Where that is
// none, a longer run would never get its code. A priority cannot be raised, so the compiler starts again.
const shortRun = 3 * time.Second

// A priority is a niceness.
type priority int

const (
	usualPriority  priority = 0
	lowestPriority priority = 19
)

func (c *Compiler) run(ctx context.Context, source []byte, output string, p priority) error {
	var messages bytes.Buffer
	command := exec.CommandContext(ctx, c.path, slices.Concat(cgen.Flags, []string{"-w", "-o", output})...)
	command.Stdin = bytes.NewReader(source)
	command.Stderr = &messages
	if err := runInBackground(command, p); err != nil {
		return fmt.Errorf("%s: %w\n%s", c.path, err, messages.Bytes())
	}
	return nil
}

// maxWait is the longest that Close waits.
const maxWait = 5 * time.Second

// Close ends the compilers, so that none outlives swsim. A run that is shorter than compiling
// would then never get any code. So what an earlier run has left unfinished too is waited for,
// unless ctx ends. c may be nil.
func (c *Compiler) Close(ctx context.Context) {
	if c == nil {
		return
	}
	finished := make(chan struct{})
	go func() {
		c.overdue.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-ctx.Done():
	case <-time.After(maxWait):
	}
	c.cancel()
	c.working.Wait()
}
