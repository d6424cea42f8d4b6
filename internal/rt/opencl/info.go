package opencl

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"swsim/cpe"
	"swsim/internal/ir/clabi"
	"swsim/internal/memory"
)

// queueProperties is CL_QUEUE_PROPERTIES.
const queueProperties = 0x1093

// answers maps the names of CL/cl.h, by their numbers, to values.
type answers map[int64][]byte

func text(s string) []byte  { return append([]byte(s), 0) }
func number(n int64) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }

func words(list ...int64) (data []byte) {
	for _, n := range list {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	return data
}

// info wraps a call that ends with a name, a capacity, a place for the value and one for its size.
func info(known func(call) answers) cpe.Function {
	return returnsStatus(func(c call) {
		last := c.NumArgs() - 1
		name, room, place := c.Int(last-3), c.Int(last-2), c.Ptr(last-1)
		value, isKnown := known(c)[name]
		if !isKnown {
			refuse(c.Core, fmt.Sprintf("%s with the name %#x", c.Site.Callee, name))
		}
		size := int64(len(value))
		c.storeIfWanted(last, wordSize, size)
		if place.IsNull() {
			return
		}
		if room < size {
			c.fail(invalidValue, "the value takes %d bytes, and there is room for %d", size, room)
		}
		copy(c.Write(place, size), value)
	})
}

const (
	profile    = "FULL_PROFILE"
	version    = "OpenCL 1.2 swsim"
	vendor     = "swsim"
	extensions = "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_byte_addressable_store"
)

var infoFunctions = map[string]cpe.Function{
	"clGetPlatformInfo": info(func(call) answers {
		return answers{0x900: text(profile), 0x901: text(version), 0x902: text(vendor), 0x903: text(vendor), 0x904: text(extensions)}
	}),
	"clGetDeviceInfo": info(deviceInfo),
	"clGetContextInfo": info(func(c call) answers {
		lookUp[*context](c, c.Int(0))
		return answers{0x1081: words(deviceHandle), 0x1083: number(1)}
	}),
	"clGetCommandQueueInfo": info(func(c call) answers {
		q := lookUp[*queue](c, c.Int(0))
		return answers{0x1090: words(q.context), 0x1091: words(deviceHandle), queueProperties: words(q.properties)}
	}),
	"clGetMemObjectInfo": info(func(c call) answers {
		b := lookUp[*buffer](c, c.Int(0))
		return answers{0x1101: words(b.flags), 0x1102: words(b.size)}
	}),
	"clGetProgramInfo": info(func(c call) answers {
		p := lookUp[*program](c, c.Int(0))
		var names []string
		for _, k := range cmp.Or(p.build, new(clabi.Build)).Kernels {
			names = append(names, k.Name)
		}
		return answers{0x1162: number(1), 0x1163: words(deviceHandle), 0x1164: text(string(p.text)),
			0x1167: words(int64(len(names))), 0x1168: text(strings.Join(names, ";"))}
	}),
	"clGetProgramBuildInfo": info(buildInfo),
	"clGetKernelInfo": info(func(c call) answers {
		k := lookUp[*kernel](c, c.Int(0))
		return answers{0x1190: text(k.Name), 0x1191: number(int64(len(k.Params)))}
	}),
	"clGetKernelWorkGroupInfo": info(func(c call) answers {
		k := lookUp[*kernel](c, c.Int(0))
		return answers{0x11b0: words(maxGroupSize), 0x11b1: words(k.GroupSize[:]...), 0x11b2: words(k.localSize()), 0x11b3: words(1), 0x11b4: words(k.FrameSize)}
	}),
	"clGetEventInfo": info(func(c call) answers {
		const complete = 0
		c.await(lookUp[*event](c, c.Int(0)).after)
		return answers{0x11d3: number(complete)}
	}),
	"clGetEventProfilingInfo": info(func(c call) answers {
		e := lookUp[*event](c, c.Int(0))
		if e.queue.properties&profiling == 0 {
			c.fail(noProfiling, "the queue was made without CL_QUEUE_PROFILING_ENABLE")
		}
		return answers{0x1280: words(e.start), 0x1281: words(e.start), 0x1282: words(e.start), 0x1283: words(e.end)}
	}),
}

func buildInfo(c call) answers {
	const succeeded, none, failed = 0, -1, -2
	p := lookUp[*program](c, c.Int(0))
	known := answers{0x1181: number(none), 0x1182: text(p.options), 0x1183: text("")}
	if p.build != nil {
		known[0x1181], known[0x1183] = number(succeeded), text(p.build.Log)
	}
	if p.build != nil && p.build.Error != "" {
		known[0x1181] = number(failed)
	}
	return known
}

func deviceInfo(c call) answers {
	const accelerator, ieee, dedicated = 1 << 3, 0x7, 1
	c.checkDevice(c.Int(0))
	chip := c.Job.Config.Chip
	known := answers{
		0x1000: words(accelerator),
		0x1002: number(int64(c.Job.Config.CPEs)), // compute units
		0x1003: number(int64(len(index{}))),
		0x1004: words(maxGroupSize),
		0x1005: words(maxGroupSize, maxGroupSize, maxGroupSize),
		0x100c: number(int64(chip.Hz / 1e6)),
		0x100d: number(64),                // bits of an address
		0x1010: words(memory.MaxData / 2), // the largest buffer
		0x1017: words(stackRoom / 2),      // bytes of parameters
		0x1019: number(256),               // bits to which a buffer is aligned
		0x101a: number(32),
		0x101b: words(ieee),
		0x101f: words(memory.MaxData),     // global memory
		0x1020: words(memory.MaxData / 2), // constant memory
		0x1021: number(64),                // constant parameters
		0x1022: number(dedicated),         // local memory
		0x1023: words(localRoom(c.Job)),
		0x1025: words(1), // nanoseconds of the timer
		0x1029: words(1), // it runs kernels
		0x102a: words(profiling),
		0x102b: text(chip.Name),
		0x102c: text(vendor),
		0x102d: text("1.2"),
		0x102e: text(profile),
		0x102f: text(version),
		0x1030: text(extensions),
		0x1031: words(platformHandle),
		0x1032: words(ieee),
		0x103d: text("OpenCL C 1.2"),
	}
	// These are the widths of vectors, and what is true of the device.
	for _, name := range []int64{0x1006, 0x1007, 0x1008, 0x1009, 0x100a, 0x100b, 0x1036, 0x1037, 0x1038, 0x1039, 0x103a, 0x103b, 0x1026, 0x1027, 0x1028, 0x1035} {
		known[name] = number(1)
	}
	// These concern what it lacks: images, halves and a cache.
	for _, name := range []int64{0x1001, 0x100e, 0x100f, 0x1016, 0x1018, 0x101c, 0x101d, 0x1024, 0x1034, 0x103c} {
		known[name] = number(0)
	}
	for _, name := range []int64{0x1011, 0x1012, 0x1013, 0x1014, 0x1015, 0x101e} {
		known[name] = words(0)
	}
	return known
}
