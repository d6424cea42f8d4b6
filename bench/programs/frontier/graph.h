#define DEGREE 12
struct search {
    int (*edges)[DEGREE];
    int *levels, *queue, *next;
    int count, level, next_count;
};
