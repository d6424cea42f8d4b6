#define LAYERS 48
struct column {
    double head[LAYERS], rain, conductivity;
};
struct field {
    struct column *columns;
    int count;
    double step;
};
