package sim

import (
	"context"
	"slices"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"swsim/cpe"
	"swsim/internal/compile/cc"
	"swsim/internal/compile/wasm"
	"swsim/internal/host/bridge"
)

// An engine is one run: an instance of the program for each rank.
type engine struct {
	program   *Program
	job       *cpe.Job
	instances []api.Module // of the first part
	tiers     *tiers       // nil unless the program is lazy
	threads   [][cpe.MaxCores]*thread
	idle      [][]*thread // by rank
	lock      sync.Mutex  // for idle, since cores may run at the same time
}

// Suspend implements cpe.ParallelExecutor.
func (e *engine) Suspend(c *cpe.Core) { e.threads[c.Process.Rank][c.Number].suspend() }

func (p *Program) start(ranks int, config cpe.Config, libraries []cpe.Library, hosts *bridge.Run, compiler *cc.Compiler) (*engine, error) {
	e := &engine{program: p, threads: make([][cpe.MaxCores]*thread, ranks), idle: make([][]*thread, ranks)}
	var memories [][]byte
	for range ranks {
		memory, err := reserveMemory()
		if err != nil {
			e.close()
			return nil, &addressSpaceError{ranks, err}
		}
		ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(
			func(_, _ uint64) experimental.LinearMemory { return memory }))
		instance, err := p.runtime.InstantiateModule(ctx, p.first, wazero.NewModuleConfig().WithName(""))
		if err != nil {
			e.close()
			return nil, err
		}
		e.instances = append(e.instances, instance)
		memories = append(memories, memory)
	}
	if hosts != nil {
		library, err := hosts.Start(p.Image, config, memories)
		if err != nil {
			e.close()
			return nil, err
		}
		libraries = append(slices.Clip(libraries), library)
	}
	if p.lazy != nil {
		e.tiers = newTiers(e, compiler)
		e.tiers.stacksAreInLDM = !config.StackInMain
		config.Spawning = e.tiers.spawning
	}
	e.job = cpe.NewJob(p.Image, config, libraries, memories)
	return e, nil
}

// addPart adds a part of a lazy program to every rank.
func (e *engine) addPart(part []byte) error {
	compiled, err := e.program.compile(part)
	if err != nil {
		return err
	}
	for _, first := range e.instances {
		ctx := experimental.WithImportResolver(context.Background(), func(name string) api.Module {
			if name == wasm.FirstModule {
				return first
			}
			return nil
		})
		if _, err := e.program.runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig().WithName("")); err != nil {
			return err
		}
	}
	return nil
}

// Resume implements cpe.Executor. A core that never waits borrows a thread
// only for a moment, so most kernels run on one warm stack.
func (e *engine) Resume(c *cpe.Core, start bool) bool {
	slot, idle := &e.threads[c.Process.Rank][c.Number], &e.idle[c.Process.Rank]
	if start {
		if *slot != nil { // an aborted speculation has left it
			(*slot).close()
		}
		e.lock.Lock()
		if len(*idle) == 0 {
			*idle = append(*idle, e.newThread(c.Process.Rank))
		}
		*slot, *idle = (*idle)[len(*idle)-1], (*idle)[:len(*idle)-1]
		e.lock.Unlock()
		(*slot).core = c
	}
	if e.tiers != nil {
		(*slot).beginTurn()
	}
	returned, _ := (*slot).resume()
	if returned {
		e.lock.Lock()
		*slot, *idle = nil, append(*idle, *slot)
		e.lock.Unlock()
	}
	return returned
}

func (e *engine) close() {
	for rank := range e.instances {
		for _, t := range append(e.idle[rank], e.threads[rank][:]...) {
			if t != nil {
				t.close()
			}
		}
	}
	if e.tiers != nil {
		e.tiers.close()
	}
	for _, instance := range e.instances {
		_ = instance.Close(context.Background()) // it only frees the memory
	}
}

// linearMemory is the memory of one rank. It never grows or moves.
type linearMemory []byte

func (m linearMemory) Reallocate(size uint64) []byte { return m[:size] }
