long n = 1;
double field[8];
int use(void);
int main(void) { return use(); }
