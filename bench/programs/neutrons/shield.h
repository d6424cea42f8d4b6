#define ENERGIES 256
#define MATERIALS 3
#define CELLS 48
struct section {
    double total, absorption;
};
struct shield {
    double energy[ENERGIES], mass[MATERIALS];
    struct section sections[MATERIALS][ENERGIES];
    int material[CELLS];
};
extern struct shield shield;
extern double flux[64][CELLS];
