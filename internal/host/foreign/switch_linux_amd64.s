#include "go_asm.h"
#include "textflag.h"

#define SUSPENDED(field) (context_suspended+field)

// func start(c *context, sp uintptr, f Function, memory *byte, first, second uint32)
TEXT ·start(SB), NOSPLIT|NOFRAME, $0-40
	MOVQ c+0(FP), BX
	MOVQ sp+8(FP), R8
	MOVQ f+16(FP), AX
	MOVQ memory+24(FP), DI
	MOVQ BX, SI
	MOVL first+32(FP), DX
	MOVL second+36(FP), CX
	MOVQ SP, context_goSP(BX)
	MOVQ BP, context_goBP(BX)
	MOVQ R8, SP
	CALL AX

	// Go's stack may have moved. This returns from whichever of start and resume was called last.
	MOVQ $const_finished, (context_request+Request_Kind)(BX)
	MOVQ context_goSP(BX), SP
	MOVQ context_goBP(BX), BP
	VZEROUPPER
	RET

// func resume(c *context, result uint64)
TEXT ·resume(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ c+0(FP), R8
	MOVQ result+8(FP), AX
	MOVQ SP, context_goSP(R8)
	MOVQ BP, context_goBP(R8)
	MOVQ SUSPENDED(registers_bx)(R8), BX
	MOVQ SUSPENDED(registers_bp)(R8), BP
	MOVQ SUSPENDED(registers_r12)(R8), R12
	MOVQ SUSPENDED(registers_r13)(R8), R13
	MOVQ SUSPENDED(registers_r14)(R8), R14
	MOVQ SUSPENDED(registers_r15)(R8), R15
	MOVQ SUSPENDED(registers_pc)(R8), CX
	MOVQ SUSPENDED(registers_sp)(R8), SP
	JMP  CX

// Foreign code jumps here with its context in R8, the place to go on from in AX, and a request in
// DI, SI, DX and CX. Since it makes no call, the processor foresees where the return leads.
TEXT yield<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ DI, (context_request+Request_Kind)(R8)
	MOVQ SI, (context_request+Request_Args)(R8)
	MOVQ DX, (context_request+Request_Args+8)(R8)
	MOVQ CX, (context_request+Request_Args+16)(R8)
	MOVQ AX, SUSPENDED(registers_pc)(R8)
	MOVQ SP, SUSPENDED(registers_sp)(R8)
	MOVQ BX, SUSPENDED(registers_bx)(R8)
	MOVQ BP, SUSPENDED(registers_bp)(R8)
	MOVQ R12, SUSPENDED(registers_r12)(R8)
	MOVQ R13, SUSPENDED(registers_r13)(R8)
	MOVQ R14, SUSPENDED(registers_r14)(R8)
	MOVQ R15, SUSPENDED(registers_r15)(R8)
	MOVQ context_goSP(R8), SP
	MOVQ context_goBP(R8), BP
	VZEROUPPER
	RET

// func addressOfYield() uintptr
TEXT ·addressOfYield(SB), NOSPLIT, $0-8
	LEAQ yield<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
