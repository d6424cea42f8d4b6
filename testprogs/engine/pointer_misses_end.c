// A pointer that steps over its end goes on, as it would in a compiled program.
int a[40];

int main(void) {
    int turns = 0;
    for (int *p = a; p != a + 9; p += 2) {
        *p = 1; // want: error out-of-bounds "a"
        if (++turns > 20)
            break;
    }
    return 0;
}
