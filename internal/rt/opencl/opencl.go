// Package opencl is the host's API of OpenCL 1.2, and what its kernels call.
//
// The one device is a core group. A command runs when it is enqueued, but the host may not
// use the memory of a transfer before it has waited for that.
package opencl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// A status is an error code of OpenCL.
type status struct {
	number int64
	name   string
}

var (
	allocationFailure    = status{-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE"}
	outOfResources       = status{-5, "CL_OUT_OF_RESOURCES"}
	noProfiling          = status{-7, "CL_PROFILING_INFO_NOT_AVAILABLE"}
	copyOverlap          = status{-8, "CL_MEM_COPY_OVERLAP"}
	buildFailure         = status{-11, "CL_BUILD_PROGRAM_FAILURE"}
	invalidValue         = status{-30, "CL_INVALID_VALUE"}
	invalidDevice        = status{-33, "CL_INVALID_DEVICE"}
	invalidContext       = status{-34, "CL_INVALID_CONTEXT"}
	invalidQueue         = status{-36, "CL_INVALID_COMMAND_QUEUE"}
	invalidHostPointer   = status{-37, "CL_INVALID_HOST_PTR"}
	invalidBuffer        = status{-38, "CL_INVALID_MEM_OBJECT"}
	invalidProgram       = status{-44, "CL_INVALID_PROGRAM"}
	invalidExecutable    = status{-45, "CL_INVALID_PROGRAM_EXECUTABLE"}
	invalidKernelName    = status{-46, "CL_INVALID_KERNEL_NAME"}
	invalidKernel        = status{-48, "CL_INVALID_KERNEL"}
	invalidArgumentIndex = status{-49, "CL_INVALID_ARG_INDEX"}
	invalidArgumentValue = status{-50, "CL_INVALID_ARG_VALUE"}
	invalidArgumentSize  = status{-51, "CL_INVALID_ARG_SIZE"}
	invalidArguments     = status{-52, "CL_INVALID_KERNEL_ARGS"}
	invalidDimension     = status{-53, "CL_INVALID_WORK_DIMENSION"}
	invalidGroupSize     = status{-54, "CL_INVALID_WORK_GROUP_SIZE"}
	invalidEvent         = status{-58, "CL_INVALID_EVENT"}
	invalidBufferSize    = status{-61, "CL_INVALID_BUFFER_SIZE"}
	invalidGlobalSize    = status{-63, "CL_INVALID_GLOBAL_WORK_SIZE"}
)

// An object is what a handle stands for.
type object interface {
	// invalid returns the error for a handle that should be one of its kind, and is not. It must work on nil.
	invalid() status
}

type context struct{}

func (*context) invalid() status { return invalidContext }

// Handles are numbers that point to nothing.
const (
	platformHandle = 0x1000
	deviceHandle   = 0x1010
	handleStep     = 0x10
	wordSize       = 8
)

type handle struct {
	object     object
	references int
}

// state is the library's data in one rank.
type state struct {
	handles  map[int64]*handle
	last     int64 // handle
	commands int64 // that have been enqueued
	pending  []*transfer
}

var slot = cpe.NewSlot[state]()

// A call is one of the host's in progress.
type call struct {
	*cpe.Core
	*state
}

// A failure unwinds a call to its wrapper.
type failure struct{ status }

// fail ends the call with an error. Many hosts do not look at those, so it is a warning too.
func (c call) fail(s status, format string, args ...any) {
	c.Report(diag.Finding{Code: diag.Runtime, Severity: diag.Warning,
		Message: fmt.Sprintf("%s fails with %s: %s", c.Site.Callee, s.name, fmt.Sprintf(format, args...))})
	panic(failure{s})
}

func (c call) attempt(f func()) (s status) {
	defer func() {
		r := recover()
		if failed, isFailure := r.(failure); isFailure {
			s = failed.status
		} else if r != nil {
			panic(r)
		}
	}()
	f()
	return status{}
}

func refuse(c *cpe.Core, what string) {
	c.Trap(diag.Finding{Code: diag.Unsupported, Message: what + " is not supported"}, cpe.Fault{})
}

func begin(core *cpe.Core) call {
	if !core.IsMPE() {
		refuse(core, "a call of "+core.Site.Callee+" on a CPE")
	}
	s := slot.Of(&core.Process.Slots)
	if s.handles == nil {
		s.handles, s.last = map[int64]*handle{}, deviceHandle
	}
	return call{core, s}
}

// returnsStatus wraps a function whose result is its error code.
func returnsStatus(f func(call)) cpe.Function {
	return func(core *cpe.Core) {
		c := begin(core)
		s := c.attempt(func() { f(c) })
		if c.State != cpe.Blocked {
			c.ReturnInt(s.number)
		}
	}
}

// returnsPointer wraps a function that stores its error code through its last argument.
func returnsPointer(f func(call) memory.Pointer) cpe.Function {
	return func(core *cpe.Core) {
		c := begin(core)
		var result memory.Pointer
		s := c.attempt(func() { result = f(c) })
		c.storeIfWanted(c.NumArgs()-1, 4, s.number)
		c.ReturnPtr(result)
	}
}

// storeIfWanted stores an integer through an argument, unless that is null.
func (c call) storeIfWanted(arg int, size, value int64) {
	if !c.Ptr(arg).IsNull() {
		c.StoreInt(c.Ptr(arg), size, value)
	}
}

func (c call) newHandle(o object) memory.Pointer {
	c.last += handleStep
	c.handles[c.last] = &handle{o, 1}
	return memory.Pointer(c.last)
}

// lookUp returns the object of a handle, or fails.
func lookUp[T object](c call, number int64) T {
	var found T
	isRight := false
	if h := c.handles[number]; h != nil {
		found, isRight = h.object.(T)
	}
	if !isRight {
		c.fail(found.invalid(), "the handle is null, has been released, or is of another kind")
	}
	return found
}

// counting returns the function that retains a T, or releases it.
func counting[T object](change int) cpe.Function {
	return returnsStatus(func(c call) {
		o := object(lookUp[T](c, c.Int(0)))
		h := c.handles[c.Int(0)]
		h.references += change
		if h.references > 0 {
			return
		}
		delete(c.handles, c.Int(0))
		if b, isBuffer := o.(*buffer); isBuffer {
			b.release(c)
		}
	})
}

func (c call) checkDevice(number int64) {
	if number != deviceHandle {
		c.fail(invalidDevice, "it is not given the device of clGetDeviceIDs")
	}
}

// listOne answers a call that ends with a capacity, a list and a count.
func (c call) listOne(handle int64) {
	last := c.NumArgs() - 1
	if c.Int(last-2) == 0 && !c.Ptr(last-1).IsNull() {
		c.fail(invalidValue, "the list has room for no entries")
	}
	c.storeIfWanted(last-1, wordSize, handle)
	c.storeIfWanted(last, 4, 1)
}

// refused holds the other functions of OpenCL 1.2.
var refused = strings.Fields(`clCreateSubDevices clCreateSubBuffer clCreateImage clCreateImage2D clCreateImage3D clGetImageInfo
	clGetSupportedImageFormats clSetMemObjectDestructorCallback clCreateSampler clRetainSampler clReleaseSampler clGetSamplerInfo
	clCreateProgramWithBinary clCreateProgramWithBuiltInKernels clCompileProgram clLinkProgram clGetKernelArgInfo clCreateUserEvent
	clSetUserEventStatus clSetEventCallback clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect clEnqueueReadImage
	clEnqueueWriteImage clEnqueueFillImage clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage clEnqueueMapImage
	clEnqueueMigrateMemObjects clEnqueueNativeKernel clEnqueueMarker clEnqueueWaitForEvents clGetExtensionFunctionAddress
	clGetExtensionFunctionAddressForPlatform`)

// Library returns the functions of CL/cl.h, and those of kernels.
func Library() cpe.Library {
	newContext := returnsPointer(func(c call) memory.Pointer { return c.newHandle(new(context)) })
	all := map[string]cpe.Function{
		"clGetPlatformIDs": returnsStatus(func(c call) { c.listOne(platformHandle) }),
		// Hosts ask for the GPU that they were written on, so the device is of every type.
		"clGetDeviceIDs":          returnsStatus(func(c call) { c.listOne(deviceHandle) }),
		"clCreateContext":         newContext,
		"clCreateContextFromType": newContext,
	}
	for _, name := range []string{"clRetainDevice", "clReleaseDevice", "clUnloadCompiler", "clUnloadPlatformCompiler"} {
		all[name] = returnsStatus(func(call) {})
	}
	for verb, change := range map[string]int{"clRetain": 1, "clRelease": -1} {
		all[verb+"Context"] = counting[*context](change)
		all[verb+"CommandQueue"] = counting[*queue](change)
		all[verb+"MemObject"] = counting[*buffer](change)
		all[verb+"Program"] = counting[*program](change)
		all[verb+"Kernel"] = counting[*kernel](change)
		all[verb+"Event"] = counting[*event](change)
	}
	for _, table := range []map[string]cpe.Function{queueFunctions, bufferFunctions, programFunctions, launchFunctions, infoFunctions, workItemFunctions()} {
		maps.Copy(all, table)
	}
	family := func(name string) cpe.Function {
		if !slices.Contains(refused, name) {
			return nil
		}
		return func(c *cpe.Core) { refuse(c, name) }
	}
	return cpe.Library{Functions: all, Family: family, Finding: explainRace}
}
