int last;
void byvalue_(int n) { last = n; }
