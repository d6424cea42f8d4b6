package check

import (
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
)

// addKernels compiles each file of OpenCL alone. What its kernels do depends on their host, so it runs none.
func (t *tree) addKernels(opts *Options, result *Result) {
	for i, path := range t.kernels {
		if !opts.inShard(i) {
			continue
		}
		file, err := t.sources.load(path)
		if err != nil {
			result.Findings.Errorf(diag.Compile, source.Pos{}, "%v", err)
			continue
		}
		var found diag.List
		program := build.Kernels(file, opts.Options, &found)
		result.Findings.Merge(&found)
		if program == nil {
			continue
		}
		for _, k := range program.Kernels {
			if size, room := k.LocalSize(), opts.Chip().LDMSize; size > room {
				result.Findings.Errorf(diag.LDMOverflow, k.Pos, "the local memory of %s takes %d bytes, and LDM has %d", k.Name, size, room)
			} else {
				result.Findings.Reportf(diag.Note, diag.Compile, k.Pos, "the kernel %s compiles", k.Name).Fix = "run its host with `swsim run` to look for races and overruns"
			}
		}
	}
}
