package toolchain

import (
	"bytes"
	"slices"

	"swsim/internal/driver/build"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/rt"
)

// wrap applies --wrap. The vendor's tools wrap functions of the runtime for their own ends, and swsim
// has none of them. So such a function stays as it is unless the program has the wrapper.
func (in *invocation) wrap(inputs []build.Input, units []*ir.Unit) {
	if in.wrapped == nil {
		return
	}
	symbols := link.Symbols(units)
	for _, name := range in.wrapped {
		wrapper := link.WrapPrefix + name
		isSimulated := slices.ContainsFunc(symbols, func(s link.Symbol) bool { return s.Name == wrapper && s.Linkage != ir.Imported })
		isNative := slices.ContainsFunc(inputs, func(input build.Input) bool {
			return input.Native != nil && slices.ContainsFunc(input.Native.Objects, func(o *native.Object) bool {
				return bytes.Contains(o.Code, []byte(wrapper+"\x00"))
			})
		})
		if isSimulated || isNative || !rt.Defines(name) {
			link.Wrap(units, name)
			in.Native.Flags = append(in.Native.Flags, "-Wl,--wrap="+name)
		}
	}
}
