// CG with hypre's BoomerAMG on the multigrid cases of benchmark_iterative: mpirun -np 2
// benchmark_hypre [side]. It tries hypre's defaults, and what its manual advises in three
// dimensions.
#include "../diffusion.hpp"

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <fmt/core.h>
#include <mpi.h>

#include <numeric>
#include <string>

namespace benchmarks {
namespace {

HYPRE_ParVector filled_vector(std::vector<int>& rows, double value) {
  HYPRE_IJVector made = nullptr;
  HYPRE_IJVectorCreate(MPI_COMM_WORLD, rows.front(), rows.back(), &made);
  HYPRE_IJVectorSetObjectType(made, HYPRE_PARCSR);
  HYPRE_IJVectorInitialize(made);
  HYPRE_IJVectorSetValues(made, static_cast<int>(rows.size()), rows.data(),
                          std::vector(rows.size(), value).data());
  HYPRE_IJVectorAssemble(made);
  void* object = nullptr;
  HYPRE_IJVectorGetObject(made, &object);
  return static_cast<HYPRE_ParVector>(object);
}

HYPRE_ParCSRMatrix assembled(std::vector<int>& rows, const sparse_job<double>& own) {
  HYPRE_IJMatrix made = nullptr;
  HYPRE_IJMatrixCreate(MPI_COMM_WORLD, rows.front(), rows.back(), rows.front(), rows.back(), &made);
  HYPRE_IJMatrixSetObjectType(made, HYPRE_PARCSR);
  HYPRE_IJMatrixInitialize(made);
  std::vector<int> lengths(own.row_starts.size());
  std::adjacent_difference(own.row_starts.begin(), own.row_starts.end(), lengths.begin());
  HYPRE_IJMatrixSetValues(made, own.order(), lengths.data() + 1, rows.data(), own.columns.data(),
                          own.values.data());
  HYPRE_IJMatrixAssemble(made);
  void* object = nullptr;
  HYPRE_IJMatrixGetObject(made, &object);
  return static_cast<HYPRE_ParCSRMatrix>(object);
}

std::string timed_solve(HYPRE_ParCSRMatrix a, HYPRE_ParVector b, HYPRE_ParVector x,
                        int aggressive_levels) {
  HYPRE_Solver cg = nullptr;
  HYPRE_Solver amg = nullptr;
  HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &cg);
  HYPRE_ParCSRPCGSetTol(cg, 1e-8);
  HYPRE_ParCSRPCGSetTwoNorm(cg, 1);
  HYPRE_BoomerAMGCreate(&amg);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);
  HYPRE_BoomerAMGSetTol(amg, 0);
  HYPRE_BoomerAMGSetAggNumLevels(amg, aggressive_levels);
  HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  HYPRE_ParCSRPCGSetup(cg, a, b, x);
  const double set_up = MPI_Wtime();
  HYPRE_ParCSRPCGSolve(cg, a, b, x);
  const double end = MPI_Wtime();
  int iterations = 0;
  HYPRE_ParCSRPCGGetNumIterations(cg, &iterations);
  HYPRE_BoomerAMGDestroy(amg);
  HYPRE_ParCSRPCGDestroy(cg);
  return fmt::format("{:.3f} s = {:.3f} + {:.3f}, {} iterations", end - start, set_up - start,
                     end - set_up, iterations);
}

} // namespace
} // namespace benchmarks

// The matrices and vectors are left to the end of the process.
int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  using namespace benchmarks;
  MPI_Init(&argc, &argv);
  HYPRE_Init();
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int side = argc > 1 ? std::stoi(argv[1]) : 100;
  const int first = side * rank / ranks * side * side;
  const int end = side * (rank + 1) / ranks * side * side;
  std::vector<int> rows(static_cast<std::size_t>(end - first));
  std::ranges::iota(rows, first);
  for (const medium kind : {medium::uniform, medium::jumps, medium::anisotropic}) {
    HYPRE_ParCSRMatrix a = assembled(rows, diffusion_rows(side, kind, first, end));
    const std::string usual = timed_solve(a, filled_vector(rows, 1), filled_vector(rows, 0), 0);
    const std::string aggressive =
        timed_solve(a, filled_vector(rows, 1), filled_vector(rows, 0), 1);
    if (rank == 0)
      fmt::print("| {} {}³ | defaults {} | one aggressive level {} |\n", name_of(kind), side, usual,
                 aggressive);
  }
  HYPRE_Finalize();
  MPI_Finalize();
}
