#define WIDTH 1024
struct encoder {
    unsigned char (*pixels)[WIDTH];
    int *bits, stripes;
    float basis[8][8];
    short quantum[64], zigzag[64];
};
