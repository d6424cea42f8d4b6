double *find_cell(void) {
    static double cell;
    return &cell;
}
