int on_cpes(void) { return 1; }
#pragma omp declare variant(on_cpes) match(construct = {target}) // want: error unsupported "variants"
int anywhere(void) { return 0; }

int main(void) {
  int result;
#pragma omp target map(from : result)
  result = anywhere();
  return result;
}
