// A million small statements, and thousands of large ones with no wait, must not take more memory
// than the first tenth of them did.
#include <tilia/tilia.hpp>

#include <sys/resource.h>

#include <iostream>

namespace {

long peak_kibibytes() {
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  return used.ru_maxrss;
}

template <class Statement> bool stays_level(const char* name, long count, Statement statement) {
  long early = 0;
  for (long turn = 0; turn < count; ++turn) {
    statement();
    early = turn == count / 10 ? peak_kibibytes() : early;
  }
  tilia::finish();
  std::cout << name << ": from " << early << " to " << peak_kibibytes() << " KiB\n";
  return peak_kibibytes() <= early + 8192;
}

/// On a CPU each of these is a buffer of its own, which lives until its queued work is done.
bool ended_matrices_do_not_pile_up() {
  tilia::matrix<float> total(1000, 1000);
  long first = 0;
  for (int turn = 0; turn < 1000; ++turn) {
    tilia::matrix<float> fresh(1000, 1000);
    fresh(0, 0) = 1;
    total += element_exp(fresh) - fresh;
    if (turn == 0 && total(1, 1) == 1)
      first = peak_kibibytes();
  }
  std::cout << "ended matrices: from " << first << " to " << peak_kibibytes() << " KiB\n";
  return total(1, 1) == 1000 && peak_kibibytes() <= first + 131072;
}

} // namespace

int main() try {
  const tilia::matrix<float> small(6, 6, 1);
  const tilia::matrix<float> large(300, 300, 1);
  tilia::matrix<float> c;
  bool level = stays_level("on the host", 1000000, [&] { c = prod(small, small) + small; });
  const tilia::scoped_settings scope({tilia::product_method::automatic, 0});
  level = stays_level("launches", 100000, [&] { c += small; }) && level;
  level =
      stays_level("with temporaries", 4000, [&] { c = prod(large, prod(large, large)); }) && level;
  return level && c(0, 0) == 90000 && ended_matrices_do_not_pile_up() ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
