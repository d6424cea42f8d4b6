#define LEVELS 64
typedef double column[LEVELS];
struct field {
    column *tracer, *wind;
    int columns;
    double courant;
};
