#define LONGEST_ROW 32
struct product {
    int rows, *start, *column;
    double *value, *x, *y;
};
