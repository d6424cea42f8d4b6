package build

import (
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c"
	"swsim/internal/ir"
	"swsim/internal/ir/clabi"
	"swsim/internal/ir/link"
)

// Kernels compiles and links a file of OpenCL C. It returns nil if it reports an error.
func Kernels(file *source.File, opts Options, diags *diag.List) *clabi.Program {
	unit, kernels := c.CompileKernels(file, opts.cOptions(ir.CPE), diags)
	if diags.HasErrors() {
		return nil
	}
	opts.Partial = func(u link.Undefined) { diags.Errorf(diag.Link, u.Pos, "%s is declared, but not defined", u.Name) }
	prog := Link([]*ir.Unit{unit}, &opts, diags)
	if diags.HasErrors() {
		return nil
	}
	return &clabi.Program{Program: prog, Kernels: kernels}
}
