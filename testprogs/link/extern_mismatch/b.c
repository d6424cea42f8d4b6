extern int n;         // want: warning link "n is int here, but long"
extern double *field; // want: warning link "an array of double"
int use(void) { return field != 0 && n; }
