package sim

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"swsim/cpe"
	"swsim/internal/compile/codegen"
	"swsim/internal/compile/exe"
	"swsim/internal/host/bridge"
	"swsim/internal/rt/libm"
)

// A Program is native code that is ready to run.
type Program struct {
	Image    *exe.Image
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

func load(module *codegen.Module) (*Program, error) {
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	p := &Program{Image: module.Image, runtime: wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false))}
	math, err := mathFunction(module.Math)
	if err == nil {
		i32, f64 := api.ValueTypeI32, api.ValueTypeF64
		_, err = p.runtime.NewHostModuleBuilder(codegen.HostModule).
			NewFunctionBuilder().WithGoFunction(api.GoFunc(hostCall), []api.ValueType{i32, i32}, nil).Export(codegen.HostCall).
			NewFunctionBuilder().WithGoFunction(math, []api.ValueType{i32, f64, f64}, []api.ValueType{f64}).Export(codegen.HostMath).
			NewFunctionBuilder().WithGoFunction(api.GoFunc(debugHostCall), []api.ValueType{i32, i32}, []api.ValueType{i32}).Export(codegen.HostAgain).
			Instantiate(ctx)
	}
	if err == nil {
		p.compiled, err = p.runtime.CompileModule(ctx, module.Wasm)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("compiling the generated code: %w", err), p.Close())
	}
	return p, nil
}

// Close releases the program's code.
func (p *Program) Close() error { return p.runtime.Close(context.Background()) }

func mathFunction(names []string) (api.GoFunc, error) {
	unary, binary := make([]func(float64) float64, len(names)), make([]func(float64, float64) float64, len(names))
	for i, name := range names {
		unary[i], binary[i] = libm.Unary[name], libm.Binary[name]
		if unary[i] == nil && binary[i] == nil {
			return nil, fmt.Errorf("there is no mathematical function %s", name)
		}
	}
	return func(_ context.Context, stack []uint64) {
		i, x := uint32(stack[0]), api.DecodeF64(stack[1])
		if f := unary[i]; f != nil {
			stack[0] = api.EncodeF64(f(x))
		} else {
			stack[0] = api.EncodeF64(binary[i](x, api.DecodeF64(stack[2])))
		}
	}, nil
}

// An engine is one run: an instance of the program for each rank.
type engine struct {
	job       *cpe.Job
	instances []api.Module
	threads   [][cpe.CPEs + 1]*thread
	idle      [][]*thread // by rank
	lock      sync.Mutex  // for idle, since cores may run at the same time
}

// A thread is a coroutine that runs one core at a time. It is also the context
// of its calls, which is the cheapest way for the host function to find it.
type thread struct {
	context.Context
	engine    *engine
	core      *cpe.Core
	resume    func() (returned, alive bool)
	stop      func()
	yield     func(returned bool) bool
	unwinding bool
}

// errUnwind ends the generated code of a thread that is stopped.
var errUnwind = errors.New("the run is over")

func hostCall(ctx context.Context, stack []uint64) {
	t := ctx.(*thread)
	if t.core.Host(uint32(stack[1])) {
		t.suspend()
	}
}

func (t *thread) suspend() {
	if !t.yield(false) {
		t.unwinding = true
		panic(errUnwind)
	}
}

// Suspend implements cpe.ParallelExecutor.
func (e *engine) Suspend(c *cpe.Core) { e.threads[c.Process.Rank][c.ID].suspend() }

func (p *Program) start(ranks int, config cpe.Config, libraries []cpe.Library, hosts *bridge.Run) (*engine, error) {
	e := &engine{threads: make([][cpe.CPEs + 1]*thread, ranks), idle: make([][]*thread, ranks)}
	var memories [][]byte
	for range ranks {
		memory, err := reserveMemory()
		if err != nil {
			e.close()
			return nil, &addressSpaceError{ranks, err}
		}
		ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(
			func(_, _ uint64) experimental.LinearMemory { return memory }))
		instance, err := p.runtime.InstantiateModule(ctx, p.compiled, wazero.NewModuleConfig().WithName(""))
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
	e.job = cpe.NewJob(p.Image, config, libraries, memories)
	return e, nil
}

func (e *engine) newThread(rank int) *thread {
	t := &thread{Context: context.Background(), engine: e}
	enter := e.instances[rank].ExportedFunction(codegen.Enter)
	t.resume, t.stop = iter.Pull(func(yield func(bool) bool) {
		t.yield = yield
		stack := make([]uint64, 2)
		for {
			stack[0], stack[1] = uint64(t.core.Control), uint64(t.core.Entry)
			if err := enter.CallWithStack(t, stack); err != nil {
				if !t.unwinding {
					fail(t.core, err)
				}
				return
			}
			if !yield(true) {
				return
			}
		}
	})
	return t
}

// fail ends the job after generated code has trapped or the host has panicked.
func fail(c *cpe.Core, err error) {
	if strings.Contains(err.Error(), "stack overflow") {
		c.RecursionTooDeep()
	} else {
		c.Crash(err)
	}
}

// Resume implements cpe.Executor. A core that never waits borrows a thread
// only for a moment, so most kernels run on one warm stack.
func (e *engine) Resume(c *cpe.Core, start bool) bool {
	slot, idle := &e.threads[c.Process.Rank][c.ID], &e.idle[c.Process.Rank]
	if start {
		if *slot != nil { // an aborted speculation has left it
			(*slot).stop()
		}
		e.lock.Lock()
		if len(*idle) == 0 {
			*idle = append(*idle, e.newThread(c.Process.Rank))
		}
		*slot, *idle = (*idle)[len(*idle)-1], (*idle)[:len(*idle)-1]
		e.lock.Unlock()
		(*slot).core = c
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
	for rank, instance := range e.instances {
		for _, t := range append(e.idle[rank], e.threads[rank][:]...) {
			if t != nil {
				t.stop()
			}
		}
		_ = instance.Close(context.Background()) // it only frees the memory
	}
}

// linearMemory is the memory of one rank. It never grows or moves.
type linearMemory []byte

func (m linearMemory) Reallocate(size uint64) []byte { return m[:size] }
