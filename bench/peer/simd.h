typedef double doublev4 __attribute__((vector_size(32)));

void broadcast(int along_column, const doublev4 *message);
void receive(int along_column, doublev4 *message);

#define simd_load(v, p) ((v) = *(doublev4 *)(p))
#define simd_store(v, p) (*(doublev4 *)(p) = (v))
#define simd_set_doublev4(a, b, c, d) ((doublev4){a, b, c, d})
#define simd_vmad(a, b, c) ((a) * (b) + (c))
#define simd_putr(v, all) broadcast(0, &(doublev4){(v)[0], (v)[1], (v)[2], (v)[3]})
#define simd_putc(v, all) broadcast(1, &(doublev4){(v)[0], (v)[1], (v)[2], (v)[3]})
#define simd_getr(v) ({ doublev4 message; receive(0, &message); message; })
#define simd_getc(v) ({ doublev4 message; receive(1, &message); message; })
