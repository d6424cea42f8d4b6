enum { BEADS = 200, BONDS = 400 };
typedef struct { double x[3], v[3]; } Bead;
typedef struct { short from, to; float length; } Bond;
typedef struct { Bead beads[BEADS]; Bond bonds[BONDS]; int bond_count; } Molecule;
