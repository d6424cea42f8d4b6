// Advects a tracer across a ring of patches, one for each rank. C++ owns the
// memory and the messages, and fixed-form Fortran has the loops.
#include <mpi.h>

#include <cstdio>
#include <numeric>
#include <vector>

// A patch has one face more than it has cells. Build with -DEXTRA_FACES=0 to forget that.
#ifndef EXTRA_FACES
#define EXTRA_FACES 1
#endif

extern "C" {
extern struct {
  int ghosts;
} grid_;
void fill_(const int *nx, const int *ny, const int *first, double *u);
void fluxes_(const int *nx, const int *ny, const double *speed, const double *u, double *flux);
void update_(const int *nx, const int *ny, const double *flux, double *u);
}

class Patch {
 public:
  Patch(int rank, int ranks) : left((rank + ranks - 1) % ranks), right((rank + 1) % ranks) {
    u.resize(nx * (ny + 2 * grid_.ghosts));
    flux.resize(nx * (ny + EXTRA_FACES));
    int first = rank * ny;
    fill_(&nx, &ny, &first, u.data());
  }

  void step(double speed) {
    MPI_Sendrecv(row(ny), nx, MPI_DOUBLE, right, 0, row(0), nx, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    fluxes_(&nx, &ny, &speed, u.data(), flux.data());
    update_(&nx, &ny, flux.data(), u.data());
  }

  double mass() { return std::accumulate(row(1), row(ny + 1), 0.0); }

 private:
  double *row(int j) { return &u[nx * (j - 1 + grid_.ghosts)]; }

  const int nx = 32, ny = 64, left, right;
  std::vector<double> u, flux;
};

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  grid_.ghosts = 1;

  Patch patch(rank, ranks);
  for (int step = 0; step < 20; step++) patch.step(0.5);
  double own = patch.mass(), total;
  MPI_Reduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) std::printf("mass %g\n", total);
  MPI_Finalize();
}
