// flags: --zmuldefs
// status: 11
int step(void) { return 11; }
