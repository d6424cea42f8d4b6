// Package asm lowers the assembly language of the CPEs to the IR: whole files
// (Compile), and the inline assembly of C (Machine.Inline). Both use one table,
// in instructions.go, so each instruction is written once.
//
// A machine register is a variable with a part for each 64-bit lane, and a scalar is in
// lane 0. A scalar instruction leaves the other lanes of its target as they were. A float
// is held as a double. Registers are ordinary variables, so the checks for unset values
// and the debugger need nothing more.
//
// A register holds the plain address that the hardware would. The identity of the
// address's object travels beside it in a tag (tags.go), so that an access is checked
// against the right object however the address was computed.
//
// The vector instructions are those of the TaihuLight compiler manual. The scalar ones
// are those of the SW64 family, as its compilers emit them. docs/assembly.md lists the
// few whose meaning is taken from their use in public programs.
package asm
