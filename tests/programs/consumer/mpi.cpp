// A program of one rank, whose local product must reach Tilia through ScaLAPACK.
#include <tilia/mpi.hpp>
#include <tilia/plan.hpp>

int main() try {
  MPI_Init(nullptr, nullptr);
  tilia::mpi::matrix<float> a(tilia::mpi::grid(), 600, 600);
  const tilia::plan done = tilia::plan_of([&] { a = prod(a, a); });
  MPI_Finalize();
  return done.methods.empty() ? 1 : 0;
} catch (const std::exception&) {
  return 2;
}
