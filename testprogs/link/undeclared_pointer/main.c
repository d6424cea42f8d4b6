/* An undeclared function returns an int, which cannot hold an address in main memory. */
int main(void) {
    double *cell = (double *)find_cell(); // want: warning link "returns an address, but this call expects an integer of 4 bytes"
    return cell == 0;
}
