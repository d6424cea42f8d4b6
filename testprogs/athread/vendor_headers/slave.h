extern int athread_get(dma_mode mode, void *, void *, int, void *, char, int, int);
#error only the real compiler can read the rest
