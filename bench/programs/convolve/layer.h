#define CHANNELS 16
#define FILTERS 32
#define SIDE 10
#define OUT (SIDE - 2)
/* The last subscript of an image runs over four members of the batch, which share a vector. */
typedef double image[CHANNELS][SIDE][SIDE][4];
typedef double plane[OUT][OUT][4];
typedef double filter[CHANNELS][3][3];
extern image input[N];
extern plane output[N][FILTERS];
extern filter weights[FILTERS];
