package opencl

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir/clabi"
	"swsim/internal/memory"
)

type program struct {
	text    []byte
	options string
	build   *clabi.Build // nil before the first
}

func (*program) invalid() status { return invalidProgram }

type kernel struct {
	*clabi.Kernel
	entry     int
	arguments []*argument // nil until it is set
}

func (*kernel) invalid() status { return invalidKernel }

// An argument is a value, a buffer, or the size of some local memory. With none of those it is a null pointer.
type argument struct {
	value     []byte
	buffer    *buffer
	localSize int64
}

var programFunctions = map[string]cpe.Function{
	"clCreateProgramWithSource": returnsPointer(createProgram),
	"clBuildProgram":            returnsStatus(buildProgram),
	"clCreateKernel": returnsPointer(func(c call) memory.Pointer {
		built, name := c.builtProgram(), string(c.CString(c.Ptr(1), -1))
		i := slices.IndexFunc(built.Kernels, func(k *clabi.Kernel) bool { return k.Name == name })
		if i < 0 {
			c.fail(invalidKernelName, "the program has no kernel %q", name)
		}
		return c.newKernel(built, built.Kernels[i])
	}),
	"clCreateKernelsInProgram": returnsStatus(func(c call) {
		built := c.builtProgram()
		c.storeIfWanted(3, 4, int64(len(built.Kernels)))
		if c.Ptr(2).IsNull() {
			return
		}
		if c.Int(1) < int64(len(built.Kernels)) {
			c.fail(invalidValue, "the program has %d kernels", len(built.Kernels))
		}
		for i, k := range built.Kernels {
			c.StoreInt(c.Ptr(2).Add(int64(i)*wordSize), wordSize, int64(c.newKernel(built, k)))
		}
	}),
	"clSetKernelArg": returnsStatus(setArgument),
}

func createProgram(c call) memory.Pointer {
	lookUp[*context](c, c.Int(0))
	p := new(program)
	for i := range c.Int(1) {
		start := memory.Pointer(c.LoadInt(c.Ptr(2).Add(i*wordSize), wordSize))
		limit := int64(-1)
		if !c.Ptr(3).IsNull() {
			limit = cmp.Or(c.LoadInt(c.Ptr(3).Add(i*wordSize), wordSize), limit)
		}
		p.text = append(p.text, c.CString(start, limit)...)
	}
	return c.newHandle(p)
}

func buildProgram(c call) {
	p := lookUp[*program](c, c.Int(0))
	switch {
	case !c.Ptr(4).IsNull():
		refuse(c.Core, "a callback of clBuildProgram")
	case c.Job.Config.BuildKernels == nil:
		refuse(c.Core, "clBuildProgram outside `swsim run` and bsub")
	case c.Process.HasRunningCPEs():
		refuse(c.Core, "clBuildProgram while CPEs are running")
	}
	p.options = ""
	if !c.Ptr(3).IsNull() {
		p.options = string(c.CString(c.Ptr(3), -1))
	}
	p.build = c.Job.Config.BuildKernels(c.Core, p.text, strings.Fields(strings.ReplaceAll(p.options, `"`, "")))
	if p.build.Error == "" {
		return
	}
	f := diag.Finding{Code: diag.Runtime, Severity: diag.Warning, Message: "clBuildProgram fails with " + buildFailure.name}
	if p.build.ErrorPos.IsValid() {
		f.Related = []diag.Related{{Pos: p.build.ErrorPos, Message: p.build.Error}}
	} else {
		f.Details = []string{p.build.Error}
	}
	c.Report(f)
	panic(failure{buildFailure})
}

func (c call) builtProgram() *clabi.Build {
	built := lookUp[*program](c, c.Int(0)).build
	if built == nil || built.Error != "" {
		c.fail(invalidExecutable, "the program has not been built")
	}
	return built
}

func (c call) newKernel(built *clabi.Build, k *clabi.Kernel) memory.Pointer {
	return c.newHandle(&kernel{k, built.Entries[k], make([]*argument, len(k.Params))})
}

func setArgument(c call) {
	k, index, size, value := lookUp[*kernel](c, c.Int(0)), c.Int(1), c.Int(2), c.Ptr(3)
	if index < 0 || index >= int64(len(k.Params)) {
		c.fail(invalidArgumentIndex, "%s has %d parameters, and is given number %d", k.Name, len(k.Params), index)
	}
	arg := new(argument)
	switch param := k.Params[index]; {
	case param.Space == clabi.InLocal && (!value.IsNull() || size <= 0):
		c.fail(invalidArgumentValue, "%s is local, so it takes a size and NULL", param.Name)
	case param.Space == clabi.InLocal:
		arg.localSize = size
	case size != param.Size:
		c.fail(invalidArgumentSize, "%s takes %d bytes, and is given %d", param.Name, param.Size, size)
	case param.Space == clabi.Private && value.IsNull():
		c.fail(invalidArgumentValue, "%s is given NULL", param.Name)
	case param.Space == clabi.Private:
		arg.value = bytes.Clone(c.Read(value, size))
	case !value.IsNull() && c.LoadInt(value, wordSize) != 0:
		arg.buffer = lookUp[*buffer](c, c.LoadInt(value, wordSize))
	}
	k.arguments[index] = arg
}
