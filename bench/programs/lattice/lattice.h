#define WIDTH 256
#define Q 9
typedef float row[WIDTH][Q];
struct step {
    row *from, *to;
    int (*solid)[WIDTH];
    int rows;
    float omega;
};
