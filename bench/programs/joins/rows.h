enum { BUILT = 1024, PROBED = 4096, BATCH = 512 };
typedef struct { unsigned key; int value; } Row;
