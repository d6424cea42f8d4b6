	.globl kernel
kernel:	rcsr	$1, 0
	addl	$1, 40, $2
	vshff	$2, $2, 0, $3
	ret
