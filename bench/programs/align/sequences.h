#define QUERY 160
#define LONGEST 256
#define RESIDUES 20
struct subject {
    int length;
    unsigned char residues[LONGEST];
};
extern struct subject database[N];
extern unsigned char query[QUERY];
extern int substitution[RESIDUES][RESIDUES], scores[N];
