package sim

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
	"swsim/internal/ir/clabi"
)

// A kernelBuilder compiles the OpenCL sources of a run.
type kernelBuilder struct {
	files   *closingFiles
	unnamed int
}

// build serves cpe.Config.BuildKernels.
func (b *kernelBuilder) build(t *tiers, mpe *cpe.Core, text []byte, flags []string) *clabi.Build {
	var diags diag.List
	result := &clabi.Build{Entries: map[*clabi.Kernel]int{}}
	options := kernelOptions(flags, &diags)
	if program := build.Kernels(b.fileOf(text), options, &diags); program != nil {
		var entries []*ir.Func
		for _, k := range program.Kernels {
			entries = append(entries, k.Entry)
		}
		t.lock.Lock()
		first := t.lazy.Add(program.Program, mpe.AddStatics(program.Globals), entries, &diags)
		t.lock.Unlock()
		result.Kernels = program.Kernels
		for _, k := range program.Kernels {
			result.Entries[k] = first + slices.Index(program.Funcs, k.Entry)
		}
	}
	var log strings.Builder
	_ = report.New(&diags, nil).WriteFindings(&log, false) // a Builder takes anything
	result.Log = log.String()
	if i := slices.IndexFunc(diags.Findings, func(f *diag.Finding) bool { return f.Severity == diag.Error }); i >= 0 {
		result.Error, result.ErrorPos = diags.Findings[i].Message, diags.Findings[i].Pos
	}
	return result
}

// kernelOptions reads those of clBuildProgram. The ones that only allow an optimisation change nothing.
func kernelOptions(flags []string, diags *diag.List) (options build.Options) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringArrayVarP(&options.Defines, "define", "D", nil, "")
	set.StringArrayVarP(&options.IncludeDirs, "include", "I", nil, "")
	flags = slices.DeleteFunc(flags, func(flag string) bool {
		isHint := strings.HasPrefix(flag, "-cl-") && flag != "-cl-single-precision-constant" && !strings.HasPrefix(flag, "-cl-std=CL2")
		return isHint || flag == "-w" || flag == "-Werror" || flag == "-g"
	})
	if err := set.Parse(flags); err != nil || set.NArg() > 0 {
		diags.Errorf(diag.Unsupported, source.Pos{}, "the build options %q are not supported", strings.Join(flags, " "))
	}
	options.IncludeDirs = append(options.IncludeDirs, ".")
	return options
}

// fileOf names a source after the file that the program has read it from, if there is one.
func (b *kernelBuilder) fileOf(text []byte) *source.File {
	for _, path := range slices.Backward(b.files.recent) {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(text)) {
			continue
		}
		saved, err := os.ReadFile(path)
		if err == nil && bytes.Equal(saved, text) {
			return source.NewFile(ospath.Clean(path), text)
		}
	}
	b.unnamed++
	return source.NewFile(fmt.Sprintf("<kernel source %d>", b.unnamed), text)
}
