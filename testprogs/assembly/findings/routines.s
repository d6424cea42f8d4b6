	.globl overrun, rebase, count, peek, undefined, forever
overrun:
	ldi	$sp, -32($sp)
	stl	$16, 8($sp)
	vinsf	$16, $31, 2, $5
	ldl	$1, 8($sp)
	vextf	$5, 2, $2
	stl	$31, 32($1)	# want: error out-of-bounds "of first"
	stl	$31, 40($2)	# want: error out-of-bounds "of first"
	ldi	$sp, 32($sp)
	ret

# Right: first + (next - first) is in next.
rebase:	subl	$17, $16, $1
	addl	$16, $1, $1
	stl	$31, 24($1)
	ret

count:	rcsr	$1, 0
	stw	$1, 0($16)	# want: error race "shared"
	ret

peek:	vldd	$1, 0($16)	# want: error dma-hazard "first"
	ret

undefined:
	beq	$7, 1f		# want: error uninitialized "\$7"
1:	ret

forever:
	ldw	$1, 0($16)
	cmpeq	$1, 2, $1
	beq	$1, forever	# want: error deadlock
	ret
