void report(void);
void kernel(void) {
  report(); // want: error link "report is MPE code"
}
