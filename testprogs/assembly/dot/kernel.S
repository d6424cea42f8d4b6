#include <asm/regdef.h>
#define BYTES 128
# A comment, which the preprocessor doesn't take for a directive.
	.set noreorder
	.arch sw3
	.equ GET, 1

	.section .tdata_local, "waT", "progbits"
	.align 5
	.globl buffer
buffer:	.skip BYTES
reply:	.long 0

	.section .rodata
	.align 5
weights: .double 1, 2, 3, 4

	.macro step offset
	vldd	t5, \offset*32(t0)
	vmad	t5, t6, t7, t7
	.endm

	.text
	.globl kernel
	.ent kernel
kernel:
	ldih	t1, _MYID(zero) !tprelhi
	ldw	s0, _MYID(t1) !tprello
	sll	s0, 7, t1
	addl	a0, t1, a0
	ldi	t0, buffer(zero) !tprello
	ldi	t2, reply(zero) !tprello
	stw	zero, 0(t2)
	vfmov	zero, t3
	ldi	t3, GET(zero); sll t3, 56, t3
	ldi	t4, BYTES(zero)
	vinsw	t4, t3, 0, t3
	vinsw	t2, t3, 2, t3
	dma	t3, a0, t0
1:	ldw	t4, 0(t2)
	cmpeq	t4, 1, t4
	beq	t4, 1b

	ldl	t1, weights(gp) !literal
	vldd	t6, 0(t1)
	vfmov	zero, t7
	.irp n, 0, 1, 2, 3
	step	\n
	.endr
	vshff	t7, t7, 0x4e, t5	/* swap the halves */
	vaddd	t5, t7, t7
	vextf	t7, 1, t5
	faddd	t5, t7, t7
	ldl	t1, sums(gp) !literal
	s8addl	s0, t1, t1
	fstd	t7, 0(t1)
	ret
	.end kernel
