int limit = 2;               // want: error link "limit is defined twice"
int step(void) { return 2; } // want: error link "step is defined twice"
