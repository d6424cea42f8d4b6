int step(void) { return 22; } // want: warning link "a.c wins"
int main(void) { return step(); }
