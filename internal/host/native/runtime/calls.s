# The two ends of a call, for any signature. struct registers is in bridge.h.
        .text

# Each simulated function jumps here, with its address in r11.
        .globl swsim_enter
        .hidden swsim_enter
        .type swsim_enter, @function
swsim_enter:
        .cfi_startproc
        push %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        mov %rsp, %rbp
        .cfi_def_cfa_register %rbp
        sub $112, %rsp
        mov %rdi, 0(%rsp)
        mov %rsi, 8(%rsp)
        mov %rdx, 16(%rsp)
        mov %rcx, 24(%rsp)
        mov %r8, 32(%rsp)
        mov %r9, 40(%rsp)
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movq %xmm\n, 48+8*\n(%rsp)
        .endr
        mov %r11, %rdi
        mov %rsp, %rsi
        mov %rbp, %rdx
        call swsim_call
        mov 0(%rsp), %rax
        mov 8(%rsp), %rdx
        movq 48(%rsp), %xmm0
        movq 56(%rsp), %xmm1
        leave
        .cfi_def_cfa %rsp, 8
        ret
        .cfi_endproc
        .size swsim_enter, .-swsim_enter

# swsim_invoke(target, registers, stack, words)
        .globl swsim_invoke
        .hidden swsim_invoke
        .type swsim_invoke, @function
swsim_invoke:
        .cfi_startproc
        push %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        mov %rsp, %rbp
        .cfi_def_cfa_register %rbp
        push %rbx
        .cfi_offset %rbx, -24
        push %rbx
        mov %rdi, %r11
        mov %rsi, %rbx
        test $1, %cl
        jz 2f
        push %rax
        jmp 2f
1:      dec %rcx
        push (%rdx,%rcx,8)
2:      test %rcx, %rcx
        jnz 1b
        mov 0(%rbx), %rdi
        mov 8(%rbx), %rsi
        mov 16(%rbx), %rdx
        mov 24(%rbx), %rcx
        mov 32(%rbx), %r8
        mov 40(%rbx), %r9
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movq 48+8*\n(%rbx), %xmm\n
        .endr
        mov $8, %eax
        call *%r11
        mov %rax, 0(%rbx)
        mov %rdx, 8(%rbx)
        movq %xmm0, 48(%rbx)
        movq %xmm1, 56(%rbx)
        mov -8(%rbp), %rbx
        leave
        .cfi_def_cfa %rsp, 8
        ret
        .cfi_endproc
        .size swsim_invoke, .-swsim_invoke

        .section .note.GNU-stack, "", @progbits
