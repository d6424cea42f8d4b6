#define OWN 100
