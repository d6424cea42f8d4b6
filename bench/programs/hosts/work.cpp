// Does the work that its argument names, and prints the processor time of that.
// With OVERLAPS it is a program that can spawn, and if that is 1, one that then works before the join.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#ifdef OVERLAPS
#include <athread.h>
extern "C" void SLAVE_FUN(sweep)(void *);
#endif
extern "C" void nothing_(int *n);

static double loops() {
  const int n = 500;
  std::vector<double> u(n * n), v(n * n);
  std::iota(u.begin(), u.end(), 0.0);
  for (int step = 0; step < 1000; step++) {
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++) v[j * n + i] = 0.25 * (u[j * n + i - 1] + u[j * n + i + 1] + u[j * n - n + i] + u[j * n + n + i]);
    u.swap(v);
  }
  return u[n * n / 2 + n / 2];
}

static double sorting() {
  std::vector<unsigned> keys;
  for (unsigned i = 0, key = 1; i < 3000000; i++) keys.push_back(key = key * 1664525 + 1013904223);
  std::sort(keys.begin(), keys.end());
  return keys[keys.size() / 2];
}

static double containers() {
  double total = 0;
  for (int round = 0; round < 40; round++) {
    std::map<std::string, std::vector<int>> lists;
    for (int i = 0; i < 40000; i++) lists["the list of patch " + std::to_string(i * 7919 % 5000)].push_back(i);
    for (const auto &list : lists) total += list.second.back();
  }
  return total;
}

static double crossings() {
  int count = 0;
  while (count < 1000000) nothing_(&count);
  return count;
}

int main(int, char **argv) {
  const std::map<std::string, double (*)()> works = {{"loops", loops}, {"sorting", sorting}, {"containers", containers}, {"crossings", crossings}};
#ifdef OVERLAPS
  if (argv[2]) {
    athread_spawn(sweep, 0);
    if (OVERLAPS) std::puts(argv[2]);
    athread_join();
  }
#endif
  std::clock_t start = std::clock();
  double result = works.at(argv[1])();
  std::printf("%g\nresult: %g\n", double(std::clock() - start) / CLOCKS_PER_SEC, result);
}
