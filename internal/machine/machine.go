package machine

import (
	"io"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"swsim/internal/diag"
	"swsim/internal/parallel"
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
	Allocated func(pages []byte)
	// Speculation, if set, lets cores run out of order on a bet.
	Speculation *Speculation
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
	Image     *Image
	Libraries []Library
	Ranks     []*Machine
	Findings  diag.List
	Spawned   map[string]bool // the functions that CPEs have been started on
	Fault     *Fault          // what ended the job early, if anything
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
	crew        crew
	spoiled     atomic.Pointer[kernel] // the one whose bet is lost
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
	// Sharing is the promise about the CPEs that have just been started.
	Sharing Sharing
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
	lastRounds                  int // left to CPEs that were not joined when the MPE exited
	concurrentRepeats           map[repeat]*diag.Finding
	mpeTracked                  bool        // the MPE has touched memory since the spawn, which no barrier orders
	leakedUnset                 atomic.Bool // an unset integer may have reached main memory

	kernels       []kernel  // by function
	chosen        []*Core   // see inOrder
	roundBegan    time.Time // unless the round is not timed
	earlyTurns    int       // the cores that have a lead
	earlyRound    uint32    // counts the rounds in which any had
	isNewPhase    bool      // since the last round
	listing       bool      // the accesses of this phase are only listed
	listingRounds int       // how many that has lasted
	clashTests    uint64    // counts the footprints that mayClash has made
	cleared       [maxCleared]clearedPhase
	replayedIn    uint64 // the last phase in which lists were
}

// NewJob prepares a job with one rank for each zeroed linear memory.
func NewJob(image *Image, config Config, libraries []Library, memories [][]byte) *Job {
	job := &Job{Config: config, Image: image, Libraries: libraries, Spawned: map[string]bool{}, originIDs: map[Origin]OriginID{}, repeats: map[repeat]*diag.Finding{}, fallbacks: map[repeat]int{}}
	job.crew.size = min(runtime.GOMAXPROCS(0), maxWorkers)
	job.crew.helpers = make([]parallel.Helper, job.crew.size-1)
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
	m.concurrentRepeats = map[repeat]*diag.Finding{}
	m.kernels = make([]kernel, len(job.Image.Funcs))
	m.heap.init(job.Image.staticEnd-SharedSegment, job.SharedSize)
	for id := range m.Cores {
		c := &Core{Machine: m, ID: id, Thread: &m.Race.Threads[id], Control: uint32(coreBlocks + id*coreStride)}
		m.Cores[id], c.control = c, inPlace[control](m, c.Control)
		c.Site = job.Image.Sites[0]
		c.control.id = uint32(id)
		c.useLog(0)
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
