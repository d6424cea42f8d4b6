/* An undeclared function returns an int. On the Sunway the address survives a cast all the same. */
int main(void) {
    double *cell = (double *)find_cell(); // want: warning link "survives the cast"
    return *cell;
}
