/* DMA through descriptors, on the SW26010. */
#ifndef _DMA_H_INCLUDED
#define _DMA_H_INCLUDED

#include <simd.h>
#include <stdio.h>
#include <sunway/cpe.h>

typedef int dma_desc __attribute__((vector_size(32), aligned(32)));

typedef union dma_desc_u {
    dma_desc dma_v;
    struct {
        unsigned dma_size : 24, : 8;
        unsigned stride_bsize : 20, : 4, dma_op : 4, dma_mode : 4;
        unsigned reply_addr : 16, : 8, bcast_mask : 8;
        unsigned stride_length;
    } packed;
} dma_desc_u;

void dma_descriptor_init(volatile void *descriptor, volatile void *reply);
void dma_set_op(volatile void *descriptor, unsigned op);
void dma_set_mode(volatile void *descriptor, unsigned mode);
void dma_set_size(volatile void *descriptor, unsigned bytes);
void dma_set_reply(volatile void *descriptor, volatile void *reply);
void dma_set_mask(volatile void *descriptor, unsigned char mask);
void dma_set_bsize(volatile void *descriptor, unsigned bytes);
void dma_set_stepsize(volatile void *descriptor, unsigned bytes);
#define dma_desc_init dma_descriptor_init
#define dma_barrier athread_dma_barrier

#define __SWSIM_FIELD(descriptor, name) ((unsigned)((dma_desc_u *)(descriptor))->packed.name)
#define dma_get_op(descriptor) __SWSIM_FIELD(descriptor, dma_op)
#define dma_get_mode(descriptor) __SWSIM_FIELD(descriptor, dma_mode)
#define dma_get_size(descriptor) __SWSIM_FIELD(descriptor, dma_size)
#define dma_get_reply(descriptor) __SWSIM_FIELD(descriptor, reply_addr)
#define dma_get_mask(descriptor) __SWSIM_FIELD(descriptor, bcast_mask)
#define dma_get_bsize(descriptor) __SWSIM_FIELD(descriptor, stride_bsize)
#define dma_get_stepsize(descriptor) __SWSIM_FIELD(descriptor, stride_length)
#define dma_get_sleng dma_get_stepsize
#define dma_set_sleng dma_set_stepsize

void dma_wait(volatile void *reply, int count);

/* The descriptor goes by address, so that swsim can tell which fields were never set. */
void __swsim_dma(const volatile void *descriptor, void *memory, void *ldm);
#define dma(descriptor, memory, ldm) __swsim_dma(&(descriptor), (void *)(memory), (void *)(ldm))
#define __builtin_sw64_dma dma

#endif
