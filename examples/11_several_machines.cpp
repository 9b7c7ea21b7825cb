// A product that is spread over MPI ranks: mpirun -n 4 11_several_machines
#include <tilia/mpi.hpp>
#include <tilia/tilia.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  constexpr std::size_t n = 1500;
  const tilia::mpi::grid ranks; // each rank takes a device
  tilia::mpi::matrix<double> a(ranks, n, n);
  a.fill([](std::size_t i, std::size_t j) { return i >= j ? 1 : 0; }); // no rank holds it all

  const tilia::mpi::matrix<double> c = prod(a, trans(a));

  const tilia::matrix<double> whole = c.gather(); // on rank 0
  if (ranks.rank() == 0)
    std::cout << ranks.size1() << 'x' << ranks.size2() << " ranks: " << corner(whole) << '\n';
  MPI_Finalize();
  return ranks.rank() != 0 || whole(n - 1, n - 1) == n ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
