/* Prices of N options, which is mostly calls of exp, log and erfc. */
#include <math.h>
#include <stdio.h>

struct option { double spot, strike, years, price; } book[N];

static double normal(double x) { return 0.5 * erfc(-x / sqrt(2)); }

int main(void)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        book[i] = (struct option){90 + i % 21, 100, 0.25 + i % 8 * 0.25};
    for (int step = 1; step <= 10; step++) {
#pragma omp parallel for
#pragma acc parallel loop
        for (int i = 0; i < N; i++) {
            struct option *o = &book[i];
            double spread = 0.03 * step * sqrt(o->years), d = (log(o->spot / o->strike) + 0.02 * o->years) / spread + spread / 2;
            o->price += o->spot * normal(d) - o->strike * exp(-0.02 * o->years) * normal(d - spread);
        }
    }
    for (int i = 0; i < N; i++)
        sum += book[i].price;
    printf("%.8e\n", sum);
    return 0;
}
