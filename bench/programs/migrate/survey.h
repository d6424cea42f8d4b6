#define SAMPLES 1024
#define DEPTHS 512
#define APERTURE 24
struct survey {
    float (*traces)[SAMPLES], (*image)[DEPTHS];
    float slowness[DEPTHS];
    int count;
};
