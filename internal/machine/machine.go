package machine

import (
	"io"
	"runtime"
	"slices"
	"sync/atomic"

	"swsim/internal/diag"
	"swsim/internal/race"
	"swsim/internal/source"
	"swsim/ldm"
)

// Config is how a job is run.
type Config struct {
	Chip           Chip
	Args           []string // with the program's name first
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Files          Files
	Tracer         Tracer // nil unless the run is profiled
	// Tick, if set, is told when a core has used up a turn.
	Tick func(c *Core)
	// Allocated, if set, is told of the pages of each static variable and heap block.
	Allocated   func(pages []byte)
	Order       Order
	Seed        uint64
	CPEs        int   // how many a spawn may use: bsub -cgsp
	StackInMain bool  // CPE stacks are in the private segment, as without bsub -b
	HostStack   int64 // bytes of MPE stack; 0 for the most that there is room for
	SharedSize  int64 // bytes of static data and heap; 0 likewise
}

// A Job is one run of a program, on one Machine for each rank.
type Job struct {
	Config
	Slots
	Image      *Image
	Libraries  []Library
	Ranks      []*Machine
	Findings   diag.List
	Spawned    map[string]bool // the functions that CPEs have been started on
	Fault      *Fault          // what ended the job early, if anything
	Failure    error           // of swsim itself, which has ended the job
	Statistics Statistics
	// OnTransfer is for the debugger: see NoteTransfer.
	OnTransfer func(c, owner *Core, a *Access)

	functions   []Function                    // by site
	scopes      []Scope                       // likewise
	flagged     []func(*Core, *Access, Flags) // of the libraries
	atomicSites []bool
	repeats     map[repeat]*diag.Finding
	fallbacks   map[repeat]int // see isOldRace
	latest      *diag.Finding  // the last one reported
	origins     []Origin
	originIDs   map[Origin]OriginID
	progress    bool // something has happened in this round of the scheduler
	stopped     bool
	pool        workerPool
	executor    ParallelExecutor
}

// A Machine is one core group.
type Machine struct {
	Slots
	*Job
	Rank   int
	Memory []byte
	Cores  [CPEs + 1]*Core
	Race   race.Detector
	Exited bool
	Status int   // the program's exit status
	Rounds int64 // of turns, that have ended

	// Region is the directive of the OpenACC region that is running, for findings.
	Region source.Pos
	// NameIteration, if set, names the iterations of its spread loop.
	NameIteration IterationNamer
	// TrackLDM makes loops and runtime functions record their accesses to LDM for
	// races. Single accesses are recorded only where the flag Tracked is set.
	TrackLDM bool
	// Schedule is that of the CPEs that have just been started. The spawner may change it.
	Schedule Schedule
	// Merged, if more than 1, is the number of CPEs whose work each started one does.
	Merged int64
	// LastSpawned is the function that a CPE was last started on.
	LastSpawned int

	entries                     *[MaxObjects]entry
	lasting                     objectList // statics and heap blocks, from FirstStaticObject on
	sharedStatics, localStatics []*Object  // the former in order of address
	freeObjects                 []uint32   // oldest first, so that stale pointers stay stale for long
	heap                        heap
	started                     uint64 // the CPEs that have been started and not joined
	phase                       int32  // of the CPEs; it grows with each parallel phase
	syncPoints                  map[int64]*syncPoint
	lastRounds                  int         // left to CPEs that were not joined when the MPE exited
	mpeTracked                  bool        // the MPE has touched memory since the spawn, which no barrier orders
	leakedUnset                 atomic.Bool // an unset integer may have reached main memory

	kernels     []kernel // by function
	speculation speculation
	// owedRounds is how many the MPE still waits after a speculation, so that the other ranks
	// get as far meanwhile as they would beside a serial run.
	owedRounds int
}

// NewJob prepares a job with one rank for each zeroed linear memory.
func NewJob(image *Image, config Config, libraries []Library, memories [][]byte) *Job {
	job := &Job{Config: config, Image: image, Libraries: libraries, Spawned: map[string]bool{}, originIDs: map[Origin]OriginID{}, repeats: map[repeat]*diag.Finding{}, fallbacks: map[repeat]int{}}
	if config.Order == InOrder {
		job.pool.init(1)
	} else {
		job.pool.init(runtime.GOMAXPROCS(0))
	}
	job.origins = append(job.origins, image.Origins...)
	job.functions = make([]Function, len(image.Sites))
	job.scopes, job.atomicSites = make([]Scope, len(image.Sites)), make([]bool, len(image.Sites))
	for id, site := range image.Sites {
		if site.Kind == SiteCall {
			job.functions[id] = Lookup(libraries, site.Callee)
			if lib := definer(libraries, site.Callee); lib != nil && lib.Scope != nil {
				job.scopes[id] = lib.Scope(site.Callee)
			}
		}
	}
	for _, lib := range libraries {
		if lib.Flagged != nil {
			job.flagged = append(job.flagged, lib.Flagged)
		}
	}
	for rank, memory := range memories {
		job.Ranks = append(job.Ranks, newMachine(job, rank, memory))
	}
	for _, m := range job.Ranks {
		for _, lib := range libraries {
			if lib.Start != nil {
				lib.Start(m)
			}
		}
		m.Cores[MPE].startMain()
	}
	return job
}

// Lookup returns the runtime function with a link name, or nil.
func Lookup(libraries []Library, name string) Function {
	if lib := definer(libraries, name); lib != nil {
		return lib.Functions[name]
	}
	return nil
}

func definer(libraries []Library, name string) *Library {
	if i := slices.IndexFunc(libraries, func(lib Library) bool { return lib.Functions[name] != nil }); i >= 0 {
		return &libraries[i]
	}
	return nil
}

func newMachine(job *Job, rank int, memory []byte) *Machine {
	m := &Machine{Job: job, Rank: rank, Memory: memory, syncPoints: map[int64]*syncPoint{}}
	m.entries = inPlace[[MaxObjects]entry](m, ObjectTable)
	m.Race.Init()
	m.kernels = make([]kernel, len(job.Image.Funcs))
	m.heap.init(job.Image.staticEnd-SharedSegment, job.SharedSize)
	for id := range m.Cores {
		c := &Core{Machine: m, ID: id, Thread: &m.Race.Threads[id], Control: uint32(coreBlocks + id*coreStride)}
		m.Cores[id], c.control = c, inPlace[control](m, c.Control)
		c.Site = job.Image.Sites[0]
		c.control.id = uint32(id)
		c.useWorker(job.pool.workers[0])
		if id != MPE {
			c.Pad = ldm.Pad{Size: job.Chip.LDMSize, StaticEnd: job.Image.ldmEnd}
			c.localBase = uint32(localAreas + id*localStride)
			c.ldmShadow.Size = job.Chip.LDMSize
			c.control.localBase = c.localBase
		}
	}
	m.loadStatics()
	return m
}
