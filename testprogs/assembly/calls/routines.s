	.globl weigh, scale, twice, through_c, second, fill, say
weigh:	ldi	$sp, -64($sp)
	addl	$16, $17, $0
	fcvtdlr	$18, 4, $1
	addl	$0, $1, $0
	addl	$0, $19, $0
	fcvtdlr	$20, 4, $1
	addl	$0, $1, $0
	ldw	$1, 0($21)
	addl	$0, $1, $0
	ldw	$1, 64($sp)
	addl	$0, $1, $0
	ldl	$1, 72($sp)
	addl	$0, $1, $0
	ldi	$sp, 64($sp)
	ret	$31, ($26), 1

scale:	vshff	$16, $16, 0, $16
	vmuld	$16, $17, $0
	ret

twice:	vaddw	$16, $16, $0
	ret

through_c:
	ldi	$sp, -32($sp)
	stl	$26, 0($sp)
	mov	$16, $17
	vshff	$16, $16, 0, $18
	mov	4, $16
	bsr	$26, halve
	mov	$0, $16
	mov	$0, $17
	bsr	$26, add
	ldl	$26, 0($sp)
	ldi	$sp, 32($sp)
	ret
add:	faddd	$16, $17, $0
	ret

second:	ldi	$0, 4($16)
	ret

# Fills an array of variable length with 0, 1, ..., and returns the last.
fill:	mov	$sp, $15
	s4addl	$16, $31, $1
	subl	$sp, $1, $sp
	clr	$2
.Lnext:	s4addl	$2, $sp, $3
	stw	$2, 0($3)
	addl	$2, 1, $2
	cmplt	$2, $16, $4
	bne	$4, .Lnext
	ldw	$0, 0($3)
	mov	$15, $sp
	ret

say:	mov	$17, $18
	mov	$16, $17
	ldl	$16, format($gp) !literal
	bsr	$26, printf
	ret

	.ent unused
unused:	umulqa	$0, $1, $0
	ret

	.section .rodata
format:	.ascii	"%d; # %g\12\0"
