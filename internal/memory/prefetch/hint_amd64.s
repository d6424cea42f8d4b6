#include "textflag.h"

// func hint(memory *byte, start, size, step, count int64)
TEXT ·hint(SB), NOSPLIT, $0-40
	MOVQ memory+0(FP), SI
	ADDQ start+8(FP), SI
	MOVQ size+16(FP), DI
	MOVQ step+24(FP), DX
	MOVQ count+32(FP), CX

row:
	LEAQ (SI)(DI*1), BX
	MOVQ SI, AX
	ANDQ $-64, AX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JB         line
	ADDQ       DX, SI
	DECQ       CX
	JG         row
	RET
