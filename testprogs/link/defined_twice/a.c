int limit = 1;
int step(void) { return 1; }
int main(void) { return step(); }
