package decoder

import (
	"fmt"
	"strings"
)

// A Kind classifies an event. Where swsim has a finding for the same fault,
// the kind is that finding's code.
type Kind string

// Faults of CPEs. A Crash can have any of these kinds.
const (
	SDLB               Kind = "sdlb"
	DMADescriptor      Kind = "dma-descriptor"
	LDMAccess          Kind = "ldm-access"
	LDMOverflow        Kind = "ldm-overflow"
	Unaligned          Kind = "unaligned"
	IllegalInstruction Kind = "illegal-instruction"
	FPException        Kind = "fp-exception"
	IntegerOverflow    Kind = "integer-overflow"
	Synchronization    Kind = "synchronization"
	OtherException     Kind = "cpe-exception"
	Snapshot           Kind = "snapshot" // no fault: the state of a job that was asked for it
)

// Events on the MPE, or of the job as a whole.
const (
	Segfault    Kind = "segv"
	Signal      Kind = "signal"
	Assertion   Kind = "assertion"
	Abort       Kind = "abort"
	Exit        Kind = "exit"
	Killed      Kind = "killed"
	Loader      Kind = "loader"
	OutOfMemory Kind = "out-of-memory"
	Hang        Kind = "hang"
	Offload     Kind = "offload"
)

// An exception is one bit of the SW26010's exception vector, with the names
// that the vendor's runtime and libspc print for it, misspellings included.
type exception struct {
	vendor, libspc string
	kind           Kind
	meaning        string
}

var exceptions = [32]exception{
	{"Unaligned exception", "Unaligned Access", Unaligned, "an unaligned access"},
	{"Illegal instruction", "Illegal Instruction", IllegalInstruction, "an illegal instruction"},
	{"Integer overflow", "Integer Overflow", IntegerOverflow, "an integer overflow"},
	{"Inexact result", "Inexact Result", FPException, "an inexact floating-point result"},
	{"Underflow", "Float Underflow", FPException, "a floating-point underflow"},
	{"Overflow", "Float Overflow", FPException, "a floating-point overflow"},
	{"Divide by Zero", "Divided by Zero", FPException, "a division by zero"},
	{"Invalid Operation", "Invalid Operation", FPException, "an invalid floating-point operation"},
	{"Denormal data", "Denormalized Number", FPException, "a subnormal operand"},
	{"Classify exception 1", "Classify Counter Overflow", OtherException, "a counter overflow in a classify instruction"},
	{"Classify exception 2", "Classify Argument Exception", OtherException, "a bad argument of a classify instruction"},
	{"Selldw exception", "SELLDW Exception", OtherException, "a fault in a selldw instruction"},
	{"LDM access exception", "LDM Access Exception", LDMAccess, "an access outside LDM"},
	{"SDLB transform exception", "SDLB Transform Exception", SDLB, "a main-memory address that is unmapped or forbidden (SDLB)"},
	{"Mem access beyond configuration", "Memory Access Out of Range", SDLB, "an address beyond the installed memory"},
	{"Mem access target CG not online", "Target CG not Present", SDLB, "an address in a core group that is not online"},
	{"Received abnormal mem access response", "Error Memory Access Response", SDLB, "an error response from memory"},
	{"Instruction Codc exception", "Reserved0", OtherException, "a fault in the instruction stream"},
	{"SBMD exception 1", "SBMD Excpetion (Match/Query)", OtherException, "an SBMD match or query fault"},
	{"SBMD exception 2", "SBMD Exception (Other)", OtherException, "an SBMD fault"},
	{"Synchronization exception 1: NOSELF", "Sync Exception (No Self)", Synchronization, "a barrier whose mask leaves out the CPE itself"},
	{"Synchronization exception 2", "Sync Exception (Demotion Disalbed)", Synchronization, "a barrier that needs demotion, which is disabled"},
	{"Register Communicate exception", "Communication Exception", Synchronization, "a fault in register communication"},
	{"DMA descriptor examination exception", "DMA Descriptor Examination Error", DMADescriptor, "a DMA descriptor that the hardware rejects"},
	{"DMA descriptor examination warning", "DMA Descriptor Examination Warning", DMADescriptor, "a DMA descriptor that the hardware warns of"},
	{"DMA memory not online", "Reserved1", DMADescriptor, "a DMA to memory that is not online"},
	{"DMA ldm not online", "Rank mode DMA out of LDM Range", DMADescriptor, "a DMA outside the LDM that is online"},
	{"DMA reply exceed or unalign", "Reserved2", DMADescriptor, "a DMA reply word that is out of range or unaligned"},
	{"IO exception 1", "IO of Reserved Address", OtherException, "an I/O access to a reserved address"},
	{"IO exception 2", "IO Out of Range", OtherException, "an I/O access out of range"},
	{"IO exception 3", "IO Unaccessable", OtherException, "a forbidden I/O access"},
	{"Meaningless and Careless exception", "Other Excpetion", OtherException, "an exception that the hardware does not classify"},
}

// libspcVector turns libspc's list of names back into a vector.
func libspcVector(names string) (vector uint64) {
	for bit, e := range exceptions {
		if strings.Contains(names, e.libspc) {
			vector |= 1 << bit
		}
	}
	return vector
}

func libspcNames(vector uint64) string {
	var names []string
	for _, bit := range setBits(vector) {
		names = append(names, exceptions[bit].libspc)
	}
	return strings.Join(names, ", ")
}

// vendorVector recognises a line of the vendor's runtime that names an exception.
func vendorVector(line string) uint64 {
	for bit, e := range exceptions {
		if line == e.vendor || strings.Contains(e.vendor, " ") && strings.Contains(line, e.vendor) {
			return 1 << bit
		}
	}
	return 0
}

func setBits(vector uint64) []int { return CPESet(vector).List() }

// A trap is what one bit of a vector means, on either chip.
type trap struct {
	kind    Kind
	meaning string
}

var unnamedTrap = trap{OtherException, "an exception that the text does not name"}

func sw5Trap(bit int) trap { return trap{exceptions[bit].kind, exceptions[bit].meaning} }

// proTrap gives the meaning of a bit of the SW26010-Pro's exception vector.
func proTrap(bit int) trap {
	switch {
	case bit == 0:
		return sw5Trap(0)
	case bit <= 4:
		return sw5Trap(1)
	case bit <= 11:
		return sw5Trap(bit - 3)
	case bit <= 14:
		return sw5Trap(2)
	case bit <= 16:
		return trap{IllegalInstruction, fmt.Sprintf("a PC overflow (OVPC%d)", bit-15)}
	case bit <= 18:
		return trap{OtherException, "a fault in a classify instruction"}
	case bit == 19:
		return trap{OtherException, "a fault in a hash instruction"}
	case bit <= 34:
		t, known := proAccessViolations[bit]
		if !known {
			t = trap{OtherException, "an access violation"}
		}
		return trap{t.kind, fmt.Sprintf("%s (ACV%X)", t.meaning, bit-20)}
	case bit <= 36:
		return trap{IllegalInstruction, fmt.Sprintf("an instruction access violation (IACV%d)", bit-35)}
	case bit <= 39:
		return trap{OtherException, "an overflow of an atomic operation or a reply word"}
	case bit == 40:
		return sw5Trap(20)
	case bit == 41:
		return trap{DMADescriptor, "a DMA or RMA request that failed the hardware's check"}
	case bit <= 44:
		return trap{OtherException, "an I/O fault"}
	case bit == 45:
		return trap{OtherException, "a rank exception"}
	case bit == 46:
		return sw5Trap(31)
	case bit == 47:
		return trap{OtherException, "a fault in the cluster unit"}
	}
	return trap{OtherException, fmt.Sprintf("an exception of unknown meaning (bit %d)", bit)}
}

var proAccessViolations = map[int]trap{
	21: {LDMAccess, "an access outside private LDM"},
	23: {SDLB, "an address whose bits 45-47 are invalid"},
	24: {LDMAccess, "an access outside shared LDM"},
	29: {LDMAccess, "a DMA or RMA outside LDM"},
	31: {SDLB, "a main-memory address that cannot be translated"},
}
