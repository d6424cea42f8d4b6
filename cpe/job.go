package cpe

import (
	"io"
	"runtime"
	"sync/atomic"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/vfs"
	"swsim/internal/ir"
	"swsim/internal/ir/clabi"
	"swsim/internal/memory"
	"swsim/internal/rt/catalog"
	"swsim/ldm"
)

// Config is how a job is run.
type Config struct {
	Chip           Chip
	Args           []string // with the program's name first
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Files          vfs.Files
	Tracer         Tracer // nil unless the run is profiled
	// Tick, if set, is told when a core has used up a turn.
	Tick func(c *Core)
	// Spawning, if set, is told of each spawn before its CPEs start.
	Spawning func(mpe *Core, entry int)
	// BuildKernels, if set, compiles OpenCL source with the options of clBuildProgram, and adds it to the program.
	BuildKernels func(mpe *Core, text []byte, options []string) *clabi.Build
	// Allocated, if set, is told of the pages of each static variable and heap block.
	Allocated       func(pages []byte)
	Order           Order
	Seed            uint64
	Groups, Threads int   // of each process: core groups, and the most threads. See Config.settle
	CacheSize       int64 // bytes of each CPE's cache, which Chip.LDMSize leaves out
	SharedLDM       SharedLDM
	CPEs            int   // how many a spawn may use: bsub -cgsp
	StackInMain     bool  // CPE stacks are in the private segment, as without bsub -b
	HostStack       int64 // bytes of MPE stack; 0 for the most that there is room for
	SharedSize      int64 // bytes of static data and heap; 0 likewise
}

// A Job is what the cores of one run have in common. Cores that run in parallel only read
// it, but for the origins, which they change under Core.Exclusive.
type Job struct {
	Config    Config
	Image     *exe.Image
	Libraries []Library
	Ranks     []*Process
	Slots     Slots
	// OnTransfer is for the debugger: see NoteTransfer.
	OnTransfer func(c, owner *Core, a *Access)

	// What has come of it so far.
	Findings   diag.List
	Spawned    map[string]bool // the functions that CPEs have been started on
	Choices    map[source.Pos]*Choice
	Statistics Statistics
	Stopped    bool   // no core may run any more
	Fault      *Fault // what has stopped it, if the hardware would have
	Failure    error  // of swsim itself
	// Progressed says that something has happened in this round of the scheduler.
	Progressed bool

	functions    []Function                        // by site
	scopes       []catalog.Scope                   // likewise
	atomicSites  []bool                            // likewise
	flagged      []func(*Core, *Access, ldm.Flags) // of the libraries
	repeats      map[repeat]*diag.Finding
	fallbacks    map[repeat]int // see isOldRace
	latest       *diag.Finding  // the last one reported
	origins      []memory.Origin
	imageOrigins int // how many of them are the image's
	originIDs    map[memory.Origin]memory.OriginID
	pool         workerPool
}

// A Process is one rank of a job: an address space, and the core groups that work in it.
type Process struct {
	Job     *Job
	Rank    int
	Memory  *memory.Space
	Group   *Group // the first of Groups
	Groups  []*Group
	Threads []*Core // the MPEs; the first runs main, and the others are Idle until they are started
	Cores   []*Core // by Number
	Slots   Slots
	Exited  bool
	Status  int // the program's exit status
	Files   *vfs.WorkingFolder
	Native  Native // nil unless the program has native code

	unjoined int // threads
	starts   map[*ir.Global]memory.Pointer
	funcs    map[string]int
	cached   map[int64][]*cachedLine // by address
	watchers map[*memory.Object][]Watcher
	mappings []*memory.Object // see MapLDM
	// HasWrongGuess says that a pointer has left the object of its guess in a region.
	HasWrongGuess bool
	leakedUnset   atomic.Bool // an unset integer may have reached main memory
}

// NewJob prepares a job with one rank for each zeroed linear memory.
func NewJob(image *exe.Image, config Config, libraries []Library, memories [][]byte) *Job {
	config.settle(image)
	job := &Job{Config: config, Image: image, Libraries: libraries, Spawned: map[string]bool{}, originIDs: map[memory.Origin]memory.OriginID{}, repeats: map[repeat]*diag.Finding{}, fallbacks: map[repeat]int{}}
	if config.Order == InOrder {
		job.pool.init(1)
	} else {
		job.pool.init(runtime.GOMAXPROCS(0))
	}
	job.origins = make([]memory.Origin, image.OriginRoom)
	job.FollowImage()
	for _, lib := range libraries {
		if lib.Flagged != nil {
			job.flagged = append(job.flagged, lib.Flagged)
		}
	}
	for rank, bytes := range memories {
		p := &Process{Job: job, Rank: rank, watchers: map[*memory.Object][]Watcher{}, cached: map[int64][]*cachedLine{}}
		p.Files = &vfs.WorkingFolder{Files: config.Files}
		p.Memory = memory.NewSpace(bytes, image.Decls, image.StaticEnd, config.SharedSize)
		p.Memory.Allocated = config.Allocated
		p.populate()
		job.Ranks = append(job.Ranks, p)
	}
	for _, p := range job.Ranks {
		for _, lib := range libraries {
			for _, g := range lib.GroupsOf(p) {
				if lib.Start != nil {
					lib.Start(g)
				}
			}
		}
		p.Main().startMain()
		p.Main().Guarded(p.Main().checkLocalStatics)
	}
	return job
}

// FollowImage takes in what has been added to the image. No CPE may be running.
func (job *Job) FollowImage() {
	image := job.Image
	job.imageOrigins += copy(job.origins[job.imageOrigins:], image.Origins[job.imageOrigins:])
	for _, site := range image.Sites[len(job.functions):] {
		var function Function
		var scope catalog.Scope
		if site.Kind == exe.SiteCall {
			function = Lookup(job.Libraries, site.Callee)
			scope = catalog.Lookup(site.Callee).Scope
		}
		job.functions = append(job.functions, function)
		job.scopes = append(job.scopes, scope)
		job.atomicSites = append(job.atomicSites, false)
	}
	for _, p := range job.Ranks {
		p.Memory.Decls = image.Decls
	}
}

// Lookup returns the runtime function with a link name, or nil.
func Lookup(libraries []Library, name string) Function {
	for i := range libraries {
		if f := libraries[i].Functions[name]; f != nil {
			return f
		}
		if family := libraries[i].Family; family != nil {
			if f := family(name); f != nil {
				return f
			}
		}
	}
	return nil
}

// Done reports whether the job is over.
func (job *Job) Done() bool {
	for _, p := range job.Ranks {
		if !p.Exited {
			return job.Stopped
		}
	}
	return true
}

// Finish tells the libraries that the job is over, however it ended.
func (job *Job) Finish() {
	for _, p := range job.Ranks {
		for _, lib := range job.Libraries {
			for _, g := range lib.GroupsOf(p) {
				if lib.Finish != nil {
					p.Main().Guarded(func() { lib.Finish(g) })
				}
			}
		}
		p.Group.checkConstants()
	}
	job.dropOutweighed()
}
