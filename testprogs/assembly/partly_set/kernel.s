	.section .sbss
unused:	.skip 8
last:	.skip 8

	.text
	.globl kernel
kernel:
	rcsr	$1, 0
	ldl	$2, last($gp) !literal
	stl	$1, 0($2)		# want: error race "writes last,"
	bne	$1, done
	ldi	$sp, -64($sp)

	# Two counters in single words, which pass through a register that also holds reals.
	vinsw	$31, $9, 5, $9
	ldi	$1, 7($31)
	vinsw	$1, $9, 2, $9
	vaddd	$31, $31, $22
	vextw	$9, 5, $22
	addl	$22, 3, $1
	stl	$1, 32($sp)
	vextw	$9, 2, $22
	stl	$22, 40($sp)

	# A put with only its size, operation and reply.
	ldi	$1, 16($31)
	stw	$1, 0($sp)
	stb	$31, 7($sp)
	ldi	$1, 48($sp)
	stw	$31, 0($1)
	sth	$1, 8($sp)
	vldd	$3, 0($sp)
	ldi	$4, 32($sp)
	dma	$3, $16, $4		# want: note uninitialized "stride"
1:	ldw	$2, 0($1)
	beq	$2, 1b
	ldi	$sp, 64($sp)
done:	ret
