struct rows {
    const double *old;
    double *fresh;
    const int *order;
};
enum { WIDTH = 1024 };
