#define NEIGHBOURS 80
struct atom {
    double x, y, z, charge;
};
struct system {
    struct atom *atoms;
    double (*force)[3];
    int (*neighbours)[NEIGHBOURS];
    int count;
    double cutoff;
};
