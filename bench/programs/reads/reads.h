#define LENGTH 152
#define KMER 5
#define KMERS (1 << 2 * KMER)
#define BATCH 16
struct read {
    char bases[LENGTH], quality[LENGTH];
};
struct job {
    struct read *reads;
    int *kept;
    int count, next;
    long passed, kmers[KMERS];
};
