int counts[4];
void ignore(void) {}
void never_called(void) { not_defined(); }
