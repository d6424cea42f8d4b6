typedef struct {
    int rows, *starts, *columns;
    double *values, *x, *y;
} Product;
