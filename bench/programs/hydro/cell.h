enum { WIDTH = 256 };
typedef struct { double density, momentum, energy; } Cell;
