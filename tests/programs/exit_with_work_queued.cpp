// Static matrices outlive main, which returns with work still queued.
#include <tilia/tilia.hpp>

#include <cstdlib>

namespace {

void square_residues() {
  const tilia::matrix<tilia::residue> x(tilia::scalar_matrix<int>(100, 100, 1),
                                        tilia::modulus(251));
  if (tilia::matrix<tilia::residue>(prod(x, x))(0, 0) != 100)
    std::abort();
}

/// Its statement runs after the destructors of all statics that are made later.
struct last_user {
  ~last_user() {
    square_residues();
    // No earlier statement has built the kernels for these.
    if (norm_2(computed) != 1000 ||
        solve(2 * tilia::identity_matrix<float>(99), subrange(computed, 0, 99))(98) != 1)
      std::abort();
  }
  tilia::vector<float> computed;
} last;

tilia::matrix<float> global(300, 300);

tilia::matrix<float>& function_static() {
  static tilia::matrix<float> only(300, 300);
  return only;
}

} // namespace

int main() {
  square_residues();
  last.computed = tilia::scalar_vector<float>(250000, 2);
  global(0, 0) = 1;
  for (int round = 0; round < 4; ++round)
    function_static() += prod(global, global);
  global = prod(function_static(), global);
}
