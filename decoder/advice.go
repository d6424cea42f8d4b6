package decoder

// advice is what a kind of CPE fault suggests in general.
var advice = map[Kind]struct{ cause, step string }{
	SDLB: {
		"A pointer that is unset or overwritten (by a CPE stack that overflowed, for one), or a subscript far out of bounds.",
		"Run the sources under swsim run or swsim check, which name a bad address at its line.",
	},
	DMADescriptor: {
		"A length, address or stride that is wrong for some CPEs or for the last block, or a descriptor reused with an old block size or stride.",
		"Check that addresses, length, block size and stride are multiples of 4, that the length is positive and that the buffer fits in LDM. swsim run checks every transfer.",
	},
	LDMAccess: {
		"A subscript past an LDM buffer, a failed ldm_malloc whose result was used, or a CPE stack that outgrew LDM.",
		"Run the sources under swsim run, which names the buffer and the line.",
	},
	LDMOverflow: {
		"Large local arrays, deep calls or recursion in the kernel, on top of its LDM buffers.",
		"Shrink the local arrays, reserve more stack, or submit without bsub -b, which moves CPE stacks to main memory.",
	},
	Unaligned: {
		"A vector load or store at an address that is not aligned to the vector's size, or a pointer cast to a wider type.",
		"Align SIMD buffers with __attribute__((aligned(32))), or 64 on the SW26010-Pro, and check offsets into them. swsim run names the access.",
	},
	IllegalInstruction: {
		"A return address or function pointer was overwritten (by a local array or DMA that overruns on the stack, or by assembly that does not restore ra or sp), or the CPEs were sent into MPE code.",
		"Check what writes near the CPE stack, which registers any assembly saves, and that the spawned function is compiled for the CPEs. swsim run finds overruns.",
	},
	FPException: {
		"Arithmetic on LDM or private data that was never set or fetched, or a real division by zero or overflow.",
		"Run the sources under swsim run, which names the operation and where an unset value came from.",
	},
	IntegerOverflow: {
		"Index or size arithmetic that outgrows 32 bits, or the conversion of a huge or unset real to an integer.",
		"Check the operands at that PC, and use 64-bit integers for offsets.",
	},
	Synchronization: {
		"A wrong mask or partner in a barrier or in register communication.",
		"Check that each CPE is in the mask that it passes, and that partners are in its row or column. swsim run checks both.",
	},
	OtherException: {
		step: "Run the sources under swsim run, with the input that fails: it checks every address and DMA transfer.",
	},
	Snapshot: {
		step: "Take a second dump to see whether the PCs move. For a hang, swsim run says who waits for what.",
	},
}

func (e *Event) advise(kind Kind) {
	a := advice[kind]
	if a.cause != "" {
		e.cause("%s", a.cause)
	}
	e.step("%s", a.step)
}

// adviseOnKind comes last, so that what is particular to the dump reads first.
func (e *Event) adviseOnKind() {
	e.advise(e.Kind)
	for _, x := range e.Exceptions {
		// A wild jump also lands on unaligned accesses, which mean nothing then.
		if x.Kind != OtherException && (e.Kind != IllegalInstruction || x.Kind != Unaligned) {
			e.advise(x.Kind)
		}
	}
}
