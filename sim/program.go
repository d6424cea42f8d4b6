package sim

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"swsim/internal/compile/codegen"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/wasm"
	"swsim/internal/rt/libm"
)

// A Program is machine code that is ready to run.
type Program struct {
	Image   *exe.Image
	runtime wazero.Runtime
	first   wazero.CompiledModule // the whole, unless it is lazy
	// lazy generates the rest during the run, of which there can then be only one.
	lazy *codegen.Lazy
}

func load(module *codegen.Module) (*Program, error) {
	ctx := context.Background()
	p := &Program{Image: module.Image, runtime: wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false))}
	i32, f64 := api.ValueTypeI32, api.ValueTypeF64
	host := p.runtime.NewHostModuleBuilder(wasm.HostModule)
	export := func(name codegen.Import, f api.GoFunc, params, results []api.ValueType) {
		host.NewFunctionBuilder().WithGoFunction(f, params, results).Export(name.Name())
	}
	export(codegen.ImportMath, mathCall, []api.ValueType{i32, f64, f64}, []api.ValueType{f64})
	export(codegen.ImportHost, hostCall, []api.ValueType{i32, i32}, nil)
	export(codegen.ImportAgain, debugHostCall, []api.ValueType{i32, i32}, []api.ValueType{i32})
	export(codegen.ImportCross, crossCall, []api.ValueType{i32, i32}, nil)
	_, err := host.Instantiate(ctx)
	if err == nil {
		p.first, err = p.compile(module.Wasm)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Program) compile(part []byte) (wazero.CompiledModule, error) {
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	compiled, err := p.runtime.CompileModule(ctx, part)
	if err != nil {
		return nil, fmt.Errorf("compiling the generated code: %w", err)
	}
	return compiled, nil
}

// Close releases the program's code.
func (p *Program) Close() error { return p.runtime.Close(context.Background()) }

func mathCall(_ context.Context, stack []uint64) { stack[0] = applyMath(stack[0], stack[1], stack[2]) }

func applyMath(number, x, y uint64) uint64 {
	return api.EncodeF64(libm.Apply(uint32(number), api.DecodeF64(x), api.DecodeF64(y)))
}

func hostCall(ctx context.Context, stack []uint64) { ctx.(*thread).host(uint32(stack[1])) }

func crossCall(ctx context.Context, stack []uint64) {
	ctx.(*thread).crossFromWasm(int(uint32(stack[1])))
}
